#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "features/views.hpp"
#include "support/key_counter.hpp"
#include "support/workers.hpp"
#include "text/text.hpp"

namespace whowrote {

// For each case-folded word that two or more texts hold, how many do.
inline std::unordered_map<std::u32string, std::int64_t> word_counts(Texts texts,
                                                                    const Workers& workers) {
  KeyCounter counter;
  std::vector<std::pair<std::u32string, std::int64_t>> words;
  Decoder decode;
  for (std::uint32_t number = 0; number < texts.size(); ++number) {
    workers.check_interrupt();
    const std::u32string_view text = decode(texts[number]);
    for_each_token(text, [&](Token token) {
      if (token.kind != TokenKind::kWord) return;
      const auto word = text.substr(token.begin, token.end - token.begin);
      const Symbol symbol = token_symbol(word);
      const auto seen = counter.add(ngram_key(kWordView, &symbol, 1), number);
      if (seen.first_ever) {
        std::u32string& folded = words.emplace_back(word, 0).first;
        std::ranges::transform(folded, folded.begin(), fold_case);
      }
      words[seen.id].second += seen.first_in_document;
    });
  }
  std::erase_if(words, [](const auto& word) { return word.second < 2; });
  return {words.begin(), words.end()};
}

}  // namespace whowrote
