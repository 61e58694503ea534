#include "models/dlib_training.hpp"

// These two read an installed dlib's configuration. Its BLAS would need linking, and would round
// differently from one machine to the next.
#include <dlib/assert.h>
#include <dlib/test_for_odr_violations.h>
#undef DLIB_USE_BLAS
#undef DLIB_USE_LAPACK

#include <dlib/optimization/optimization_solve_qp3_using_smo.h>
#include <dlib/svm/svm_c_linear_dcd_trainer.h>

#include <algorithm>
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

// A dlib matrix whose entries come from a function. dlib's solvers take no callback, so reading
// their inputs is the only moment at which they can be stopped.
template <class Entry>
struct Computed : dlib::does_not_alias {
  static constexpr long cost = 100, NR = 0, NC = 0;
  using type = std::invoke_result_t<Entry, long, long>;
  using const_ret_type = const type;
  using mem_manager_type = dlib::default_memory_manager;
  using layout_type = dlib::row_major_layout;

  long nr() const { return rows; }
  long nc() const { return columns; }
  type apply(long row, long column) const { return entry(row, column); }

  long rows, columns;
  Entry entry;
};

template <class Entry>
auto computed(long rows, long columns, Entry entry) {
  return dlib::matrix_op<Computed<Entry>>({{}, rows, columns, entry});
}

using Column = dlib::matrix<double, 0, 1>;
using RadialKernel = dlib::radial_basis_kernel<Column>;

// The mean decision value of the samples on the margin; without any, the middle of the gap.
double bias_of(const Column& alphas, const Column& gradient) {
  double inside = dlib::min(gradient), outside = dlib::max(gradient), sum = 0, on_margin = 0;
  for (long i = 0; i < alphas.size(); ++i) {
    if (alphas(i) == 1) {
      inside = std::max(inside, gradient(i));
    } else if (alphas(i) == 0) {
      outside = std::min(outside, gradient(i));
    } else {
      sum += gradient(i);
      ++on_margin;
    }
  }
  return on_margin > 0 ? sum / on_margin : (inside + outside) / 2;
}

struct OneClassSolution {
  Column alphas;
  double bias;
};

// What dlib's svm_one_class_trainer does, with a limit on the steps. Every step leaves a feasible
// solution that is better than the last, so the one at the limit is kept.
OneClassSolution solve_one_class(const std::vector<Column>& samples,
                                 const OneClassSettings& settings, const Workers& workers) {
  // A thousandth of dlib's default, because authors' decision values differ by little.
  constexpr double kTolerance = 1e-6;
  constexpr long kCacheMegabytes = 200;  // dlib's default.
  struct OutOfSteps {};

  const long count = static_cast<long>(samples.size());
  const RadialKernel kernel(settings.gamma);
  const auto products = computed(count, count, [&](long row, long column) {
    if (row == 0 || column == 0) workers.check_interrupt();
    return kernel(samples[row], samples[column]);
  });
  // A step reads all the labels twice.
  double reads_left = 2 * (settings.most_steps_per_sample * count + 1);
  const auto labels = computed(count, 1, [&](long row, long) {
    if (row == 0) {
      workers.check_interrupt();
      if (--reads_left < -1) throw OutOfSteps();
    }
    return 1.0;
  });
  Column alphas;
  dlib::solve_qp3_using_smo<Column> solve;
  try {
    // With nu = 1 every sample is at its bound, which leaves the bias undefined.
    solve(dlib::symmetric_matrix_cache<float>(products, kCacheMegabytes),
          dlib::zeros_matrix<double>(count, 1), labels, std::min(settings.nu, 1 - 1e-6) * count, 1,
          1, alphas, kTolerance);
  } catch (const OutOfSteps&) {
  }
  return {alphas, bias_of(alphas, solve.get_gradient())};
}

dlib::decision_function<RadialKernel> as_function(const OneClassSolution& solution,
                                                  const std::vector<Column>& samples,
                                                  double gamma) {
  std::vector<double> alphas;
  std::vector<Column> supports;
  for (long i = 0; i < solution.alphas.size(); ++i) {
    if (solution.alphas(i) == 0) continue;
    alphas.push_back(solution.alphas(i));
    supports.push_back(samples[i]);
  }
  return {dlib::mat(alphas), solution.bias, RadialKernel(gamma), dlib::mat(supports)};
}

}  // namespace

OneClassSvms train_one_class(const AuthorSamples& samples, const OneClassSettings& settings,
                             std::span<const float> probes, const Workers& workers) {
  check(samples);
  require(settings.nu > 0 && settings.nu <= 1 && settings.gamma > 0 &&
              std::isfinite(settings.gamma) && settings.most_steps_per_sample >= 0,
          "nu, gamma or the limit on steps is out of range");
  const std::size_t authors = samples.starts.size() - 1;
  std::vector<Column> probe_rows;
  append_rows(probe_rows, probes, samples.dimensions);
  OneClassSvms svms{std::vector<double>(samples.starts.back()), std::vector<double>(authors),
                    std::vector<double>(probe_rows.size() * authors)};
  workers.for_each(authors, 1, [&] {
    return [&](std::size_t author) {
      std::vector<Column> own;
      append_author(own, samples, author);
      const OneClassSolution solution = solve_one_class(own, settings, workers);
      std::ranges::copy(solution.alphas, &svms.alphas[samples.starts[author]]);
      svms.biases[author] = solution.bias;
      const auto function = as_function(solution, own, settings.gamma);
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
      const auto function =
          trainer.train(rows, computed(static_cast<long>(rows.size()), 1, [&](long row, long) {
                          if (row % 4096 == 4095) workers.check_interrupt();
                          return labels[row];
                        }));
      std::ranges::copy(function.basis_vectors(0), &planes[pair * width]);
      planes[pair * width + samples.dimensions] = -function.b;
    };
  });
  return planes;
}

}  // namespace whowrote
