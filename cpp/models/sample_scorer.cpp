#include "models/sample_scorer.hpp"

namespace whowrote {

constexpr std::size_t kMostQueued = 32, kMostProducts = 1 << 18;

SampleSession::SampleSession(const Projection& projection, bool averaged)
    : projection_(projection),
      averaged_(averaged),
      sampler_(*projection.features),
      sum_(projection.features->size()),
      queue_(std::clamp<std::size_t>(kMostProducts / (projection.columns() + 1), 1, kMostQueued)),
      destinations_(queue_.size()) {}

void SampleSession::score(std::span<const Texts> queries, float* scores, std::size_t stride) {
  for (std::size_t i = 0; i < queries.size(); ++i) {
    sampler_.for_each_sample(queries[i], projection_.sample_length,
                             [&](std::span<FeatureValue> sample) { add(sample); });
    finish(scores + i * stride);
  }
  flush();
}

void SampleSession::score_large(Texts query, float* scores, const Workers& workers) {
  sampler_.for_each_sample(query, projection_.sample_length, [&](std::span<FeatureValue> sample) {
    workers.check_interrupt();
    add(sample);
  });
  finish(scores);
  flush();
}

void SampleSession::add(std::span<FeatureValue> sample) {
  ++samples_;
  for (auto& [column, value] : sample) value = std::min(value, projection_.caps[column]);
  if (!averaged_) return enqueue(sample);
  for (const auto [column, value] : sample) sum_.add(column, value);
}

void SampleSession::finish(float* scores) {
  if (averaged_ || samples_ == 0) {
    const auto mean = sum_.drain();
    for (FeatureValue& feature : mean) feature.value /= samples_;
    enqueue(mean);
  }
  destinations_[queued_ - 1] = scores;
  samples_ = 0;
}

void SampleSession::enqueue(std::span<const FeatureValue> sample) {
  if (queued_ == queue_.size()) flush();
  queue_[queued_].assign(sample.begin(), sample.end());
  destinations_[queued_++] = nullptr;
}

void SampleSession::flush() {
  const auto queued = std::span(queue_).first(std::exchange(queued_, 0));
  const std::size_t columns = projection_.columns();
  if (products_.size() < queued.size() * columns) products_.resize(queued.size() * columns);
  vectorised([&](auto isa) {
    project<isa.bytes>(projection_.matrix, projection_.rows(), queued, products_.data());
  });
  for (std::size_t i = 0; i < queued.size(); ++i) {
    take(queued[i], products_.data() + i * columns);
    if (destinations_[i]) write_scores(destinations_[i]);
  }
}

void SampleScorer::score_samples(std::span<const float> samples,
                                 std::span<const std::int64_t> starts, float* scores,
                                 const Workers& workers) const {
  const std::size_t count = starts.size() - 1, width = features();
  workers.for_each((count + kMostQueued - 1) / kMostQueued, 1, [&] {
    return [&, session = sample_session(), sample = SparseSum(width)](std::size_t turn) mutable {
      const std::size_t first = turn * kMostQueued, end = std::min(count, first + kMostQueued);
      for (std::size_t query = first; query < end; ++query) {
        for (auto row = starts[query]; row < starts[query + 1]; ++row) {
          for (std::uint32_t column = 0; column < width; ++column) {
            sample.add(column, std::max(samples[row * width + column], 0.0f));
          }
          session->add(sample.drain());
        }
        session->finish(scores + query * authors());
      }
      session->flush();
    };
  });
}

}  // namespace whowrote
