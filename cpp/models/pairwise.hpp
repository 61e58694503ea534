// Lets the linear SVM of every pair of authors vote.
#pragma once

#include "models/sample_scorer.hpp"

namespace whowrote {

// Authors are ordered by duels won, and then by mean margin. A count of votes says nothing of how
// clear they were, so the author in each place scores the mean margin that holds that place.
// A pooled query is judged by its pieces' mean features.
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
