// A small fixed network that turns the evidence about one n-gram into its weight for each author.
// It sees only counts, never text. tools/train_weighting.py trains it and mirrors this file.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "kernels/dispatch.hpp"
#include "kernels/reduce.hpp"
#include "models/ngram/evidence.hpp"
#include "support/errors.hpp"

namespace whowrote {

struct FeatureWeights {
  std::vector<float> weights;  // One for each of the evidence's uses.
  float exposure_slope;        // Zero for a dense feature.
};

class Weighting {
 public:
  static constexpr std::size_t kUnits = 32;

  explicit Weighting(std::span<const float> parameters) {
    require(parameters.size_bytes() == sizeof layers_, "the weighting network has the wrong size");
    std::memcpy(&layers_, parameters.data(), sizeof layers_);
  }

  void weigh(const FeatureEvidence& evidence, FeatureWeights& result) const {
    result.weights.resize(evidence.uses.size());
    vectorised([&](auto isa) {
      const Units summary = rectify(affine<isa.bytes>(layers_.level_bias[evidence.level],
                                                      in_order(evidence.inputs), layers_.summary));
      const Units bias = affine<isa.bytes>(layers_.bias_bias, summary, layers_.bias);
      const Units gate = affine<isa.bytes>(layers_.gate_bias, summary, layers_.gate);
      const float svm_gate = 1 + dot(summary, layers_.svm_gate);
      result.exposure_slope =
          evidence.is_dense ? 0 : evidence.factor * dot(summary, layers_.exposure_slope);
      for (std::size_t i = 0; i < evidence.uses.size(); ++i) {
        const AuthorUse& use = evidence.uses[i];
        const Units hidden = rectify(affine<isa.bytes>(bias, in_order(use.inputs), layers_.use));
        result.weights[i] = evidence.factor * (dot(hidden, gate) + svm_gate * use.svm_weight);
      }
    });
  }

 private:
  using Units = std::array<float, kUnits>;

  template <std::size_t Bytes, std::size_t Inputs>
  static Units affine(const Units& bias, const std::array<float, Inputs>& inputs,
                      const std::array<Units, Inputs>& matrix) {
    using Floats = Vector<float, Bytes>;
    Units result;
    for (std::size_t unit = 0; unit < kUnits; unit += Bytes / sizeof(float)) {
      Floats sum = load<Floats>(&bias[unit]);
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Inputs; ++i) sum += load<Floats>(&matrix[i][unit]) * inputs[i];
      store(&result[unit], sum);
    }
    return result;
  }

  static Units rectify(Units units) {
    for (float& unit : units) unit = unit > 0 ? unit : 0;
    return units;
  }

  static float dot(const Units& left, const Units& right) {
    std::array<float, kUnits> products;
    for (std::size_t i = 0; i < kUnits; ++i) products[i] = left[i] * right[i];
    return sum_of(products);
  }

  struct alignas(64) Layers {
    std::array<Units, kLevelCount> level_bias;
    std::array<Units, kFeatureInputs> summary;
    std::array<Units, kUnits> bias, gate;
    Units bias_bias, gate_bias, svm_gate, exposure_slope;
    std::array<Units, kUseInputs> use;
  } layers_;
};

}  // namespace whowrote
