#include "models/dlib_training.hpp"

#include <dlib/svm/svm_c_linear_dcd_trainer.h>
#include <dlib/svm/svm_one_class_trainer.h>

#include <cmath>

#include "support/errors.hpp"

namespace whowrote {
namespace {

void check(const AuthorSamples& samples) {
  const auto& [values, dimensions, starts] = samples;
  require(dimensions > 0 && starts.size() > 2 && starts.front() == 0 &&
              std::ranges::adjacent_find(starts, std::greater_equal()) == starts.end() &&
              values.size() == starts.back() * dimensions,
          "each of two or more authors needs a sample");
  require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
          "a feature is not finite");
}

template <class Sample>
void append_rows(std::vector<Sample>& to, std::span<const float> values, std::size_t dimensions) {
  for (std::size_t at = 0; at + dimensions <= values.size(); at += dimensions) {
    to.emplace_back(dimensions);
    std::copy_n(&values[at], dimensions, to.back().begin());
  }
}

template <class Sample>
void append_author(std::vector<Sample>& to, const AuthorSamples& samples, std::size_t author) {
  const std::size_t first = samples.starts[author], count = samples.starts[author + 1] - first;
  append_rows(to, samples.values.subspan(first * samples.dimensions, count * samples.dimensions),
              samples.dimensions);
}

}  // namespace

OneClassSvms train_one_class(const AuthorSamples& samples, double nu, double gamma,
                             std::span<const float> probes, const Workers& workers) {
  using Sample = dlib::matrix<double, 0, 1>;
  using Kernel = dlib::radial_basis_kernel<Sample>;
  check(samples);
  require(nu > 0 && nu <= 1 && gamma > 0 && std::isfinite(gamma), "nu or gamma is out of range");
  const std::size_t authors = samples.starts.size() - 1;
  std::vector<Sample> probe_rows;
  append_rows(probe_rows, probes, samples.dimensions);
  OneClassSvms svms{std::vector<double>(samples.starts.back()), std::vector<double>(authors),
                    std::vector<double>(probe_rows.size() * authors)};
  workers.for_each(authors, 1, [&] {
    return [&](std::size_t author) {
      std::vector<Sample> own;
      append_author(own, samples, author);
      // With nu = 1 every sample is at its bound, which leaves dlib's bias undefined.
      dlib::svm_one_class_trainer<Kernel> trainer(Kernel(gamma), std::min(nu, 1 - 1e-6));
      trainer.set_epsilon(1e-6);
      const auto function = trainer.train(own);
      // dlib returns the support vectors in order, without their numbers.
      long support = 0;
      for (std::size_t row = 0; row < own.size() && support < function.alpha.size(); ++row) {
        if (own[row] != function.basis_vectors(support)) continue;
        svms.alphas[samples.starts[author] + row] = function.alpha(support++);
      }
      svms.biases[author] = function.b;
      for (std::size_t probe = 0; probe < probe_rows.size(); ++probe) {
        svms.decisions[probe * authors + author] = function(probe_rows[probe]);
      }
    };
  });
  return svms;
}

std::vector<float> train_pairs(const AuthorSamples& samples, double cost, const Workers& workers) {
  using Sample = dlib::matrix<float, 0, 1>;
  using Kernel = dlib::linear_kernel<Sample>;
  constexpr unsigned long kPasses = 20;
  check(samples);
  require(cost > 0 && std::isfinite(cost), "cost is out of range");
  const std::size_t authors = samples.starts.size() - 1, width = samples.dimensions + 1;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t first = 0; first < authors; ++first) {
    for (std::size_t second = first + 1; second < authors; ++second)
      pairs.emplace_back(first, second);
  }
  std::vector<float> planes(pairs.size() * width);
  workers.for_each(pairs.size(), 4, [&] {
    return [&](std::size_t pair) {
      std::vector<Sample> rows;
      append_author(rows, samples, pairs[pair].first);
      std::vector<float> labels(rows.size(), 1);
      const double positives = rows.size();
      append_author(rows, samples, pairs[pair].second);
      labels.resize(rows.size(), -1);

      // Each side weighs the same, however many samples it has.
      dlib::svm_c_linear_dcd_trainer<Kernel> trainer;
      trainer.set_c_class1(cost / positives);
      trainer.set_c_class2(cost / (rows.size() - positives));
      trainer.solve_svm_l2_problem(true);
      trainer.set_max_iterations(kPasses);
      const auto function = trainer.train(rows, labels);
      std::ranges::copy(function.basis_vectors(0), &planes[pair * width]);
      planes[pair * width + samples.dimensions] = -function.b;
    };
  });
  return planes;
}

}  // namespace whowrote
