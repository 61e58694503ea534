#include "features/feature_tables.hpp"

#include <algorithm>

#include "features/samples.hpp"

namespace whowrote {

void count_features(const FeatureSet& features, Texts texts, float* table, const Workers& workers) {
  workers.for_each(texts.size(), 64, [&] {
    return [&, decode = Decoder(), counter = FeatureCounter(features)](std::size_t i) mutable {
      float* row = table + i * features.size();
      std::fill_n(row, features.size(), 0.0f);
      for (const auto [column, value] : counter(decode(texts[i]))) row[column] = value;
    };
  });
}

SampleTable sample_features(const FeatureSet& features, Texts texts,
                            std::span<const std::int64_t> runs, std::size_t length,
                            const Workers& workers) {
  std::vector<std::vector<std::vector<FeatureValue>>> found(runs.size() - 1);
  workers.for_each(found.size(), 1, [&] {
    return [&, sampler = Sampler(features)](std::size_t run) mutable {
      const Texts own = texts.subspan(runs[run], runs[run + 1] - runs[run]);
      sampler.for_each_sample(own, length, [&](std::span<FeatureValue> sample) {
        workers.check_interrupt();
        found[run].emplace_back(sample.begin(), sample.end());
      });
    };
  });
  SampleTable table;
  for (const auto& samples : found) table.starts.push_back(table.starts.back() + samples.size());
  table.values.resize(table.starts.back() * features.size());
  float* row = table.values.data();
  for (const auto& samples : found) {
    for (const auto& sample : samples) {
      for (const auto [column, value] : sample) row[column] = value;
      row += features.size();
    }
  }
  return table;
}

}  // namespace whowrote
