#include "evidence/misprints.hpp"

namespace whowrote {
namespace {

// These are judgements. A short word is one slip from too many others, and common words are short.
constexpr std::size_t kShortestMeant = 3, kLongestWord = 9;
// A slip is systematic if it explains so many different words.
constexpr std::size_t kFewestWords = 4;
constexpr int kFilterBits = 16;

}  // namespace

template <class Visit>
void Misprints::for_each_blank(Chars word, Visit&& visit) {
  letters_.clear();
  for (const char32_t c : word) {
    if (has(c, kLetter)) letters_ += fold_case(c);
  }
  if (letters_.size() > kLongestWord) return;
  const auto extend = [](std::uint64_t hash, Chars letters) {
    for (const char32_t c : letters) hash = (hash + c) * 0x9E3779B97F4A7C15;
    return hash;
  };
  // An ending is grammar, so no blank comes last.
  const Chars letters = letters_;
  for (std::size_t at = 0; at < letters.size(); ++at) {
    const std::uint64_t start = extend(extend(0, letters.substr(0, at)), U"_");
    if (at + 1 < letters.size()) visit(extend(start, letters.substr(at + 1)), letters[at]);
    visit(extend(start, letters.substr(at)), U'\0');
  }
}

Misprints::Misprints(std::span<const std::u32string> common_words) : has_key_(1 << kFilterBits) {
  for (const Chars word : common_words) {
    for_each_blank(word, [&](std::uint64_t key, char32_t letter) {
      if (letters_.size() < kShortestMeant) return;
      meant_.emplace(key, letter);
      has_key_[key >> (64 - kFilterBits)] = true;
    });
  }
}

Misprints::Slips Misprints::read(Chars word) {
  const auto begin = static_cast<std::uint32_t>(slips_.size());
  for_each_blank(word, [&](std::uint64_t key, char32_t typed) {
    if (!has_key_[key >> (64 - kFilterBits)]) return;
    for (auto [at, end] = meant_.equal_range(key); at != end; ++at) {
      const Slip slip = Slip{at->second} << 32 | typed;
      if (at->second == typed ||
          std::find(slips_.begin() + begin, slips_.end(), slip) != slips_.end())
        continue;
      ++words_with_[slips_.emplace_back(slip)];
    }
  });
  return {begin, static_cast<std::uint32_t>(slips_.size())};
}

bool Misprints::is_systematic(Slips slips) const {
  return std::any_of(slips_.begin() + slips.begin, slips_.begin() + slips.end,
                     [&](Slip slip) { return words_with_.at(slip) >= kFewestWords; });
}

void Misprints::forget() {
  slips_.clear();
  words_with_.clear();
}

}  // namespace whowrote
