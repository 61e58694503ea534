// The tags of HTML and of BBCode.
#pragma once

#include <optional>

#include "text/scanning.hpp"

namespace whowrote {

struct Tag {
  Chars name, attributes;
  std::size_t end;
  bool closes, is_html;
};

// The tag that starts at `at`, if one does. In "a <b and c> d" none does, as it has no attribute.
inline std::optional<Tag> tag_at(Chars text, std::size_t at) {
  const bool is_html = text[at] == '<';
  if (!is_html && text[at] != '[') return {};
  const bool closes = text.substr(at + 1).starts_with('/');
  const std::size_t name = at + 1 + closes;
  if (name >= text.size() || !is_ascii_letter(text[name])) return {};
  const std::size_t rest = skip_while(text, name, [&](char32_t c) {
    return is_ascii_alphanumeric(c) || (is_html && (c == '-' || c == ':'));
  });
  // Stopping at the next opening bracket keeps the search linear.
  const char32_t closer = is_html ? '>' : ']';
  const std::size_t last =
      skip_while(text, rest, [&](char32_t c) { return c != closer && c != text[at]; });
  if (last == text.size() || text[last] != closer) return {};
  const Chars attributes = text.substr(rest, last - rest), bare = trimmed(attributes);
  const bool well_formed = bare.empty() || bare == U"/" ||
                           (is_html ? is_space(attributes[0]) && is_among('=', attributes)
                                    : is_among(attributes[0], U"=: "));
  if (!well_formed) return {};
  return Tag{text.substr(name, rest - name), attributes, last + 1, closes, is_html};
}

}  // namespace whowrote
