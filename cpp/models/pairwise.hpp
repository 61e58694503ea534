// Lets the linear SVM of every pair of authors vote.
#pragma once

#include "models/sample_scorer.hpp"

namespace whowrote {

// A score is the number of duels won, plus less than half a vote for the mean margin, which
// settles ties. A pooled query is judged by its pieces' mean margin.
class PairwiseScorer final : public SampleScorer {
 public:
  // The projection's columns are the pairs, in the order of train_pairs.
  PairwiseScorer(Projection projection, std::size_t authors);

  std::size_t authors() const override { return authors_; }
  std::size_t features() const override { return projection_.caps.size(); }
  std::unique_ptr<SampleSession> sample_session() const override;

 private:
  Projection projection_;
  std::size_t authors_;
};

}  // namespace whowrote
