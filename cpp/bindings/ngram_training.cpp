// Ways into the n-gram method's training, for tests and tools/train_weighting.py.
#include "bindings/common.hpp"
#include "bindings/training.hpp"
#include "models/ngram/evidence.hpp"
#include "models/ngram/weighting.hpp"

namespace whowrote {
namespace {

py::dict index_arrays(const NgramIndex& index) {
  py::dict arrays;
  arrays["keys"] = to_array(std::vector(index.keys));
  arrays["levels"] = to_array(std::vector(index.levels));
  arrays["common_tokens"] = to_array(std::vector(index.common_tokens));
  return arrays;
}

// The network's inputs for some features and authors. `uses` are (feature, author) places in
// those two lists.
py::tuple network_inputs(const Evidence& evidence, const Array<std::int64_t>& features,
                         const Array<std::int64_t>& authors) {
  std::vector<std::int64_t> place_of(evidence.exposures.size(), -1), places;
  for (py::ssize_t i = 0; i < authors.size(); ++i) place_of.at(authors.at(i)) = i;
  std::vector<float> feature_inputs, use_inputs;
  Evidence::Reader read(evidence);
  for (py::ssize_t i = 0; i < features.size(); ++i) {
    require(static_cast<std::size_t>(features.at(i)) < evidence.index.size(), "no such feature");
    const FeatureEvidence& found = read(features.at(i));
    feature_inputs.insert(feature_inputs.end(), found.inputs.begin(), found.inputs.end());
    for (const AuthorUse& use : found.uses) {
      if (place_of[use.author] < 0) continue;
      places.insert(places.end(), {i, place_of[use.author]});
      use_inputs.insert(use_inputs.end(), use.inputs.begin(), use.inputs.end());
      use_inputs.push_back(use.svm_weight);
    }
  }
  return py::make_tuple(to_array(std::move(feature_inputs)), to_array(std::move(places)),
                        to_array(std::move(use_inputs)));
}

// Unquantised weights, features x authors.
Array<float> float_weights(const Evidence& evidence, const Array<float>& network,
                           const Array<std::int64_t>& features) {
  const Weighting weighting(view(network));
  const std::size_t authors = evidence.exposures.size();
  Array<float> table({static_cast<std::size_t>(features.size()), authors});
  Evidence::Reader read(evidence);
  FeatureWeights weighed;
  for (py::ssize_t i = 0; i < features.size(); ++i) {
    require(static_cast<std::size_t>(features.at(i)) < evidence.index.size(), "no such feature");
    const FeatureEvidence& found = read(features.at(i));
    weighting.weigh(found, weighed);
    float* row = table.mutable_data(i);
    for (std::size_t a = 0; a < authors; ++a)
      row[a] = weighed.exposure_slope * evidence.exposures[a];
    for (std::size_t u = 0; u < found.uses.size(); ++u)
      row[found.uses[u].author] += weighed.weights[u];
  }
  return table;
}

Array<float> solve_svms(const Array<std::int64_t>& starts, const Array<std::uint32_t>& features,
                        const Array<float>& scales, const Array<std::int32_t>& classes,
                        std::size_t class_count, float cost, int epochs) {
  const LinearSvms svms({view(starts), view(features), view(scales), view(classes)}, class_count,
                        {cost, 0, epochs, 256, 0}, Workers());
  Array<float> table({static_cast<std::size_t>(scales.size()), class_count});
  for (py::ssize_t feature = 0; feature < scales.size(); ++feature) {
    for (std::size_t label = 0; label < class_count; ++label) {
      table.mutable_at(feature, label) = svms.weight(feature, label);
    }
  }
  return table;
}

void bind(py::module_& module) {
  module.attr("FEATURE_INPUTS") = kFeatureInputs;
  module.attr("USE_INPUTS") = kUseInputs;
  module.attr("UNITS") = Weighting::kUnits;
  module.attr("LEVELS") = kLevelCount;
  module.def("solve_svms", solve_svms);
  py::class_<Evidence>(module, "Evidence")
      .def(py::init([](const TextBatch& batch, const Array<std::int32_t>& authors,
                       std::size_t author_count, const Array<std::int32_t>& topics,
                       bool topic_blind, std::uint64_t seed, std::size_t threads) {
        check_authors(batch, authors, author_count);
        require(author_count <= kMaxAuthors, "too many authors");
        check_codes(batch, topics, batch.texts.size());
        return in_parallel(threads, [&](const Workers& workers) {
          return std::make_unique<Evidence>(batch.texts, view(authors), author_count, view(topics),
                                            topic_blind, seed, workers);
        });
      }))
      .def("index", [](const Evidence& evidence) { return index_arrays(evidence.index); })
      .def("exposures",
           [](const Evidence& evidence) { return to_array(std::vector(evidence.exposures)); })
      .def("network_inputs", network_inputs)
      .def("float_weights", float_weights);
}

const Submodule ngram_training("ngram_training", bind);

}  // namespace
}  // namespace whowrote
