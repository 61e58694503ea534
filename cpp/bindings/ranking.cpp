// Bare scores, and the best of them.
#include "bindings/common.hpp"
#include "evidence/pipeline.hpp"
#include "evidence/score_rows.hpp"
#include "evidence/top_authors.hpp"

namespace whowrote {
namespace {

Array<float> score(const Scorer& scorer, const TextBatch& batch, const Array<std::int64_t>& starts,
                   std::size_t threads) {
  const Queries queries = as_queries(batch, starts);
  Array<float> scores({queries.size(), scorer.authors()});
  float* out = scores.mutable_data();
  in_parallel(threads, [&](const Workers& workers) { score_all(scorer, queries, out, workers); });
  return scores;
}

Array<std::int32_t> top_columns(const Array<float>& scores, std::size_t top) {
  const std::size_t width = checked_width(scores);
  ScoreRows rows(view(scores), width);
  Array<std::int32_t> best({rows.size(), top});
  TopAuthors authors(width);
  for (std::size_t i = 0; i < rows.size(); ++i)
    authors.select(rows[i], {best.mutable_data(i), top});
  return best;
}

void bind(py::module_& module) {
  module.def("score", score, "scorer"_a, "texts"_a, "starts"_a, "threads"_a);
  module.def("top_columns", top_columns, "scores"_a, "top"_a);
}

const Submodule ranking("ranking", bind);

}  // namespace
}  // namespace whowrote
