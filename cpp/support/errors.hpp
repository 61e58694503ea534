#pragma once

#include <stdexcept>

namespace whowrote {

// Reaches Python as WhowroteError.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* message) {
  if (!condition) throw InputError(message);
}

}  // namespace whowrote
