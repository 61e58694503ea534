// The calls to dlib. It checks arguments only in debug builds, so they are checked here.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/workers.hpp"

namespace whowrote {

// Row-major samples. Author a has rows starts[a] to starts[a + 1].
struct AuthorSamples {
  std::span<const float> values;
  std::size_t dimensions;
  std::span<const std::int64_t> starts;
};

// An author's decision value is sum(alpha * exp(-gamma * |x - sample|^2)) - bias.
struct OneClassSvms {
  std::vector<double> alphas;     // One a sample.
  std::vector<double> biases;     // One an author.
  std::vector<double> decisions;  // dlib's own, for probes x authors.
};

// LIBSVM allows a large problem 100 steps a sample. Small ones with a nearly flat kernel need more.
inline constexpr double kMostStepsPerSample = 1000;

struct OneClassSettings {
  double nu, gamma;
  double most_steps_per_sample = kMostStepsPerSample;
};

OneClassSvms train_one_class(const AuthorSamples& samples, const OneClassSettings& settings,
                             std::span<const float> probes, const Workers& workers);

// For the pairs (0, 1), (0, 2), ..., (1, 2), ...: the weights and then the intercept of a linear
// SVM that is positive for the pair's first author.
std::vector<float> train_pairs(const AuthorSamples& samples, double cost, const Workers& workers);

}  // namespace whowrote
