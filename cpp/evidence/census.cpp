#include "evidence/census.hpp"

#include <utility>

namespace whowrote {
namespace {

std::uint64_t wide_key(WordHash word) { return word * 0x9E3779B97F4A7C15; }

}  // namespace

Census::Census(const Queries& authors, const Workers& workers) : texts_(authors.texts) {
  Decoder decode;
  std::vector<Word> found;
  for (std::uint32_t author = 0; author < authors.size(); ++author) {
    for (const Text& raw : authors[author]) {
      workers.check_interrupt();
      const Chars text = decode(raw);
      fold_words(text, found);
      for (const Word& word : found) {
        const auto seen = numbers_.add(wide_key(word.hash), static_cast<std::uint32_t>(texts()));
        if (seen.first_ever) uses_.push_back({word.hash, 0, 0, ~0u, ids_.size()});
        Uses& use = uses_[seen.id];
        use.texts += seen.first_in_document;
        use.authors += std::exchange(use.last_author, author) != author;
        capitals_ += has(text[word.begin], kUpper);
        ids_.push_back(seen.id);
      }
      words_.insert(words_.end(), found.begin(), found.end());
      starts_.push_back(words_.size());
    }
  }
}

std::size_t Census::users_of(WordHash word) const {
  const std::uint32_t id = numbers_.find(wide_key(word));
  return id == KeyCounter::kAbsent ? 0 : uses_[id].authors;
}

VocabularyOf<LargeVector> Census::vocabulary(std::size_t fewest_users) const {
  const auto is_common = [&](const Uses& use) { return use.authors >= fewest_users; };
  // One bit in 64 is set, so a rare word seldom passes for a common one.
  VocabularyOf<LargeVector> found{
      LargeVector<std::uint64_t>(1 + std::ranges::count_if(uses_, is_common)), 0};
  for (const Uses& use : uses_) {
    const std::size_t place = found.place(use.hash);
    found.bits[place / 64] |= std::uint64_t{is_common(use)} << place % 64;
  }
  // A new text's words lack the one user that a known text's have in its own writer.
  const auto held = std::ranges::count_if(
      ids_, [&](std::uint32_t id) { return uses_[id].authors > fewest_users; });
  found.usual = static_cast<float>(held) / (ids_.size() + 1);
  return found;
}

std::vector<std::u32string> Census::commonest(std::size_t count) const {
  std::vector<Uses> top(std::min(count, uses_.size()));
  std::ranges::partial_sort_copy(uses_, top, [](const Uses& a, const Uses& b) {
    return std::pair(a.texts, a.hash) > std::pair(b.texts, b.hash);
  });
  std::vector<std::u32string> spellings;
  Decoder decode;
  for (const Uses& use : top) {
    const Word& word = words_[use.first_use];
    const auto text = std::ranges::upper_bound(starts_, use.first_use) - starts_.begin() - 1;
    spellings.emplace_back(decode(texts_[text]).substr(word.begin, word.end - word.begin));
  }
  return spellings;
}

}  // namespace whowrote
