// Scores with every author's one-class SVM at once.
//
// Samples are standardised and of unit length, so the RBF kernel depends only on a dot product,
// and the products with all support vectors are one sparse-by-dense sum.
#pragma once

#include "models/sample_scorer.hpp"

namespace whowrote {

struct OneClassModel {
  // Columns: the support vectors, author by author, then the principal components if any.
  Projection projection;
  std::size_t components;
  std::span<const float> means, inverse_deviations;  // Of the features.
  std::span<const std::int64_t> support_starts;
  std::span<const float> alphas, biases;
  // Of each author's decision values on other authors' samples.
  std::span<const float> outsider_means, outsider_deviations;
  float gamma;
  bool vote;
};

class OneClassScorer final : public SampleScorer {
 public:
  explicit OneClassScorer(OneClassModel model);

  std::size_t authors() const override { return model_.biases.size(); }
  std::size_t features() const override { return model_.projection.caps.size(); }
  std::unique_ptr<SampleSession> sample_session() const override;

 private:
  OneClassModel model_;
};

}  // namespace whowrote
