// What ranking and calibration see of a method.
#pragma once

#include <cstddef>
#include <memory>

#include "text/text.hpp"

namespace whowrote {

// Immutable, so any number of threads may share one.
class Scorer {
 public:
  // One thread's scratch space.
  class Session {
   public:
    virtual ~Session() = default;
    // For each query, of one or more texts, writes a row of finite scores, one an author and higher
    // for likelier. Rows are `stride` apart, and do not depend on each other.
    virtual void score(std::span<const Texts> queries, float* scores, std::size_t stride) = 0;
  };

  virtual ~Scorer() = default;
  virtual std::size_t authors() const = 0;
  virtual std::unique_ptr<Session> session() const = 0;
};

}  // namespace whowrote
