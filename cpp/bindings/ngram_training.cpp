// The n-gram method's training, and ways into it for tests and tools/train_weighting.py.
#include <pybind11/stl.h>

#include "bindings/records.hpp"
#include "bindings/training.hpp"
#include "models/ngram/inspection.hpp"

namespace whowrote {
namespace {

py::handle index_record, inputs_record;

std::unique_ptr<Evidence> gather(const TextBatch& batch, const Array<std::int32_t>& authors,
                                 std::size_t author_count, const Array<std::int32_t>& topics,
                                 bool topic_blind, std::uint64_t seed, std::size_t threads,
                                 std::optional<bool> keeps_rare,
                                 std::optional<std::size_t> league_size) {
  check_authors(batch, authors, author_count);
  require(author_count <= kMaxAuthors, "too many authors");
  require(!league_size || (*league_size >= LinearSvms::kLanes && *league_size <= kMaxAuthors),
          "league_size is out of range");
  check_codes(batch, topics, batch.texts.size());
  return in_parallel(threads, [&](const Workers& workers) {
    return std::make_unique<Evidence>(batch.texts, view(authors), author_count, view(topics),
                                      topic_blind, seed, SizeChoices{keeps_rare, league_size},
                                      workers);
  });
}

py::object index(const Evidence& evidence) {
  return index_record("keys"_a = to_array(std::vector(evidence.index.keys)),
                      "levels"_a = to_array(std::vector(evidence.index.levels)),
                      "common_tokens"_a = to_array(std::vector(evidence.index.common_tokens)));
}

py::object inputs(const Evidence& evidence, const Array<std::int64_t>& features,
                  const Array<std::int64_t>& authors) {
  NetworkInputs found = network_inputs(evidence, view(features), view(authors));
  return inputs_record("features"_a = to_table(std::move(found.features), kFeatureInputs),
                       "factors"_a = to_array(std::move(found.factors)),
                       "is_dense"_a = to_array(std::move(found.is_dense)).view("bool"),
                       "uses"_a = to_table(std::move(found.uses), kUseInputs),
                       "svm_weights"_a = to_array(std::move(found.svm_weights)),
                       "use_features"_a = to_array(std::move(found.use_features)),
                       "use_authors"_a = to_array(std::move(found.use_authors)));
}

py::array weights(const Evidence& evidence, const Array<float>& network,
                  const Array<std::int64_t>& features) {
  return to_table(float_weights(evidence, Weighting(view(network)), view(features)),
                  evidence.exposures.size());
}

py::array solve_svms(const Array<std::int64_t>& starts, const Array<std::uint32_t>& features,
                     const Array<float>& scales, const Array<std::int32_t>& classes,
                     std::size_t class_count, float cost, int epochs) {
  const CountSamples samples{view(starts), view(features), view(scales), view(classes)};
  const SvmSettings settings{
      .cost = cost, .offset = 0, .epochs = epochs, .league_size = 256, .seed = 0};
  return to_table(
      in_parallel(1,
                  [&](const Workers& workers) {
                    return LinearSvms(samples, class_count, settings, workers).weights(class_count);
                  }),
      class_count);
}

void bind(py::module_& module) {
  module.attr("FEATURE_INPUTS") = kFeatureInputs;
  module.attr("USE_INPUTS") = kUseInputs;
  module.attr("UNITS") = Weighting::kUnits;
  module.attr("LEVELS") = kLevelCount;
  index_record = define_record(module, "Index", "keys levels common_tokens");
  inputs_record =
      define_record(module, "NetworkInputs",
                    "features factors is_dense uses svm_weights use_features use_authors");
  module.def("solve_svms", solve_svms, py::arg("starts"), py::arg("features"), py::arg("scales"),
             py::arg("classes"), py::arg("class_count"), py::arg("cost"), py::arg("epochs"));
  py::class_<Evidence>(module, "Evidence")
      .def(py::init(&gather), py::arg("texts"), py::arg("authors"), py::arg("author_count"),
           py::arg("topics"), py::arg("topic_blind"), py::arg("seed"), py::arg("threads"),
           py::arg("keeps_rare") = py::none(), py::arg("league_size") = py::none())
      .def_property_readonly("keeps_rare",
                             [](const Evidence& evidence) { return evidence.index.keeps_rare; })
      .def_readonly("league_size", &Evidence::league_size)
      .def("index", index)
      .def("exposures",
           [](const Evidence& evidence) { return to_array(std::vector(evidence.exposures)); })
      .def("network_inputs", inputs, py::arg("features"), py::arg("authors"))
      .def("float_weights", weights, py::arg("network"), py::arg("features"));
}

const Submodule ngram_training("ngram_training", bind);

}  // namespace
}  // namespace whowrote
