// A place's context is the longest n-gram of its view that ends there. An n-gram counts once for
// each different context that it ends in a piece, so repeating a word or a mark adds nothing.
#pragma once

#include <array>

#include "features/views.hpp"
#include "kernels/lanes.hpp"
#include "text/pieces.hpp"

namespace whowrote {

// One thread's way to the contexts.
class Contexts {
 public:
  // Calls visit(place, key, is_new) for each place of one view of a piece. The symbols must be
  // readable MessageViews::kPadding past either end.
  template <std::size_t View, class Isa, class Visit>
  void for_each(Isa isa, std::span<const Symbol> symbols, Visit&& visit) {
    hash<View>(isa, symbols);
    if (++stamp_ == 0) {
      tags_.fill(0);
      stamp_ = 1;
    }
    const std::uint32_t stamp = std::uint32_t{stamp_} << kTagBits;
    for (std::size_t at = 0; at < symbols.size(); ++at) {
      const std::uint64_t key = keys_[at];
      const std::uint32_t tag = static_cast<std::uint32_t>(key) >> (32 - kTagBits) | stamp;
      std::size_t slot = key >> (64 - kSlotBits);
      std::uint32_t difference;
      // Taken by another context of this piece.
      while ((difference = tags_[slot] ^ tag) - 1 < (1u << kTagBits) - 1) [[unlikely]]
        slot = (slot + 1) % tags_.size();
      tags_[slot] = tag;
      visit(at, key, difference != 0);
    }
  }

  // Whether each place's context is new.
  void mark_new(std::size_t view, std::span<const Symbol> symbols, std::uint8_t* marks) {
    vectorised([&](auto isa) {
      for_each_view([&]<std::size_t View> {
        if (View != view) return;
        for_each<View>(isa, symbols,
                       [&](std::size_t at, auto, bool is_new) { marks[at] = is_new; });
      });
    });
  }

 private:
  // A slot and a tag hold 36 bits of a key, which tell a piece's contexts apart.
  static constexpr int kSlotBits = 12, kTagBits = 24;

  template <std::size_t View, class Isa>
  void hash(Isa isa, std::span<const Symbol> symbols) {
    constexpr std::size_t kOrder = kOrders[View];
    using Keys = Vector<std::uint64_t, isa.bytes>;
    for (std::size_t at = 0; at < symbols.size(); at += isa.bytes / sizeof(std::uint64_t)) {
      Keys key = Keys{} + empty_key(View);
#pragma GCC unroll 6
      for (std::size_t back = 0; back < kOrder; ++back) {
        Keys earlier;
        load_widened(isa, symbols.data() + at - back, earlier);
        key = extend_key(key, earlier);
      }
      store(&keys_[at], key);
    }
#pragma GCC unroll 5
    for (std::size_t at = 0; at < kOrder - 1; ++at)
      keys_[at] = ngram_key(View, symbols.data() + at, at + 1);
  }

  alignas(64) std::array<std::uint64_t, kLongestPiece + MessageViews::kPadding> keys_;
  std::array<std::uint32_t, 1 << kSlotBits> tags_{};  // Each under the stamp of its piece.
  std::uint8_t stamp_ = 0;
};

}  // namespace whowrote
