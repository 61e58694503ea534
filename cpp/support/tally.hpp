#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace whowrote {

// Counts the keys of one text at a time, in order of appearance.
class Tally {
 public:
  struct Entry {
    std::uint64_t key;
    std::uint32_t count;
    std::uint32_t slot;
  };

  // Forgets everything, and makes room for so many distinct keys.
  void reset(std::size_t most) {
    for (const Entry& entry : entries()) slots_[entry.slot] = 0;
    size_ = 0;
    // Sparse for comments, so that probes are rare; a book's keys need only fit.
    const std::size_t slots =
        std::bit_ceil(std::max(std::min<std::size_t>(32 * most, 1 << 16), 2 * most) + 2);
    if (slots_.size() < slots) slots_.resize(slots);
    if (entries_.size() < most + 2) entries_.resize(most + 2);
    shift_ = 64 - std::countr_zero(slots);
  }

  void add(std::uint64_t key) {
    auto slot = static_cast<std::uint32_t>(key * 0x9E3779B97F4A7C15 >> shift_);
    entries_[0].key = key;  // So that an empty slot matches.
    while (entries_[slots_[slot]].key != key) slot = (slot + 1) & (~std::uint64_t{0} >> shift_);
    const std::uint32_t is_new = slots_[slot] == 0;
    entries_[size_ + 1] = {key, 0, slot};
    size_ += is_new;
    ++entries_[slots_[slot] += size_ & -is_new].count;
  }

  std::span<const Entry> entries() const { return std::span(entries_).subspan(1, size_); }

 private:
  std::vector<std::uint32_t> slots_;
  std::vector<Entry> entries_{1};
  std::uint32_t size_ = 0;
  int shift_ = 63;
};

}  // namespace whowrote
