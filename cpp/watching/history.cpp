#include "watching/history.hpp"

#include <cstring>
#include <utility>

namespace whowrote {
namespace {

constexpr std::size_t kSavedNumbers = 5;

bool are_equal(const Text& one, const Text& other) {
  return one.size == other.size && one.unit_bytes == other.unit_bytes &&
         std::memcmp(one.units, other.units, one.size * one.unit_bytes) == 0;
}

}  // namespace

bool SeenKeys::insert(FeedKey key) {
  const auto middle = keys_.begin() + merged_, place = std::lower_bound(middle, keys_.end(), key);
  if ((place != keys_.end() && *place == key) || std::binary_search(keys_.begin(), middle, key))
    return false;
  keys_.insert(place, key);
  // So an insertion moves about the square root of the keys, and a few hundred are never merged.
  if (const std::size_t latest = keys_.size() - merged_; latest * latest > 256 * keys_.size()) {
    std::inplace_merge(keys_.begin(), keys_.begin() + merged_, keys_.end());
    merged_ = keys_.size();
  }
  return true;
}

void SeenKeys::assign(std::vector<FeedKey> keys) {
  keys_ = std::move(keys);
  const auto middle = std::ranges::is_sorted_until(keys_);
  merged_ = middle - keys_.begin();
  std::sort(middle, keys_.end());
}

History::History(PackedView saved) {
  for (std::int64_t* number : {&now_.comments, &now_.characters, &at_last_look_, &last_question_})
    *number = unpack_number(saved);
  std::vector<FeedKey> seen;
  for (std::int64_t left = unpack_number(saved); left > 0; --left)
    seen.push_back(unpack_number(saved));
  seen_.assign(std::move(seen));
  words_.assign(saved.begin(), saved.end());
  now_.end = words_.size();
}

void History::save(Packed& onto) const {
  const std::int64_t seen = std::ssize(seen_.keys());
  for (const auto number : {now_.comments, now_.characters, at_last_look_, last_question_, seen})
    pack_number(number, onto);
  for (const FeedKey key : seen_.keys()) pack_number(key, onto);
  onto.insert(onto.end(), words_.begin() + now_.begin, words_.end());
}

std::size_t History::saved_bytes() const {
  return kSavedNumbers * sizeof(std::int64_t) + seen_.keys().size_bytes() +
         latest(now_).size_bytes();
}

void History::add(PackedView comment, const LookSchedule& schedule) {
  PackedView rest = comment;
  const Text text = Comment::unpack(rest).text;
  if (text.size == 0) return;
  std::size_t texts = 1, characters = text.size;
  for (rest = latest(now_); !rest.empty(); ++texts) {
    const Text earlier = Comment::unpack(rest).text;
    if (are_equal(earlier, text)) return;
    characters += earlier.size;
  }
  words_.insert(words_.end(), comment.begin(), comment.end());
  now_ = {now_.begin, words_.size(), now_.comments + 1, now_.characters + text.size};
  rest = latest(now_);
  for (; texts > schedule.most_texts || (texts > 1 && characters > schedule.window); --texts)
    characters -= Comment::unpack(rest).text.size;
  now_.begin = now_.end - rest.size();
}

bool History::takes_look(std::int64_t question, const LookSchedule& schedule) {
  if (std::exchange(last_question_, question) != question) at_last_look_ = 0;
  if (now_.characters <= schedule.growth * at_last_look_) return false;
  at_last_look_ = now_.characters;
  return true;
}

void History::drop_old() {
  if (now_.begin == 0) return;
  words_ = Packed(words_.begin() + now_.begin, words_.end());
  now_.begin = 0;
  now_.end = words_.size();
}

}  // namespace whowrote
