// The weighting network's inputs and outputs as plain tables, for training it and for tests.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/ngram/weighting.hpp"

namespace whowrote {

struct NetworkInputs {
  // A row a feature.
  std::vector<float> features, factors;
  std::vector<std::uint8_t> is_dense;
  // A row a use. Its feature and author are places in the lists asked for.
  std::vector<float> uses, svm_weights;
  std::vector<std::int64_t> use_features, use_authors;
};

NetworkInputs network_inputs(const Evidence& evidence, std::span<const std::int64_t> features,
                             std::span<const std::int64_t> authors);

// Unquantised weights, features x authors.
std::vector<float> float_weights(const Evidence& evidence, const Weighting& weighting,
                                 std::span<const std::int64_t> features);

}  // namespace whowrote
