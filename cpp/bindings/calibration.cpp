// A scale's terms, for Python to fit, and its figures for whole tables of scores.
#include <pybind11/stl.h>

#include "bindings/common.hpp"
#include "evidence/score_rows.hpp"

namespace whowrote {
namespace {

using Lengths = Array<std::int64_t>;

// An array of figure(i), for each i below `count`.
template <class Figure>
auto each(std::size_t count, Figure figure) {
  std::vector<decltype(figure(0))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = figure(i);
  return to_array(std::move(values));
}

ScoreRows rows_of(const Array<float>& scores, std::size_t count) {
  ScoreRows rows(view(scores), checked_width(scores));
  require(rows.size() == count, "each row of scores needs one value");
  return rows;
}

// Calls figure(summary, score) for each score, of which each query has a row.
template <class Figure>
auto each_score(const Array<Summary>& queries, const Array<float>& scores, Figure figure) {
  const std::size_t width = checked_width(scores);
  require(scores.shape(0) == queries.size(), "each query needs a row of scores");
  return each(scores.size(),
              [&](std::size_t i) { return figure(queries.data()[i / width], scores.data()[i]); });
}

void bind_terms(py::module_& module) {
  module.attr("SHARPNESS_TERMS") = kSharpnessTerms;
  module.attr("PRESENCE_TERMS") = kPresenceTerms;
  module.attr("RATIO_TERMS") = kRatioTerms;
  module.def(
      "sharpness_terms",
      [](const Array<float>& amounts) {
        return each(amounts.size(),
                    [&](std::size_t i) { return sharpness_terms(amounts.data()[i]); });
      },
      "amounts"_a);
  module.def(
      "presence_terms",
      [](const Array<Summary>& queries) {
        return each(queries.size(),
                    [&](std::size_t i) { return presence_terms(queries.data()[i]); });
      },
      "summaries"_a);
  module.def(
      "ratio_terms",
      [](const Array<Summary>& queries, const Array<float>& scores) {
        return each_score(queries, scores, ratio_terms);
      },
      "summaries"_a, "scores"_a);
}

void bind_softmax(py::module_& module) {
  module.def(
      "expectations",
      [](const Array<float>& scores, const Array<float>& sharpness) {
        ScoreRows rows = rows_of(scores, sharpness.size());
        return each(rows.size(),
                    [&](std::size_t i) { return rows.expectation(i, sharpness.data()[i]); });
      },
      "scores"_a, "sharpness"_a);
  module.def(
      "probabilities",
      [](const Array<float>& scores, const Array<float>& sharpness) {
        ScoreRows rows = rows_of(scores, sharpness.size());
        Array<double> table({scores.shape(0), scores.shape(1)});
        for (std::size_t i = 0; i < rows.size(); ++i) {
          rows.probabilities(i, sharpness.data()[i], table.mutable_data(i));
        }
        return table;
      },
      "scores"_a, "sharpness"_a);
}

void bind(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Summary, amount, best, mean, sharpness, others, authors);
  PYBIND11_NUMPY_DTYPE(ScoreRows::Expectation, log_total, mean, variance);
  using Pair = std::array<float, 2>;
  py::class_<Scale>(module, "Scale")
      .def(py::init<Pair, SharpnessTerms, float, float, PresenceTerms, float, RatioTerms, Pair>(),
           "span"_a, "sharpness"_a, "spread_floor"_a, "spread_power"_a, "presence"_a,
           "presence_limit"_a, "ratio"_a, "ratio_bounds"_a)
      .def(
          "amounts",
          [](const Scale& scale, const Lengths& lengths) {
            return each(lengths.size(),
                        [&](std::size_t i) { return scale.amount(lengths.data()[i]); });
          },
          "lengths"_a)
      .def(
          "summarise",
          [](const Scale& scale, const Array<float>& scores, const Lengths& lengths) {
            ScoreRows rows = rows_of(scores, lengths.size());
            return each(rows.size(),
                        [&](std::size_t i) { return rows.summarise(i, scale, lengths.data()[i]); });
          },
          "scores"_a, "lengths"_a)
      .def(
          "strengths",
          [](const Scale& scale, const Array<Summary>& queries) {
            return each(queries.size(), [&](std::size_t i) {
              const Summary& query = queries.data()[i];
              return match_strength(query.others, scale.presence_odds(query));
            });
          },
          "summaries"_a)
      .def(
          "log10_ratios",
          [](const Scale& scale, const Array<Summary>& queries, const Array<float>& scores) {
            return each_score(queries, scores, std::bind_front(&Scale::log10_ratio, &scale))
                .reshape({scores.shape(0), scores.shape(1)});
          },
          "summaries"_a, "scores"_a);
  bind_terms(module);
  bind_softmax(module);
}

const Submodule calibration("calibration", bind);

}  // namespace
}  // namespace whowrote
