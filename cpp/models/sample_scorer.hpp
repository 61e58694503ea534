// What the two stylometric scorers share: samples of features, capped, times one matrix.
#pragma once

#include <memory>

#include "features/samples.hpp"
#include "kernels/projection.hpp"
#include "models/scorer.hpp"
#include "support/errors.hpp"

namespace whowrote {

struct Projection {
  std::shared_ptr<const FeatureSet> features;
  std::size_t sample_length;
  std::span<const float> caps;    // So that one freak count cannot drown the rest.
  std::span<const float> matrix;  // Tiled; a row a feature, then the constant row.

  std::size_t rows() const { return features->size() + 1; }
  std::size_t columns() const { return matrix.size() / rows(); }

  void validate(std::size_t columns_needed) const {
    require(features && caps.size() == features->size() &&
                matrix.size() % (rows() * kTileWidth) == 0 && columns() >= columns_needed,
            "the model's arrays do not fit together");
  }
};

class SampleSession : public Scorer::Session {
 public:
  explicit SampleSession(const Projection& projection)
      : projection_(projection), sampler_(*projection.features) {}

  void score(std::span<const Texts> queries, float* scores, std::size_t stride) final {
    for (std::size_t i = 0; i < queries.size(); ++i) {
      sampler_.for_each_sample(queries[i], projection_.sample_length,
                               [&](std::span<FeatureValue> sample) { add(sample); });
      finish(scores + i * stride);
    }
  }

  // Adds a sample to the current query.
  void add(std::span<FeatureValue> sample) {
    for (auto& [column, value] : sample) value = std::min(value, projection_.caps[column]);
    add_capped(sample);
    ++samples_;
  }

  void finish(float* scores) { write_scores(std::max(std::exchange(samples_, 0), 1), scores); }

 protected:
  virtual void add_capped(std::span<const FeatureValue> sample) = 0;
  virtual void write_scores(int samples, float* scores) = 0;

  const Projection& projection_;

 private:
  Sampler sampler_;
  int samples_ = 0;
};

class SampleScorer : public Scorer {
 public:
  virtual std::size_t features() const = 0;
  virtual std::unique_ptr<SampleSession> sample_session() const = 0;
  std::unique_ptr<Session> session() const final { return sample_session(); }
};

}  // namespace whowrote
