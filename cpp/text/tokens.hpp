// The one tokeniser.
#pragma once

#include <cstdint>
#include <string_view>

#include "text/characters.hpp"

namespace whowrote {

enum class TokenKind : std::uint8_t {
  kWord,    // Letters and digits with inner apostrophes, or one letter of an unspaced script.
  kEmoji,   // A pictograph, a flag, or several pictographs joined into one.
  kSymbol,  // Any other character that is not white space.
};

struct Token {
  std::uint32_t begin;
  std::uint32_t end;
  TokenKind kind;
};

inline bool is_apostrophe(char32_t c) { return c == U'\'' || c == U'\u2019'; }

inline bool is_flag_half(char32_t c) { return c >= 0x1F1E6 && c <= 0x1F1FF; }

// Calls visit(Token) in order. Marks stay with the token that they follow.
template <class Visit>
void for_each_token(std::u32string_view text, Visit&& visit) {
  constexpr char32_t kJoiner = 0x200D;
  const auto size = static_cast<std::uint32_t>(text.size());
  std::uint32_t at = 0;
  const auto skip = [&](unsigned traits) {
    while (at < size && has(text[at], traits)) ++at;
  };
  while (at < size) {
    const std::uint32_t begin = at++;
    const unsigned traits = info(text[begin]).traits;
    if (traits & kSpace) continue;
    TokenKind kind = TokenKind::kWord;
    if (traits & kWordPart) {
      skip(kWordPart | kMark);
      while (at + 1 < size && is_apostrophe(text[at]) && has(text[at + 1], kWordPart)) {
        ++at;
        skip(kWordPart | kMark);
      }
    } else if (traits & kPictograph) {
      kind = TokenKind::kEmoji;
      if (is_flag_half(text[begin]) && at < size && is_flag_half(text[at])) ++at;
      skip(kMark);
      while (at < size && text[at - 1] == kJoiner && has(text[at], kPictograph)) {
        ++at;
        skip(kMark);
      }
    } else {
      if (!(traits & kUnspaced)) kind = TokenKind::kSymbol;
      skip(kMark);
    }
    visit(Token{begin, at, kind});
  }
}

}  // namespace whowrote
