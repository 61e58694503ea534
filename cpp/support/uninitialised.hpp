#pragma once

#include <cstddef>
#include <memory>

namespace whowrote {

// Scratch space that is written before it is read. Older libc++ lacks the standard's own
// make_unique_for_overwrite.
template <class T>
std::unique_ptr<T[]> uninitialised(std::size_t count) {
  return std::unique_ptr<T[]>(new T[count]);
}

}  // namespace whowrote
