#pragma once

#include "support/workers.hpp"

namespace whowrote {

// Lets Ctrl-C into one thread's loops over the texts of a large query.
class Pulse {
 public:
  void follow(const Workers& workers) { workers_ = &workers; }

  void read(std::size_t characters) {
    constexpr std::size_t kCharactersBetweenChecks = 1 << 16;
    if ((since_check_ += characters + 1) < kCharactersBetweenChecks) return;
    since_check_ = 0;
    workers_->check_interrupt();
  }

 private:
  const Workers* workers_ = nullptr;
  std::size_t since_check_ = 0;
};

}  // namespace whowrote
