// Sentences and lines.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "text/tokens.hpp"

namespace whowrote {

// Calls visit(first character of the first word, ends in a stop). A sentence holds a word, and ends
// at a stop, a line break or the end of the text. The dot in "3.14" or "example.org" is no stop.
template <class Visit>
void for_each_sentence(std::u32string_view text, std::span<const Token> tokens, Visit&& visit) {
  const Token* first_word = nullptr;
  const auto close = [&](bool punctuated) {
    if (first_word) visit(text[first_word->begin], punctuated);
    first_word = nullptr;
  };
  std::uint32_t previous_end = 0;
  for (const Token& token : tokens) {
    for (std::uint32_t at = previous_end; at < token.begin; ++at) {
      if (text[at] == '\n') close(false);
    }
    previous_end = token.end;
    if (token.kind == TokenKind::kWord) {
      if (!first_word) first_word = &token;
    } else if (has(text[token.begin], kSentenceEnd)) {
      const bool inner_dot =
          text[token.begin] == '.' && token.end < text.size() && has(text[token.end], kWordPart);
      if (!inner_dot) close(true);
    }
  }
  close(false);
}

// Calls visit(line, starts a paragraph) for each line that is not blank.
template <class Visit>
void for_each_line(std::u32string_view text, Visit&& visit) {
  bool after_blank = true;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::u32string_view line = text.substr(begin, end - begin);
    const bool blank = std::ranges::all_of(line, [](char32_t c) { return has(c, kSpace); });
    if (!blank) visit(line, after_blank);
    after_blank = blank;
    begin = end + 1;
  }
}

}  // namespace whowrote
