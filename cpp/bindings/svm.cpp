#include "bindings/records.hpp"
#include "models/dlib_training.hpp"
#include "models/one_class.hpp"
#include "models/pairwise.hpp"

namespace whowrote {
namespace {

py::handle one_class_record;

AuthorSamples by_author(const Array<float>& samples, const Array<std::int64_t>& starts) {
  return {view(samples), static_cast<std::size_t>(samples.shape(1)), view(starts)};
}

py::object one_class(const Array<float>& samples, const Array<std::int64_t>& starts, double nu,
                     double gamma, const Array<float>& probes, std::size_t threads,
                     double most_steps_per_sample) {
  const AuthorSamples training = by_author(samples, starts);
  OneClassSvms svms = in_parallel(threads, [&](const Workers& workers) {
    return train_one_class(training, {nu, gamma, most_steps_per_sample}, view(probes), workers);
  });
  return one_class_record("alphas"_a = to_array(std::move(svms.alphas)),
                          "biases"_a = to_array(std::move(svms.biases)),
                          "decisions"_a = to_array(std::move(svms.decisions)));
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

Array<float> score_samples(const SampleScorer& scorer, const Array<float>& samples,
                           const Array<std::int64_t>& starts, std::size_t threads) {
  const auto bounds = checked_starts(starts, samples.size() / scorer.features());
  Array<float> scores({bounds.size() - 1, scorer.authors()});
  float* out = scores.mutable_data();
  in_parallel(threads, [&](const Workers& workers) {
    scorer.score_samples(view(samples), bounds, out, workers);
  });
  return scores;
}

std::unique_ptr<OneClassScorer> open_one_class(std::shared_ptr<FeatureSet> features,
                                               const py::dict& arrays, std::size_t sample_length,
                                               std::size_t components, float gamma, bool vote) {
  return std::make_unique<OneClassScorer>(
      OneClassModel{.projection = projection(std::move(features), sample_length, arrays),
                    .components = components,
                    .means = borrow<float>(arrays, "means"),
                    .inverse_deviations = borrow<float>(arrays, "inverse_deviations"),
                    .support_starts = borrow<std::int64_t>(arrays, "support_starts"),
                    .alphas = borrow<float>(arrays, "alphas"),
                    .biases = borrow<float>(arrays, "biases"),
                    .outsider_means = borrow<float>(arrays, "outsider_means"),
                    .outsider_deviations = borrow<float>(arrays, "outsider_deviations"),
                    .gamma = gamma,
                    .vote = vote});
}

std::unique_ptr<PairwiseScorer> open_pairwise(std::shared_ptr<FeatureSet> features,
                                              const py::dict& arrays, std::size_t authors) {
  return std::make_unique<PairwiseScorer>(projection(std::move(features), 0, arrays), authors);
}

void bind(py::module_& module) {
  module.attr("TILE_WIDTH") = kTileWidth;
  one_class_record = define_record(module, "OneClassSvms", "alphas biases decisions");
  module.def("train_one_class", one_class, py::arg("samples"), py::arg("starts"), py::arg("nu"),
             py::arg("gamma"), py::arg("probes"), py::arg("threads"),
             py::arg("most_steps_per_sample") = kMostStepsPerSample);
  module.def("train_pairs", pairs, py::arg("samples"), py::arg("starts"), py::arg("cost"),
             py::arg("threads"));
  py::class_<SampleScorer, Scorer>(module, "SampleScorer")
      .def("score_samples", score_samples, py::arg("samples"), py::arg("starts"),
           py::arg("threads"));
  py::class_<OneClassScorer, SampleScorer>(module, "OneClassScorer")
      .def(py::init(&open_one_class), py::arg("features"), py::arg("arrays"),
           py::arg("sample_length"), py::arg("components"), py::arg("gamma"), py::arg("vote"),
           py::keep_alive<1, 3>());
  py::class_<PairwiseScorer, SampleScorer>(module, "PairwiseScorer")
      .def(py::init(&open_pairwise), py::arg("features"), py::arg("arrays"), py::arg("authors"),
           py::keep_alive<1, 3>());
}

const Submodule svm("svm", bind);

}  // namespace
}  // namespace whowrote
