// The accounts that a watch has in memory. whowrote/watching/accounts.py keeps them on disk.
#pragma once

#include <deque>

#include "support/key_counter.hpp"
#include "watching/history.hpp"

namespace whowrote {

class Ledger {
 public:
  struct Look {
    std::int64_t row, comments, characters;
  };
  struct Intake {
    std::vector<Look> looks;
    std::size_t replayed = 0;
  };

  explicit Ledger(LookSchedule schedule) : schedule_(schedule) {}

  bool holds(FeedKey account) const { return places_.find(account) != KeyCounter::kAbsent; }
  // The batch's accounts that it does not hold, in order. Those that were saved must be restored.
  std::vector<FeedKey> absent(const FeedBatch& batch) const;
  void restore(FeedKey account, PackedView saved);

  // Takes the comments one by one, so that it does not matter how a feed is cut into batches.
  Intake add(const FeedBatch& batch, std::int64_t question);

  // What a look saw, or would have seen of any account, just after a row of the last batch.
  PackedView latest_at(std::size_t row) const;
  PackedView latest_at(std::size_t row, FeedKey account) const;

  std::vector<FeedKey> changed() const;  // In order.
  Packed saved(FeedKey account) const;

  std::size_t accounts() const { return entries_.size(); }
  std::size_t new_accounts() const { return entries_.size() - restored_; }
  std::size_t saved_bytes() const { return saved_bytes_; }  // If all were saved now.

 private:
  struct Entry {
    FeedKey account;
    History history;
    bool is_changed = false;
  };
  struct Step {
    std::uint32_t place;
    History::Moment before, after;
  };

  std::uint32_t place_of(FeedKey account, History&& if_absent);

  LookSchedule schedule_;
  KeyCounter places_;
  std::deque<Entry> entries_;
  std::vector<Step> steps_;  // One for each row of the last batch.
  std::size_t restored_ = 0, saved_bytes_ = 0;
};

}  // namespace whowrote
