#include "evidence/profiles.hpp"

#include <numeric>

#include "support/key_counter.hpp"
#include "text/folding.hpp"

namespace whowrote {
namespace {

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
    std::vector<std::size_t> order(things_.size()), columns(things_.size(), width);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t id) { return things_[id].users; });
    for (std::size_t i = 0; i < std::min(width, order.size()); ++i) columns[order[i]] = i;
    std::vector<float> counts(authors * (width + 1));
    for (const Tally& tally : tallies_)
      counts[tally.author * (width + 1) + columns[tally.id]] += tally.count;
    return counts;
  }

  std::vector<float> rare(std::size_t authors, std::size_t peers) const {
    std::vector<float> counts(authors);
    for (const Tally& tally : tallies_)
      counts[tally.author] += things_[tally.id].users <= peers ? tally.count : 0;
    return counts;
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
          word_uses.rare(count, peers)};
}

}  // namespace whowrote
