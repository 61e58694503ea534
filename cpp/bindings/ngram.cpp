#include "bindings/common.hpp"
#include "features/ngram_occurrences.hpp"
#include "models/ngram/scorer.hpp"
#include "models/ngram/weighting.hpp"

namespace whowrote {
namespace {

py::tuple build(const Evidence& evidence, const Array<float>& network, std::size_t threads) {
  const Weighting weighting(view(network));
  OwnedNgramTable table = in_parallel(
      threads, [&](const Workers& workers) { return build_table(evidence, weighting, workers); });
  py::dict arrays;
  arrays["common_tokens"] = to_array(std::move(table.common_tokens));
  arrays["buckets"] = to_array(std::move(table.buckets));
  arrays["row_suffixes"] = to_array(std::move(table.row_suffixes));
  arrays["rows"] = to_array(std::move(table.rows));
  arrays["records"] = to_array(std::move(table.records));
  arrays["exposures"] = to_array(std::move(table.exposures));
  return py::make_tuple(table.unit, arrays);
}

std::unique_ptr<NgramScorer> open(const py::dict& arrays, float unit, bool topic_blind,
                                  bool counts_once) {
  return std::make_unique<NgramScorer>(
      NgramTable{borrow<Symbol>(arrays, "common_tokens"), borrow<std::uint32_t>(arrays, "buckets"),
                 borrow<std::uint32_t>(arrays, "row_suffixes"),
                 borrow<std::uint8_t>(arrays, "rows"), borrow<std::uint32_t>(arrays, "records"),
                 borrow<float>(arrays, "exposures"), unit, topic_blind, counts_once});
}

py::dict occurrences(const TextBatch& batch, const Array<Symbol>& common, bool topic_blind) {
  const CommonTokens tokens(view(common));
  NgramOccurrences found = in_parallel(1, [&](const Workers& workers) {
    return NgramOccurrences(batch.texts, tokens, topic_blind, workers);
  });
  py::list labels;
  for (const std::u32string& label : found.labels) labels.append(to_string(label));
  const Array<std::uint32_t> table(
      {found.occurrences.size(), sizeof(Occurrence) / sizeof(std::uint32_t)},
      reinterpret_cast<const std::uint32_t*>(found.occurrences.data()));
  return py::dict("keys"_a = to_array(std::move(found.keys)),
                  "views"_a = to_array(std::move(found.views)), "labels"_a = labels,
                  "starts"_a = to_array(std::move(found.starts)), "table"_a = table);
}

Array<float> weights(const NgramScorer& scorer, const Array<std::uint64_t>& keys,
                     std::size_t author) {
  require(author < scorer.authors(), "no such author");
  std::vector<float> found;
  for (const std::uint64_t key : view(keys)) found.push_back(scorer.weight(key, author));
  return to_array(std::move(found));
}

void bind(py::module_& module) {
  module.attr("MAX_AUTHORS") = kMaxAuthors;
  module.def("build", build, "evidence"_a, "network"_a, "threads"_a);
  module.def("occurrences", occurrences, "texts"_a, "common_tokens"_a, "topic_blind"_a);
  module.def(
      "piece_factors",
      [](const Array<std::int64_t>& sizes) { return to_array(piece_factors(view(sizes))); },
      "sizes"_a);
  py::class_<NgramScorer, Scorer>(module, "NgramScorer")
      .def(py::init(&open), "arrays"_a, "unit"_a, "topic_blind"_a, "counts_once"_a,
           py::keep_alive<1, 2>())
      .def("weights", weights, "keys"_a, "author"_a);
}

const Submodule ngram("ngram", bind);

}  // namespace
}  // namespace whowrote
