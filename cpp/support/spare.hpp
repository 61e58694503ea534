#pragma once

#include <atomic>
#include <memory>

namespace whowrote {

struct Scratch {
  virtual ~Scratch() = default;
};

// Keeps one call's scratch space for the next. It has no lock, which a fork could leave held.
class Spare {
 public:
  Spare() = default;
  Spare(const Spare&) {}
  ~Spare() { take(); }

  // Or null.
  std::unique_ptr<Scratch> take() const {
    return std::unique_ptr<Scratch>(kept_.exchange(nullptr));
  }
  void keep(std::unique_ptr<Scratch> scratch) const { delete kept_.exchange(scratch.release()); }

 private:
  mutable std::atomic<Scratch*> kept_ = nullptr;
};

}  // namespace whowrote
