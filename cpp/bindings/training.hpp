// Checks on labels, so that no call from Python can index out of bounds.
#pragma once

#include <algorithm>

#include "bindings/common.hpp"

namespace whowrote {

inline void check_codes(const TextBatch& batch, const Array<std::int32_t>& codes,
                        std::size_t limit) {
  require(!batch.texts.empty(), "there are no texts");
  require(view(codes).size() == batch.texts.size(), "each text needs one label");
  require(std::ranges::all_of(view(codes), [&](std::size_t code) { return code < limit; }),
          "a label is out of range");
}

inline void check_authors(const TextBatch& batch, const Array<std::int32_t>& authors,
                          std::size_t author_count) {
  check_codes(batch, authors, author_count);
  std::vector<bool> has_text(author_count);
  for (const std::int32_t author : view(authors)) has_text[author] = true;
  require(std::ranges::count(has_text, false) == 0, "each author needs a text");
}

}  // namespace whowrote
