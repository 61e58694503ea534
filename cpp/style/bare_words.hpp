// A text as its words alone, for a witness that no device or setting can sway.
#pragma once

#include "text/folding.hpp"
#include "text/tokens.hpp"

namespace whowrote::style {

// Plain small letters, with one space after each word. A word that is damaged, or that holds a
// digit, is left out.
inline std::u32string bare_words(Chars text) {
  std::vector<Word> words;
  fold_words(text, words);
  std::u32string bare;
  for (const Word& word : words) {
    const Chars spelt = text.substr(word.begin, word.end - word.begin);
    const auto is_stray = [](char32_t c) {
      return c >= 128 && !has(c, kLetter | kMark | kPunctuation | kPictograph);
    };
    if (word.has_digit || std::ranges::any_of(spelt, is_stray)) continue;
    const auto end_word = [&] {
      if (!bare.empty() && bare.back() != ' ' && !has(bare.back(), kUnspaced)) bare += ' ';
    };
    for (const char32_t c : spelt) {
      if (has(c, kLetter)) {
        bare += plain_letter(c);
      } else if (!is_apostrophe(c) && !has(c, kMark)) {
        end_word();
      }
    }
    end_word();
  }
  return bare;
}

}  // namespace whowrote::style
