#include "bindings/common.hpp"
#include "models/dlib_training.hpp"
#include "models/one_class.hpp"
#include "models/pairwise.hpp"

namespace whowrote {
namespace {

AuthorSamples by_author(const Array<float>& samples, const Array<std::int64_t>& starts) {
  return {view(samples), static_cast<std::size_t>(samples.shape(1)), view(starts)};
}

py::tuple one_class(const Array<float>& samples, const Array<std::int64_t>& starts, double nu,
                    double gamma, const Array<float>& probes, std::size_t threads) {
  const AuthorSamples training = by_author(samples, starts);
  OneClassSvms svms = in_parallel(threads, [&](const Workers& workers) {
    return train_one_class(training, nu, gamma, view(probes), workers);
  });
  return py::make_tuple(to_array(std::move(svms.alphas)), to_array(std::move(svms.biases)),
                        to_array(std::move(svms.decisions)));
}

Array<float> pairs(const Array<float>& samples, const Array<std::int64_t>& starts, double cost,
                   std::size_t threads) {
  const AuthorSamples training = by_author(samples, starts);
  return to_array(in_parallel(
      threads, [&](const Workers& workers) { return train_pairs(training, cost, workers); }));
}

Projection projection(std::shared_ptr<FeatureSet> features, std::size_t sample_length,
                      const py::dict& arrays) {
  return {std::move(features), sample_length, borrow<float>(arrays, "caps"),
          borrow<float>(arrays, "matrix")};
}

// Scores samples that are already counted. Query i has rows starts[i] to starts[i + 1].
Array<float> score_samples(const SampleScorer& scorer, const Array<float>& samples,
                           const Array<std::int64_t>& starts, std::size_t threads) {
  const std::size_t width = scorer.features(), authors = scorer.authors();
  const auto values = view(samples);
  const auto bounds = checked_starts(starts, values.size() / width);
  Array<float> scores({bounds.size() - 1, authors});
  float* out = scores.mutable_data();
  in_parallel(threads, [&](const Workers& workers) {
    constexpr std::size_t kTurn = 32;
    const std::size_t count = bounds.size() - 1;
    workers.for_each((count + kTurn - 1) / kTurn, 1, [&] {
      return [&, session = scorer.sample_session(),
              sample = SparseSum(width)](std::size_t turn) mutable {
        for (std::size_t query = turn * kTurn; query < std::min(count, (turn + 1) * kTurn);
             ++query) {
          for (auto row = bounds[query]; row < bounds[query + 1]; ++row) {
            for (std::uint32_t column = 0; column < width; ++column) {
              sample.add(column, std::max(values[row * width + column], 0.0f));
            }
            session->add(sample.drain());
          }
          session->finish(out + query * authors);
        }
        session->flush();
      };
    });
  });
  return scores;
}

void bind(py::module_& module) {
  module.attr("TILE_WIDTH") = kTileWidth;
  module.def("train_one_class", one_class);
  module.def("train_pairs", pairs);
  py::class_<SampleScorer, Scorer>(module, "SampleScorer").def("score_samples", score_samples);
  py::class_<OneClassScorer, SampleScorer>(module, "OneClassScorer")
      .def(py::init([](std::shared_ptr<FeatureSet> features, const py::dict& arrays,
                       std::size_t sample_length, std::size_t components, float gamma, bool vote) {
             const auto floats = [&](const char* name) { return borrow<float>(arrays, name); };
             return std::make_unique<OneClassScorer>(OneClassModel{
                 projection(features, sample_length, arrays), components, floats("means"),
                 floats("inverse_deviations"), borrow<std::int64_t>(arrays, "support_starts"),
                 floats("alphas"), floats("biases"), floats("outsider_means"),
                 floats("outsider_deviations"), gamma, vote});
           }),
           py::keep_alive<1, 3>());
  py::class_<PairwiseScorer, SampleScorer>(module, "PairwiseScorer")
      .def(py::init([](std::shared_ptr<FeatureSet> features, const py::dict& arrays,
                       std::size_t authors) {
             return std::make_unique<PairwiseScorer>(projection(features, 0, arrays), authors);
           }),
           py::keep_alive<1, 3>());
}

const Submodule svm("svm", bind);

}  // namespace
}  // namespace whowrote
