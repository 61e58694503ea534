// A vector for tables that are read at random: aligned to cache lines, on huge pages if large.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace whowrote {

template <class T>
struct LargeAllocator {
  using value_type = T;
  static constexpr std::size_t kHugePage = 2 << 20;

  LargeAllocator() = default;
  template <class U>
  LargeAllocator(const LargeAllocator<U>&) {}
  bool operator==(const LargeAllocator&) const = default;

  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(T) < kHugePage ? 64 : kHugePage};
  }

  T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), alignment(count));
#ifdef MADV_HUGEPAGE
    if (count * sizeof(T) >= kHugePage) madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

// The same data as seen from a model that may be memory-mapped.
template <class T>
using Borrowed = std::span<const T>;

}  // namespace whowrote
