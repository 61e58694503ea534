#include "evidence/pipeline.hpp"

#include <pybind11/stl.h>

#include "bindings/common.hpp"

namespace whowrote {
namespace {

Pipeline open(const Scorer& scorer, const py::dict& arrays, float familiarity) {
  return {scorer,
          {borrow<std::uint64_t>(arrays, "spellings"), borrow<std::uint32_t>(arrays, "passages"),
           familiarity}};
}

py::dict examine(const Pipeline& pipeline, const TextBatch& batch,
                 const Array<std::int64_t>& starts, const Request& request, bool every_score,
                 std::size_t threads) {
  const Queries queries = as_queries(batch, starts);
  const std::size_t count = queries.size(), top = request.top;
  Array<Finding> findings(count);
  Array<std::int32_t> authors({count, top});
  Array<float> scores({count, top}), probabilities({count, top});
  Array<float> table({count, every_score ? pipeline.scorer.authors() : 0});
  const Answers answers{findings.mutable_data(), authors.mutable_data(), scores.mutable_data(),
                        probabilities.mutable_data(), every_score ? table.mutable_data() : nullptr};
  in_parallel(threads, [&](const Workers& workers) {
    pipeline.examine(queries, request, answers, workers);
  });
  return py::dict("rows"_a = findings, "authors"_a = authors, "scores"_a = scores,
                  "probabilities"_a = probabilities, "every_score"_a = table);
}

py::list judged_texts(const Pipeline& pipeline, const TextBatch& batch) {
  py::list strings;
  for (const auto& text : pipeline.judged_texts(batch.texts)) strings.append(to_string(text));
  return strings;
}

void bind(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Finding, length, unknown, log10_ratio, focus_score, shortlist, status,
                       matched, pooled, copied);
  py::class_<Limits>(module, "Limits")
      .def(py::init<float, float, float>(), "amount"_a, "shortlist_gap"_a, "threshold"_a);
  py::class_<Standard>(module, "Standard")
      .def(py::init([](const Scale& scale, std::vector<Limits> bands) {
             require(!bands.empty(), "a scale needs a band");
             return Standard{scale, std::move(bands)};
           }),
           "scale"_a, "bands"_a);
  using Optional = std::optional<Standard>;
  py::class_<Request>(module, "Request")
      .def(py::init<std::size_t, std::optional<std::size_t>, float, float, Optional, Optional>(),
           "top"_a, "focus"_a, "stranger_prior"_a, "shortlist_probability"_a, "single"_a,
           "pooled"_a);
  py::class_<Pipeline>(module, "Pipeline")
      .def(py::init(&open), "scorer"_a, "arrays"_a, "familiarity"_a, py::keep_alive<1, 2>(),
           py::keep_alive<1, 3>())
      .def("examine", examine, "texts"_a, "starts"_a, "request"_a, "every_score"_a, "threads"_a)
      .def("judged_texts", judged_texts, "texts"_a);
}

const Submodule pipeline("pipeline", bind);

}  // namespace
}  // namespace whowrote
