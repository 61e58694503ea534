#include "models/ngram/inspection.hpp"

namespace whowrote {
namespace {

void check_features(const Evidence& evidence, std::span<const std::int64_t> features) {
  require(std::ranges::all_of(features, [&](std::size_t f) { return f < evidence.index.size(); }),
          "no such feature");
}

template <class Inputs>
void append(std::vector<float>& table, const Inputs& inputs) {
  for (const float input : in_order(inputs)) table.push_back(input);
}

}  // namespace

NetworkInputs network_inputs(const Evidence& evidence, std::span<const std::int64_t> features,
                             std::span<const std::int64_t> authors) {
  check_features(evidence, features);
  std::vector<std::int64_t> place_of(evidence.exposures.size(), -1);
  for (std::size_t i = 0; i < authors.size(); ++i) place_of.at(authors[i]) = i;
  NetworkInputs inputs;
  Evidence::Reader read(evidence);
  for (std::size_t i = 0; i < features.size(); ++i) {
    const FeatureEvidence& found = read(features[i]);
    append(inputs.features, found.inputs);
    inputs.factors.push_back(found.factor);
    inputs.is_dense.push_back(found.is_dense);
    for (const AuthorUse& use : found.uses) {
      if (place_of[use.author] < 0) continue;
      append(inputs.uses, use.inputs);
      inputs.svm_weights.push_back(use.svm_weight);
      inputs.use_features.push_back(i);
      inputs.use_authors.push_back(place_of[use.author]);
    }
  }
  return inputs;
}

std::vector<float> float_weights(const Evidence& evidence, const Weighting& weighting,
                                 std::span<const std::int64_t> features) {
  check_features(evidence, features);
  const std::size_t authors = evidence.exposures.size();
  std::vector<float> table(features.size() * authors);
  Evidence::Reader read(evidence);
  FeatureWeights weighed;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const FeatureEvidence& found = read(features[i]);
    weighting.weigh(found, weighed);
    float* row = &table[i * authors];
    for (std::size_t a = 0; a < authors; ++a) {
      row[a] = weighed.exposure_slope * evidence.exposures[a];
    }
    for (std::size_t u = 0; u < found.uses.size(); ++u) {
      row[found.uses[u].author] += weighed.weights[u];
    }
  }
  return table;
}

}  // namespace whowrote
