// The one way from texts to findings. `rank`, `verify`, `explain` and calibration's trials all
// take it:
//
//   prepare -> collapse repeats -> screen -> mask -> score -> assess -> corroborate
#pragma once

#include "evidence/corroboration.hpp"
#include "evidence/finding.hpp"
#include "evidence/screen.hpp"
#include "evidence/turns.hpp"
#include "evidence/vocabulary.hpp"
#include "models/scorer.hpp"
#include "support/spare.hpp"
#include "text/preparation.hpp"

namespace whowrote {

// The answers to all the queries, as tables with a row for each.
struct Answers {
  Finding* findings;
  std::int32_t* authors;
  float *scores, *probabilities;
  float* every_score;  // Or null.
};

// What the guards make of one query and one author, for an explanation.
struct Account {
  std::vector<std::u32string> texts;  // As they are judged.
  std::uint8_t removed;
  Testimony testimony;
  Corroboration corroboration;
};

// What `fit` learnt, apart from the calibration, which comes with each request.
struct Pipeline {
  const Scorer& scorer;
  Preparation preparation;
  // A model of format 1 learnt from text as it was given, so it orders its authors by that.
  bool orders_raw_text;
  ScreenTables screen;
  Postings boilerplate, pairs;
  Vocabulary vocabulary;
  WitnessTables witness;
  std::span<const float> demands;  // For each author; see `corroborate`.

  Spare spare{};  // Making scratch space costs more than judging one comment.

  void examine(const Queries& queries, const Request& request, const Answers& answers,
               const Workers& workers) const;

  Account account(Texts texts, std::size_t author, const Workers& workers) const;
};

// The method's bare scores, queries x authors, with no stage before or after.
void score_all(const Scorer& scorer, const Queries& queries, float* scores, const Workers& workers);

}  // namespace whowrote
