// A map from well-mixed 32-bit keys to sorted lists of 32-bit values, in two flat arrays.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

#include "support/errors.hpp"
#include "support/fetch.hpp"
#include "support/large_vector.hpp"

namespace whowrote {

using Entry = std::uint64_t;

inline Entry entry_of(std::uint32_t key, std::uint32_t value) { return Entry{key} << 32 | value; }
inline std::uint32_t key_of(Entry entry) { return static_cast<std::uint32_t>(entry >> 32); }
inline std::uint32_t value_in(Entry entry) { return static_cast<std::uint32_t>(entry); }

template <template <class> class Storage>
struct PostingsOf {
  Storage<std::uint32_t> starts;  // Of equal ranges of keys, and then the end.
  Storage<Entry> entries;         // Sorted.

  // A range of up to so many entries is searched without a branch.
  static constexpr std::size_t kScanned = 8;

  std::size_t bucket(std::uint32_t key) const {
    return std::uint64_t{key} * (starts.size() - 1) >> 32;
  }

  // The two waits of a look-up, for a caller that has many keys.
  void prefetch_start(std::uint32_t key) const { fetch(&starts[bucket(key)]); }
  void prefetch_entries(std::uint32_t key) const {
    const std::size_t begin = std::min<std::size_t>(starts[bucket(key)], entries.size());
    fetch(entries.data() + begin);
    fetch(entries.data() + std::min(begin + kScanned - 1, entries.size()));
  }

  std::span<const Entry> operator[](std::uint32_t key) const {
    return at_most(entries.size(), key);
  }

  // The key's entries, or none if there are more than `most`.
  std::span<const Entry> at_most(std::size_t most, std::uint32_t key) const {
    const std::span<const Entry> near = range_of(key);
    const Entry *first = near.data(), *last = first + near.size();
    if (near.size() <= kScanned && kScanned <= most &&
        entries.data() + entries.size() - first >= std::ptrdiff_t{kScanned}) {
      // Entries past the range have higher keys.
      std::size_t below = 0, through = 0;
      for (std::size_t i = 0; i < kScanned; ++i) {
        below += key_of(first[i]) < key;
        through += key_of(first[i]) <= key;
      }
      return {first + below, first + through};
    }
    // A long range is mostly one key's, so a short walk beats a search.
    const Entry* walked = first + std::min(near.size(), kScanned);
    while (first != walked && key_of(*first) < key) ++first;
    if (first == walked) first = std::lower_bound(first, last, entry_of(key, 0));
    if (static_cast<std::size_t>(last - first) > most) {
      if (key_of(*(last = first + most)) == key) return {};
    }
    return {first, std::upper_bound(first, last, entry_of(key, ~0u))};
  }

  bool holds(Entry entry) const {
    return std::ranges::binary_search(range_of(key_of(entry)), entry);
  }

  std::span<const Entry> range_of(std::uint32_t key) const {
    const std::size_t begin = starts[bucket(key)], end = starts[bucket(key) + 1];
    require(begin <= end && end <= entries.size(), "a table of the model's guards is damaged");
    return {entries.data() + begin, entries.data() + end};
  }

  PostingsOf<Borrowed> borrowed() const { return {starts, entries}; }
};

using Postings = PostingsOf<Borrowed>;
using OwnedPostings = PostingsOf<LargeVector>;

// By key, keeping the order of each key's values.
inline void sort_by_key(LargeVector<Entry>& entries) {
  constexpr int kBits = 11;
  constexpr std::size_t kDigits = 1 << kBits;
  if (entries.size() < kDigits / 8) return std::ranges::stable_sort(entries, {}, key_of), void();
  LargeVector<Entry> sorted(entries.size());
  for (int shift = 32; shift < 64; shift += kBits) {
    std::vector<std::size_t> cursors(kDigits + 1);
    for (const Entry entry : entries) ++cursors[(entry >> shift) % kDigits + 1];
    std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
    for (const Entry entry : entries) sorted[cursors[(entry >> shift) % kDigits]++] = entry;
    entries.swap(sorted);
  }
}

// Each key's values must already be in order. Equal entries are kept once.
inline void sort_distinct(LargeVector<Entry>& entries) {
  sort_by_key(entries);
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
}

inline OwnedPostings index_sorted(LargeVector<Entry> entries) {
  require(entries.size() < ~0u, "the known texts are too large for one model");
  OwnedPostings postings{LargeVector<std::uint32_t>(entries.size() / 4 + 2), std::move(entries)};
  for (const Entry entry : postings.entries) ++postings.starts[postings.bucket(key_of(entry)) + 1];
  std::partial_sum(postings.starts.begin(), postings.starts.end(), postings.starts.begin());
  return postings;
}

// Calls visit(entries) for each run that shares a key.
template <class Visit>
void for_each_key(std::span<const Entry> sorted, Visit&& visit) {
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && key_of(sorted[end]) == key_of(sorted[first])) ++end;
    visit(sorted.subspan(first, end - first));
  }
}

}  // namespace whowrote
