// Every n-gram of a text in the four views, as the 32-bit keys that the style vector knows.
#pragma once

#include "features/ngram_index.hpp"
#include "kernels/dispatch.hpp"

namespace whowrote::style {

using Key = std::uint32_t;

class NgramReader {
 public:
  static constexpr std::size_t kBlock = 256;

  // Calls visit(level, keys) for blocks of at most kBlock n-grams. Blank texts have none.
  template <class Visit>
  void read(const Text& text, const CommonTokens& common, Visit&& visit) {
    message_.read(decode_(text), common);
    if (message_.symbols(kWordView).size() == 2) return;
    vectorised([&](auto) {
      std::size_t first_level = 0;
      for (std::size_t view = 0; view < kViews; first_level += kOrders[view++]) {
        const auto symbols = message_.symbols(view);
        for (std::size_t first = 0; first < symbols.size(); first += kBlock) {
          const std::size_t count = std::min(kBlock, symbols.size() - first);
          std::uint64_t whole[kBlock];
          Key keys[kBlock];
          std::fill_n(whole, count, empty_key(view));
          for (std::size_t back = 0; back < kOrders[view]; ++back) {
            const Symbol* earlier = symbols.data() + first - back;
            for (std::size_t i = 0; i < count; ++i) {
              whole[i] = extend_key<std::uint64_t>(whole[i], earlier[i]);
              keys[i] = static_cast<Key>(whole[i] >> 32);
            }
            // The first places have only their shorter n-grams.
            const std::size_t skipped = first == 0 ? std::min(back, count) : 0;
            visit(first_level + back, std::span<const Key>(keys + skipped, count - skipped));
          }
        }
      }
    });
  }

 private:
  Decoder decode_;
  MessageViews message_;
};

}  // namespace whowrote::style
