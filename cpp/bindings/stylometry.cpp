#include <pybind11/stl.h>

#include "bindings/records.hpp"
#include "features/feature_tables.hpp"
#include "features/word_counts.hpp"

namespace whowrote {
namespace {

py::handle samples_record;

using Sources = std::vector<std::pair<int, std::u32string>>;

std::shared_ptr<FeatureSet> make_set(const std::vector<std::pair<int, Sources>>& features) {
  std::vector<FeatureDefinition> definitions;
  for (const auto& [scale, sources] : features) {
    require(scale >= 0 && scale <= static_cast<int>(Scale::kAbsent), "no such scale");
    definitions.push_back({static_cast<Scale>(scale), {}});
    for (const auto& [kind, pattern] : sources) {
      definitions.back().sources.emplace_back(static_cast<SourceKind>(kind), pattern);
    }
  }
  return std::make_shared<FeatureSet>(definitions);
}

Array<float> count(const FeatureSet& features, const TextBatch& batch, std::size_t threads) {
  Array<float> table({batch.texts.size(), features.size()});
  float* values = table.mutable_data();
  in_parallel(threads, [&](const Workers& workers) {
    count_features(features, batch.texts, values, workers);
  });
  return table;
}

py::object sample(const FeatureSet& features, const TextBatch& batch,
                  const Array<std::int64_t>& runs, std::size_t length, std::size_t threads) {
  const auto bounds = checked_starts(runs, batch.texts.size());
  SampleTable table = in_parallel(threads, [&](const Workers& workers) {
    return sample_features(features, batch.texts, bounds, length, workers);
  });
  const std::size_t rows = table.starts.back();
  return samples_record(
      "values"_a = to_array(std::move(table.values)).reshape({rows, features.size()}),
      "starts"_a = to_array(std::move(table.starts)));
}

auto count_words(const TextBatch& batch) {
  return in_parallel(1, [&](const Workers& workers) { return word_counts(batch.texts, workers); });
}

void bind(py::module_& module) {
  samples_record = define_record(module, "SampleTable", "values starts");
  module.def("word_counts", count_words, py::arg("texts"));
  py::class_<FeatureSet, std::shared_ptr<FeatureSet>>(module, "FeatureSet")
      .def(py::init(&make_set), py::arg("features"))
      .def("count", count, py::arg("texts"), py::arg("threads"))
      .def("sample", sample, py::arg("texts"), py::arg("runs"), py::arg("length"),
           py::arg("threads"));
}

const Submodule stylometry("stylometry", bind);

}  // namespace
}  // namespace whowrote
