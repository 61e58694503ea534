#include "evidence/profiles.hpp"

#include <numeric>

#include "support/key_counter.hpp"
#include "text/folding.hpp"

namespace whowrote {
namespace {

// Keeps one word that two authors alone share from making them kin. A judgement.
constexpr float kLeastRate = 1e-4f;
// Kin are sought among so many of the most prolific, which keeps the search linear.
constexpr std::size_t kMostReferences = 512;

// Each item's place among the `kept` highest, or else `kept`.
template <class Value>
std::vector<std::size_t> places_of_highest(std::size_t items, std::size_t kept, Value value) {
  std::vector<std::size_t> order(items), places(items, kept);
  std::iota(order.begin(), order.end(), 0);
  const auto middle = order.begin() + std::min(kept, items);
  std::partial_sort(order.begin(), middle, order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(value(b), a) < std::pair(value(a), b);
  });
  for (auto at = order.begin(); at != middle; ++at) places[*at] = at - order.begin();
  return places;
}

// Each author's uses of some things, in order of author.
class Uses {
 public:
  void add(std::uint32_t thing, std::uint32_t author) {
    const auto seen = numbers_.add(thing * 0x9E3779B97F4A7C15, author);
    if (seen.first_ever) things_.emplace_back();
    Thing& counted = things_[seen.id];
    if (seen.first_in_document) {
      ++counted.users;
      counted.latest = tallies_.size();
      tallies_.push_back({author, seen.id, 0});
    }
    ++tallies_[counted.latest].count;
  }

  std::vector<float> table(std::size_t authors, std::size_t width) const {
    const std::vector<std::size_t> columns =
        places_of_highest(things_.size(), width, [&](std::size_t id) { return things_[id].users; });
    std::vector<float> counts(authors * (width + 1));
    for (const Tally& tally : tallies_)
      counts[tally.author * (width + 1) + columns[tally.id]] += tally.count;
    return counts;
  }

  // For each author, how much more than the average author the likest `peers` use their things.
  std::vector<float> kinships(std::size_t authors, std::size_t peers) const {
    std::vector<float> totals(authors), usual(things_.size(), kLeastRate);
    for (const Tally& tally : tallies_) totals[tally.author] += tally.count;
    const auto rate = [&](const Tally& tally) { return tally.count / totals[tally.author]; };
    for (const Tally& tally : tallies_) usual[tally.id] += rate(tally) / authors;

    const std::size_t references = std::min(authors, kMostReferences);
    const std::vector<std::size_t> columns =
        places_of_highest(authors, references, [&](std::size_t author) { return totals[author]; });
    struct Lift {
      std::uint32_t column;
      float value;
    };
    std::vector<std::size_t> starts(things_.size() + 2);
    for (const Tally& tally : tallies_) starts[tally.id + 2] += columns[tally.author] < references;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Lift> lifts(starts.back());
    for (const Tally& tally : tallies_) {
      const auto column = static_cast<std::uint32_t>(columns[tally.author]);
      if (column < references)
        lifts[starts[tally.id + 1]++] = {column, rate(tally) / usual[tally.id]};
    }

    std::vector<float> found(authors), sums;
    peers = std::min(peers, references);
    for (auto tally = tallies_.begin(); tally != tallies_.end();) {
      const std::uint32_t author = tally->author;
      sums.assign(references + 1, 0);
      for (; tally != tallies_.end() && tally->author == author; ++tally) {
        const float own = rate(*tally);
        for (std::size_t at = starts[tally->id]; at < starts[tally->id + 1]; ++at)
          sums[lifts[at].column] += own * lifts[at].value;
      }
      sums[columns[author]] = 0;
      std::partial_sort(sums.begin(), sums.begin() + peers, sums.end(), std::greater());
      // The very likest are left out, or two who share a rare language would have kin enough.
      found[author] = std::accumulate(sums.begin() + peers / 2, sums.begin() + peers, 0.0f) /
                      (peers - peers / 2);
    }
    return found;
  }

 private:
  struct Thing {
    std::size_t users, latest;
  };
  struct Tally {
    std::uint32_t author, id, count;
  };

  KeyCounter numbers_;
  std::vector<Thing> things_;
  std::vector<Tally> tallies_;
};

}  // namespace

Profiles count_profiles(const Queries& authors, std::size_t peers, const Workers& workers) {
  const std::size_t count = authors.size();
  Uses word_uses, mark_uses;
  Decoder decode;
  std::vector<Word> words;
  for (std::uint32_t author = 0; author < count; ++author) {
    for (const Text& raw : authors[author]) {
      workers.check_interrupt();
      const Chars text = decode(raw);
      fold_words(text, words);
      for (const Word& word : words) word_uses.add(word.hash, author);
      // A space is a mark only after another.
      for (std::size_t at = 0; at < text.size(); ++at) {
        const bool is_mark = text[at] == ' ' ? at > 0 && text[at - 1] == ' '
                                             : !has(text[at], kLetter | kDigit | kMark);
        if (is_mark) mark_uses.add(text[at], author);
      }
    }
  }
  return {word_uses.table(count, kProfileWords), mark_uses.table(count, kProfileMarks),
          word_uses.kinships(count, peers)};
}

}  // namespace whowrote
