// Words as the guards read them: without case, accents, look-alike letters or punctuation, which a
// device, a setting or a disguise can change. Saved models depend on the hashes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/scanning.hpp"

namespace whowrote {

using WordHash = std::uint32_t;

struct Word {
  WordHash hash;
  std::uint32_t begin, end;  // With the punctuation that is joined to it.
  bool starts_line;
  bool has_digit;
  bool is_ascii;
  bool is_unspaced;  // One letter of a script without spaces, which is worth half a word.

  unsigned halves() const { return is_unspaced ? 1 : 2; }
};

inline WordHash join_hashes(WordHash before, WordHash after) {
  const std::uint64_t both = (std::uint64_t{before} << 32 | after) * 0x9E3779B97F4A7C15;
  return static_cast<WordHash>((both ^ both >> 29) * 0xD6E8FEB86659FD93 >> 32);
}

// The plain small letter that this one is a form of, or looks like.
char32_t plain_letter(char32_t c);

// A word is what lies between spaces, if it has a letter, or one letter of a script without spaces.
// Links and handles are not words.
void fold_words(Chars text, std::vector<Word>& words);

// The first and the end of the words that have a character from `begin` up to `end`.
inline std::pair<std::size_t, std::size_t> words_in(std::span<const Word> words, std::size_t begin,
                                                    std::size_t end) {
  return {std::ranges::upper_bound(words, begin, {}, &Word::end) - words.begin(),
          std::ranges::lower_bound(words, end, {}, &Word::begin) - words.begin()};
}

// The text without the words that are marked. A line that loses all its words goes whole, with any
// wordless lines above it.
void cut_words(Chars text, std::span<const Word> words, const std::vector<bool>& marked,
               std::u32string& out);

}  // namespace whowrote
