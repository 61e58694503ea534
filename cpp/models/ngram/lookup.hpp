// Finds the longest known n-gram that ends at each place of a batch of pieces.
#pragma once

#include <memory>
#include <utility>

#include "kernels/lanes.hpp"
#include "models/ngram/table.hpp"
#include "support/uninitialised.hpp"
#include "text/pieces.hpp"

namespace whowrote {

// Pieces are scored together once they have so many places, of all views.
inline constexpr std::size_t kBatchPlaces = 2000, kLookupsAhead = 96;
inline constexpr std::size_t kPlaces =
    kBatchPlaces + kViews * (kLongestPiece + 2) + kLookupsAhead + 16;

using Numbers = std::unique_ptr<std::uint32_t[]>;

inline Numbers scratch(std::size_t size = kPlaces) { return uninitialised<std::uint32_t>(size); }

class Lookup {
 public:
  explicit Lookup(const NgramTable& table)
      : buckets_(table.bucket_span()), topic_blind_(table.topic_blind) {}

  std::size_t places() const { return places_; }

  template <class Isa>
  void add(Isa isa, const MessageViews& message) {
    using Keys = Vector<std::uint64_t, isa.bytes>;
    constexpr std::size_t kLanes = isa.bytes / sizeof(std::uint64_t);
#pragma GCC unroll 4
    for (std::size_t view = 0; view < kViews; ++view) {
      if (!is_used(view, topic_blind_)) continue;
      const auto symbols = message.symbols(view);
      const std::size_t order = kOrders[view];
      // Longest first, so that the first round reads straight through.
      std::uint64_t* keys = &keys_[places_];
      for (std::size_t at = 0; at < symbols.size(); at += kLanes) {
        Keys key = Keys{} + empty_key(view);
        for (std::size_t back = 0; back < order; ++back) {
          Keys earlier;
          load_widened(isa, symbols.data() + at - back, earlier);
          store(keys + (order - 1 - back) * kPlaces + at, key = extend_key(key, earlier));
        }
      }
      for (std::size_t at = 0; at < symbols.size(); at += 16) {
        std::fill_n(&orders_[places_ + at], 16, order);
      }
      // The first places have only their shorter n-grams.
#pragma GCC unroll 5
      for (std::size_t at = 0; at < order - 1; ++at) {
        for (std::size_t cut = 0; cut <= at; ++cut) {
          keys[cut * kPlaces + at] = keys[(cut + order - 1 - at) * kPlaces + at];
        }
        orders_[places_ + at] = at + 1;
      }
      places_ += symbols.size();
    }
  }

  // Shortens each place's n-gram until the table knows it, and empties the batch.
  template <class Isa>
  const std::uint32_t* find(Isa isa) {
    std::uint32_t *references = references_.get(), *found = found_.get(), *pending = pending_.get();
    std::size_t waiting = std::exchange(places_, 0);
    for (std::uint32_t place = 0; place < waiting; ++place) pending[place] = place;
    for (std::size_t cut = 0; waiting > 0; ++cut) {
      if (cut > 0) {
        for (std::size_t i = 0; i < waiting; ++i) keys_[i] = keys_[cut * kPlaces + pending[i]];
      }
      std::uint32_t* results = cut > 0 ? found : references;
      probe(isa, waiting, results);
      if (cut > 0) {
        for (std::size_t i = 0; i < waiting; ++i) references[pending[i]] = found[i];
      }
      const std::uint32_t* end = keep(isa, pending, results, waiting, 1, true, missed_.get());
      waiting = 0;
      for (const std::uint32_t* place = missed_.get(); place < end; ++place) {
        pending[waiting] = *place;
        waiting += orders_[*place] > cut + 1;
      }
    }
    return references;
  }

 private:
  template <class Isa>
  void probe(Isa isa, std::size_t count, std::uint32_t* __restrict results) {
    const std::uint64_t* __restrict keys = keys_.get();
    std::uint32_t* __restrict homes = homes_.get(), * __restrict checks = checks_.get();
    const Bucket* buckets = buckets_.data();
    const auto bucket_count = static_cast<std::uint32_t>(buckets_.size());
    for (std::size_t i = 0; i < count; ++i) {
      homes[i] = Bucket::home(keys[i], bucket_count);
      checks[i] = Bucket::check(keys[i]);
    }
    std::fill_n(homes + count, kLookupsAhead, 0);
    for (std::size_t i = 0; i < std::min(count, kLookupsAhead); ++i)
      __builtin_prefetch(buckets + homes[i]);
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; ++i) {
      __builtin_prefetch(buckets + homes[i + kLookupsAhead]);
      results[i] = value_of(isa, buckets[homes[i]].checks, checks[i]);
    }

    // The few misses at buckets that have spilt look further.
    std::uint32_t *numbers = missed_.get(), *spilt = numbers;
    for (std::uint32_t i = 0; i < count; ++i) numbers[i] = i;
    const std::uint32_t* end = keep(isa, numbers, results, count, 1, true, spilt_.get());
    for (const std::uint32_t* miss = spilt_.get(); miss < end; ++miss) {
      *spilt = *miss;
      spilt += buckets[homes[*miss]].is_full();
    }
    for (const std::uint32_t* miss = numbers; miss < spilt; ++miss)
      __builtin_prefetch(buckets + homes[*miss] + 1);
    for (const std::uint32_t* miss = numbers; miss < spilt; ++miss) {
      results[*miss] = find_reference(buckets_, keys[*miss]);
    }
  }

  std::span<const Bucket> buckets_;
  bool topic_blind_;
  std::size_t places_ = 0;
  // keys_[cut * kPlaces + place] is the n-gram that is `cut` symbols short of the longest.
  std::unique_ptr<std::uint64_t[]> keys_ = uninitialised<std::uint64_t>(kPlaces * kMaxOrder);
  Numbers orders_ = scratch(), references_ = scratch(), pending_ = scratch(), found_ = scratch(),
          missed_ = scratch(), spilt_ = scratch(), homes_ = scratch(), checks_ = scratch();
};

}  // namespace whowrote
