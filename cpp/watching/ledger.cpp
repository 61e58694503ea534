#include "watching/ledger.hpp"

#include "support/errors.hpp"

namespace whowrote {

std::uint32_t Ledger::place_of(FeedKey account, History&& if_absent) {
  const auto seen = places_.add(account, 0);
  if (seen.first_ever) {
    saved_bytes_ += if_absent.saved_bytes();
    entries_.push_back({account, std::move(if_absent)});
  }
  return seen.id;
}

std::vector<FeedKey> Ledger::absent(const FeedBatch& batch) const {
  std::vector<FeedKey> accounts;
  for (const FeedBatch::Row& row : batch.rows()) accounts.push_back(row.account);
  std::erase_if(accounts, [&](FeedKey account) { return holds(account); });
  std::ranges::sort(accounts);
  accounts.erase(std::unique(accounts.begin(), accounts.end()), accounts.end());
  return accounts;
}

void Ledger::restore(FeedKey account, PackedView saved) {
  require(!holds(account), "the account is in memory already");
  place_of(account, History(saved));
  ++restored_;
}

Ledger::Intake Ledger::add(const FeedBatch& batch, std::int64_t question) {
  for (const Step& step : steps_) {
    if (step.after.begin > 0) entries_[step.place].history.drop_old();
  }
  steps_.clear();
  Intake intake;
  for (const FeedBatch::Row& row : batch.rows()) {
    const std::uint32_t place = place_of(row.account, {});
    Entry& entry = entries_[place];
    History& history = entry.history;
    const History::Moment before = history.now(), &now = history.now();
    saved_bytes_ -= history.saved_bytes();
    const bool is_new = history.see(row.comment);
    if (is_new) history.add(row.packed, schedule_);
    const bool is_due = history.takes_look(question, schedule_);
    if (is_due) intake.looks.push_back({std::ssize(steps_), now.comments, now.characters});
    intake.replayed += !is_new;
    entry.is_changed |= is_new || is_due;
    saved_bytes_ += history.saved_bytes();
    steps_.push_back({place, before, now});
  }
  return intake;
}

PackedView Ledger::latest_at(std::size_t row) const {
  const Step& step = steps_.at(row);
  return entries_[step.place].history.latest(step.after);
}

PackedView Ledger::latest_at(std::size_t row, FeedKey account) const {
  const std::uint32_t place = places_.find(account);
  if (place == KeyCounter::kAbsent) return {};
  const History& history = entries_[place].history;
  for (std::size_t later = row + 1; later < steps_.size(); ++later) {
    if (steps_[later].place == place) return history.latest(steps_[later].before);
  }
  return history.latest(history.now());
}

std::vector<FeedKey> Ledger::changed() const {
  std::vector<FeedKey> accounts;
  for (const Entry& entry : entries_) {
    if (entry.is_changed) accounts.push_back(entry.account);
  }
  std::ranges::sort(accounts);
  return accounts;
}

Packed Ledger::saved(FeedKey account) const {
  const History& history = entries_.at(places_.find(account)).history;
  Packed words;
  words.reserve(history.saved_bytes() / sizeof(Packed::value_type));
  history.save(words);
  return words;
}

}  // namespace whowrote
