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
    // Writes one finite score an author, higher for likelier, for a query of one or more texts.
    virtual void score(Texts query, float* scores) = 0;
  };

  virtual ~Scorer() = default;
  virtual std::size_t authors() const = 0;
  virtual std::unique_ptr<Session> session() const = 0;
};

}  // namespace whowrote
