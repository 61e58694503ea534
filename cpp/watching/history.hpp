// What is kept of one account of a feed.
#pragma once

#include "watching/comments.hpp"

namespace whowrote {

// As in whowrote/evidence/looks.py, by which calibration's trials look at an account.
struct LookSchedule {
  double growth;
  std::size_t window, most_texts;
};

// Keys in order, but for the latest few, which are in an order of their own.
class SeenKeys {
 public:
  // False if it is there already.
  bool insert(FeedKey key);
  std::span<const FeedKey> keys() const { return keys_; }
  void assign(std::vector<FeedKey> keys);

 private:
  std::vector<FeedKey> keys_;
  std::size_t merged_ = 0;
};

class History {
 public:
  // The account at one moment. It stays valid until `drop_old`.
  struct Moment {
    std::size_t begin = 0, end = 0;  // The words of its latest comments, which are all a look sees.
    std::int64_t comments = 0, characters = 0;  // Of all that it had posted.
  };

  History() = default;
  explicit History(PackedView saved);
  void save(Packed& onto) const;
  std::size_t saved_bytes() const;

  // False for a comment that was seen before.
  bool see(FeedKey comment) { return seen_.insert(comment); }
  // A pasted repeat neither counts nor pushes other text out.
  void add(PackedView comment, const LookSchedule& schedule);
  // Whether a look is due, which is then taken to be made. One is if the question has changed.
  bool takes_look(std::int64_t question, const LookSchedule& schedule);
  void drop_old();

  const Moment& now() const { return now_; }
  PackedView latest(const Moment& moment) const {
    return PackedView(words_).subspan(moment.begin, moment.end - moment.begin);
  }

 private:
  Moment now_;
  std::int64_t at_last_look_ = 0, last_question_ = 0;
  Packed words_;
  SeenKeys seen_;
};

}  // namespace whowrote
