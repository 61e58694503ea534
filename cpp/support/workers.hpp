// Parallel loops. Threads live for one loop only, which keeps every model safe after fork.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace whowrote {

struct Workers {
  std::size_t threads = 1;
  // Called now and then on the calling thread; it throws to abandon the loop.
  std::function<void()> check_interrupt = [] {};

  // Each thread calls make_task() once, then its result with indices in [0, count), taken
  // `grain` at a time.
  template <class MakeTask>
  void for_each(std::size_t count, std::size_t grain, MakeTask&& make_task) const {
    using Clock = std::chrono::steady_clock;
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    std::mutex failure_lock;
    const auto work = [&](bool is_caller) {
      try {
        auto task = make_task();
        auto checked = Clock::now();
        for (std::size_t first; (first = next.fetch_add(grain)) < count;) {
          for (std::size_t i = first; i < std::min(count, first + grain); ++i) task(i);
          if (is_caller && Clock::now() - checked > std::chrono::milliseconds(50)) {
            check_interrupt();
            checked = Clock::now();
          }
        }
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_lock);
        if (!failure) failure = std::current_exception();
      }
    };
    std::vector<std::thread> others;
    const std::size_t useful = std::min(threads, (count + grain - 1) / grain);
    try {
      while (others.size() + 1 < useful) others.emplace_back(work, false);
    } catch (const std::system_error&) {
      // The threads that did start share the work.
    }
    work(true);
    for (auto& thread : others) thread.join();
    if (failure) std::rethrow_exception(failure);
  }
};

}  // namespace whowrote
