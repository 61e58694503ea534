// The one way from texts to findings. `rank`, `verify`, `explain` and calibration's trials all
// take it.
#pragma once

#include "evidence/finding.hpp"
#include "evidence/screen.hpp"
#include "evidence/turns.hpp"
#include "models/scorer.hpp"

namespace whowrote {

// The answers to all the queries, as tables with a row for each.
struct Answers {
  Finding* findings;
  std::int32_t* authors;
  float *scores, *probabilities;
  float* every_score;  // Or null.
};

// What `fit` learnt, apart from the calibration, which comes with each request.
struct Pipeline {
  const Scorer& scorer;
  ScreenTables screen;

  void examine(const Queries& queries, const Request& request, const Answers& answers,
               const Workers& workers) const;

  // One query's texts as they would be scored.
  std::vector<std::u32string> judged_texts(Texts texts) const;
};

// The method's bare scores, queries x authors, with no stage before or after.
void score_all(const Scorer& scorer, const Queries& queries, float* scores, const Workers& workers);

}  // namespace whowrote
