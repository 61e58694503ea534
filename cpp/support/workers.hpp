// Parallel loops. Threads live for one loop only, which keeps every model safe after fork.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace whowrote {

// The threads of one native call. Once a loop has thrown, so does every later one.
struct Workers {
  Workers() = default;
  // `poll` runs now and then, on the thread that made this; it throws to abandon the work.
  Workers(std::size_t threads, std::function<void()> poll)
      : threads(threads), poll_(std::move(poll)) {}

  const std::size_t threads = 1;

  // Throws if the work is abandoned. A long task calls this as it goes, from any thread.
  void check_interrupt() const {
    if (abandoned_.load(std::memory_order_relaxed)) std::rethrow_exception(failure());
    if (std::this_thread::get_id() != caller_ || Clock::now() - polled_ < kPollEvery) return;
    poll_();
    polled_ = Clock::now();
  }

  // Each thread calls make_task() once, then its result with indices in [0, count), taken
  // `grain` at a time.
  template <class MakeTask>
  void for_each(std::size_t count, std::size_t grain, MakeTask&& make_task) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      auto task = make_task();
      for (std::size_t first; (first = next.fetch_add(grain)) < count;) {
        check_interrupt();
        for (std::size_t i = first; i < std::min(count, first + grain); ++i) task(i);
      }
    };
    const std::size_t useful = std::min(threads, (count + grain - 1) / grain);
    useful > 1 ? share(useful, work) : work();
  }

 private:
  using Clock = std::chrono::steady_clock;
  // Judged too short to notice, and long enough that taking the GIL costs nothing.
  static constexpr std::chrono::milliseconds kPollEvery{50};

  // Runs `work` on so many threads, this one among them.
  void share(std::size_t count, const std::function<void()>& work) const {
    std::size_t finished = 0;
    std::condition_variable has_finished;
    std::vector<std::thread> others;
    others.reserve(count);
    try {
      while (others.size() + 1 < count) {
        others.emplace_back([&] {
          attempt(work);
          const std::lock_guard lock(lock_);
          ++finished;
          has_finished.notify_one();
        });
      }
    } catch (const std::system_error&) {
      // The threads that did start share the work.
    }
    const auto all_finish_soon = [&] {
      std::unique_lock lock(lock_);
      return has_finished.wait_for(lock, kPollEvery, [&] { return finished == others.size(); });
    };
    attempt([&] {
      work();
      while (!all_finish_soon()) check_interrupt();
    });
    for (std::thread& thread : others) thread.join();
    if (abandoned_) std::rethrow_exception(failure());
  }

  void attempt(const std::function<void()>& work) const {
    try {
      work();
    } catch (...) {
      const std::lock_guard lock(lock_);
      if (!failure_) failure_ = std::current_exception();
      abandoned_ = true;
    }
  }

  std::exception_ptr failure() const {
    const std::lock_guard lock(lock_);
    return failure_;
  }

  const std::function<void()> poll_ = [] {};
  const std::thread::id caller_ = std::this_thread::get_id();
  mutable Clock::time_point polled_ = Clock::now();
  mutable std::atomic<bool> abandoned_ = false;
  mutable std::mutex lock_;
  mutable std::exception_ptr failure_;
};

}  // namespace whowrote
