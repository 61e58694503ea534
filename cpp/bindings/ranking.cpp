#include <pybind11/stl.h>

#include <optional>

#include "bindings/common.hpp"
#include "models/scorer.hpp"
#include "ranking/summary.hpp"

namespace whowrote {
namespace {

// Enough queries for a thread to be worth starting, and few enough to share the work evenly.
std::size_t grain(const TextBatch& batch, std::size_t queries) {
  constexpr std::size_t kCharactersPerTurn = 8192;
  std::size_t characters = 1;
  for (const Text& text : batch.texts) characters += text.size;
  return std::clamp<std::size_t>(queries * kCharactersPerTurn / characters, 1, 128);
}

Array<float> score(const Scorer& scorer, const TextBatch& batch, const Array<std::int64_t>& starts,
                   std::size_t threads) {
  const Queries queries(batch, starts);
  const std::size_t authors = scorer.authors();
  Array<float> scores({queries.size(), authors});
  float* out = scores.mutable_data();
  in_parallel(threads, [&](const Workers& workers) {
    workers.for_each(queries.size(), grain(batch, queries.size()), [&] {
      return [&, session = scorer.session()](std::size_t i) {
        session->score(queries[i], out + i * authors);
      };
    });
  });
  return scores;
}

struct Request {
  std::size_t top, focus;
  std::optional<Array<float>> scales;  // Queries x QueryScale; none leaves the scores unweighed.
  float shortlist_probability;
};

// make_source() gives each thread a function that writes one query's scores.
template <class MakeSource>
py::tuple summarise_all(std::size_t count, std::size_t authors, const Request& request,
                        std::size_t threads, std::size_t grain, MakeSource make_source) {
  const std::size_t top = request.top;
  require(request.focus < authors && top <= authors, "no such author");
  require(!request.scales || view(*request.scales).size_bytes() == count * sizeof(QueryScale),
          "each query needs a scale");
  Array<std::int32_t> indices({count, top});
  Array<float> scores({count, top}), probabilities({count, top}), focused(count);
  Array<float> summaries({count, sizeof(Summary) / sizeof(float)});
  const auto* scales =
      request.scales ? reinterpret_cast<const QueryScale*>(request.scales->data()) : nullptr;
  std::int32_t* indices_out = indices.mutable_data();
  float *scores_out = scores.mutable_data(), *probabilities_out = probabilities.mutable_data();
  float* focused_out = focused.mutable_data();
  auto* summaries_out = reinterpret_cast<Summary*>(summaries.mutable_data());
  in_parallel(threads, [&](const Workers& workers) {
    workers.for_each(count, grain, [&] {
      return [&, source = make_source(),
              summariser = Summariser(authors, top)](std::size_t i) mutable {
        source(i, summariser.scores());
        focused_out[i] = summariser.scores()[request.focus];
        summariser.select(indices_out + i * top, scores_out + i * top);
        if (!scales) return;
        summaries_out[i] = summariser.weigh(scales[i], request.shortlist_probability,
                                            indices_out + i * top, probabilities_out + i * top);
      };
    });
  });
  return py::make_tuple(indices, scores, probabilities, focused, summaries);
}

py::tuple rank(const Scorer& scorer, const TextBatch& batch, const Array<std::int64_t>& starts,
               const Request& request, std::size_t threads) {
  const Queries queries(batch, starts);
  const auto make_source = [&] {
    return [&, session = scorer.session()](std::size_t i, float* scores) {
      const Texts upcoming = queries[std::min(i + 1, queries.size() - 1)];
      if (!upcoming.empty()) __builtin_prefetch(upcoming[0].units);
      session->score(queries[i], scores);
    };
  };
  return summarise_all(queries.size(), scorer.authors(), request, threads,
                       grain(batch, queries.size()), make_source);
}

py::tuple summarise(const Array<float>& scores, const Request& request) {
  const std::size_t authors = scores.shape(1);
  const float* rows = scores.data();
  return summarise_all(scores.shape(0), authors, request, 1, 128, [&] {
    return [&](std::size_t i, float* out) { std::copy_n(rows + i * authors, authors, out); };
  });
}

void bind(py::module_& module) {
  py::class_<Request>(module, "Request")
      .def(py::init<std::size_t, std::size_t, std::optional<Array<float>>, float>());
  module.def("score", score);
  module.def("rank", rank);
  module.def("summarise", summarise);
}

const Submodule ranking("ranking", bind);

}  // namespace
}  // namespace whowrote
