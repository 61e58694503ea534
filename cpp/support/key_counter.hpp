#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "support/fetch.hpp"
#include "support/large_vector.hpp"

namespace whowrote {

// Numbers well-mixed 64-bit keys in order of appearance, and notices a key's first time in each
// of a series of documents.
class KeyCounter {
 public:
  static constexpr std::uint32_t kAbsent = ~0u;

  struct Sighting {
    std::uint32_t id;
    bool first_ever;
    bool first_in_document;
  };

  KeyCounter() : slots_(1024) {}

  std::size_t size() const { return size_; }
  void prefetch(std::uint64_t key) const { fetch(&slots_[key >> shift_]); }
  std::uint32_t find(std::uint64_t key) const { return slots_[place(key)].id; }

  Sighting add(std::uint64_t key, std::uint32_t document) {
    Slot* slot = &slots_[place(key)];
    const bool first_ever = slot->id == kAbsent;
    if (first_ever) {
      if (3 * size_ > slots_.size()) {
        grow();
        slot = &slots_[place(key)];
      }
      *slot = {key, size_++, kAbsent};
    }
    const bool first_in_document = slot->document != document;
    slot->document = document;
    return {slot->id, first_ever, first_in_document};
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t id = kAbsent;
    std::uint32_t document = kAbsent;
  };

  std::size_t place(std::uint64_t key) const {
    std::size_t at = key >> shift_;
    while (slots_[at].key != key && slots_[at].id != kAbsent) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  void grow() {
    LargeVector<Slot> old(slots_.size() * 2);
    old.swap(slots_);
    --shift_;
    for (const Slot& slot : old) {
      if (slot.id != kAbsent) slots_[place(slot.key)] = slot;
    }
  }

  LargeVector<Slot> slots_;
  int shift_ = 64 - 10;
  std::uint32_t size_ = 0;
};

}  // namespace whowrote
