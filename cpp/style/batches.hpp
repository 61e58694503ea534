// Many bodies of text at once, for training.
#pragma once

#include "style/vocabulary.hpp"

namespace whowrote::style {

// The bags of some bodies end to end, and where each starts.
struct Bags {
  Bags(const Vocabulary& vocabulary, const Queries& bodies) {
    Bag bag(vocabulary);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const auto found = bag.fill(bodies[i]);
      rows.insert(rows.end(), found.begin(), found.end());
      starts.push_back(static_cast<std::int32_t>(rows.size()));
    }
  }

  std::vector<std::int32_t> rows, starts{0};
};

// The symbol of each word, as the skeleton's list of common tokens holds it.
inline std::vector<Symbol> token_symbols(Texts words) {
  Decoder decode;
  std::vector<Symbol> symbols;
  for (const Text& word : words) symbols.push_back(token_symbol(decode(word)));
  return symbols;
}

}  // namespace whowrote::style
