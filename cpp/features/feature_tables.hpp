// Stylometric features of many texts, as dense tables with a column a feature.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "features/stylometry.hpp"
#include "support/large_vector.hpp"
#include "support/workers.hpp"
#include "text/text.hpp"

namespace whowrote {

// Fills a row a text.
void count_features(const FeatureSet& features, Texts texts, float* table, const Workers& workers);

// Run i has rows starts[i] to starts[i + 1].
struct SampleTable {
  LargeVector<float> values;
  std::vector<std::int64_t> starts{0};
};

// Cuts each run of texts into samples of about `length` characters, as Sampler does.
SampleTable sample_features(const FeatureSet& features, Texts texts,
                            std::span<const std::int64_t> runs, std::size_t length,
                            const Workers& workers);

}  // namespace whowrote
