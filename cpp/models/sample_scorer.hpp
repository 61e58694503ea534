// What the two stylometric scorers share: samples of features, capped, times one matrix.
#pragma once

#include <memory>

#include "features/samples.hpp"
#include "models/projection.hpp"
#include "models/scorer.hpp"
#include "support/errors.hpp"
#include "support/workers.hpp"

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

// Queues samples, projects them a batch at a time, and hands each one's products to the method.
class SampleSession : public Scorer::Session {
 public:
  // With `averaged`, a query's samples are averaged into one.
  SampleSession(const Projection& projection, bool averaged);

  void score(std::span<const Texts> queries, float* scores, std::size_t stride) final;

  // One query, which Ctrl-C may stop.
  void score_large(Texts query, float* scores, const Workers& workers);

  // For samples that are already counted: add each of a query's, finish it, and at last flush.
  void add(std::span<FeatureValue> sample);
  void finish(float* scores);
  void flush();

 protected:
  virtual void take(std::span<const FeatureValue> sample, float* products) = 0;
  // From the samples taken since the last call.
  virtual void write_scores(float* scores) = 0;

 private:
  void enqueue(std::span<const FeatureValue> sample);

  const Projection& projection_;
  const bool averaged_;
  Sampler sampler_;
  SparseSum sum_;
  std::size_t samples_ = 0, queued_ = 0;
  std::vector<std::vector<FeatureValue>> queue_;
  std::vector<float*> destinations_;  // Set for a query's last sample.
  LargeVector<float> products_;
};

class SampleScorer : public Scorer {
 public:
  void score_large(Texts query, float* scores, const Workers& workers, bool) const override {
    sample_session()->score_large(query, scores, workers);
  }

  virtual std::size_t features() const = 0;
  virtual std::unique_ptr<SampleSession> sample_session() const = 0;
  std::unique_ptr<Session> session() const final { return sample_session(); }

  // Scores samples that are already counted. Query i has rows starts[i] to starts[i + 1].
  void score_samples(std::span<const float> samples, std::span<const std::int64_t> starts,
                     float* scores, const Workers& workers) const;
};

}  // namespace whowrote
