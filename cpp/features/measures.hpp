// The stylometric measures that need no word list. docs/methods.md defines each.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "features/views.hpp"
#include "support/tally.hpp"

namespace whowrote {

inline constexpr std::size_t kLongestWord = 20;

// What one pass over a text finds. Measures are arithmetic on these.
struct Counts {
  double characters, letters, uppercase, lowercase, digits, spaces, tabs, punctuation, special;
  double distinct_bigrams;
  double words, word_characters, acronyms, emoji;
  std::array<double, kLongestWord> word_lengths;
  double distinct_words, once, twice, top_word, squared_frequencies;
  double sentences, unpunctuated_sentences, lowercase_sentences;
  double lines, line_characters, paragraphs, indented_paragraphs;
  double quote_position, email_signature, phone_signature, url_signature;
};

struct Measure {
  std::string_view name;
  double (*value)(const Counts&);
};

std::span<const Measure> measures();

// Tallies a text. Keeps scratch space, so each thread needs its own.
class CountTaker {
 public:
  // `symbols` has the token_symbol of each token.
  Counts operator()(std::u32string_view text, std::span<const Token> tokens,
                    std::span<const Symbol> symbols);

  // The last text's case-folded characters, and pairs of them as first << 21 | second.
  const Tally& characters() const { return characters_; }
  const Tally& bigrams() const { return bigrams_; }

 private:
  void count_characters(std::u32string_view text, Counts& counts);
  void count_words(std::u32string_view text, std::span<const Token> tokens,
                   std::span<const Symbol> symbols, Counts& counts);

  Tally characters_, bigrams_, words_;
};

}  // namespace whowrote
