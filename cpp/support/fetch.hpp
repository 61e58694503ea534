#pragma once

namespace whowrote {

// Asks for a line of memory ahead of its use. Without the empty statement, GCC takes a function
// that only prefetches to have no effect, and drops its calls.
template <int Locality = 3>
[[gnu::always_inline]] inline void fetch(const void* address) {
  __builtin_prefetch(address, 0, Locality);
  asm volatile("");
}

}  // namespace whowrote
