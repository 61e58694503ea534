// Every n-gram of some texts, and where each occurs: for explanations, not for scoring.
#pragma once

#include <string>

#include "features/ngram_index.hpp"

namespace whowrote {

struct Occurrence {
  std::uint32_t text;
  Span place;
  std::uint32_t piece;  // Counted over all the texts.
  std::uint32_t has_new_context;
};

struct NgramOccurrences {
  NgramOccurrences(Texts texts, const CommonTokens& common, bool topic_blind,
                   const Workers& workers);

  // One entry for each distinct n-gram, in order of appearance.
  std::vector<std::uint64_t> keys;
  std::vector<std::uint8_t> views;
  std::vector<std::u32string> labels;   // As a person would read it.
  std::vector<std::int64_t> starts{0};  // Into `occurrences`.
  LargeVector<Occurrence> occurrences;
};

}  // namespace whowrote
