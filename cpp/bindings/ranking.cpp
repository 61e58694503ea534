#include <pybind11/stl.h>

#include <optional>

#include "bindings/common.hpp"
#include "evidence/summary.hpp"
#include "models/scorer.hpp"

namespace whowrote {
namespace {

// Queries go to a session a few at a time: enough to hide memory's latency, and few enough to
// share the work evenly and to keep their scores in the cache.
struct Turns {
  Turns(std::size_t queries, std::size_t authors, std::size_t texts) : queries(queries) {
    size = std::clamp<std::size_t>(std::min(8192 / authors, 32 * queries / (texts + 1) + 1), 1, 32);
  }

  std::size_t count() const { return (queries + size - 1) / size; }
  std::size_t first(std::size_t turn) const { return turn * size; }
  std::size_t end(std::size_t turn) const { return std::min(queries, (turn + 1) * size); }

  std::size_t queries, size;
};

// One thread's function from (first query, end, table, stride) to their scores.
auto make_source(const Scorer& scorer, const Queries& queries) {
  return [&queries, session = scorer.session(), turn = std::vector<Texts>()](
             std::size_t first, std::size_t end, float* table, std::size_t stride) mutable {
    turn.clear();
    for (std::size_t i = first; i < end; ++i) {
      turn.push_back(queries[i]);
      if (!turn.back().empty()) prefetch(turn.back().front());
    }
    session->score(turn, table, stride);
  };
}

Array<float> score(const Scorer& scorer, const TextBatch& batch, const Array<std::int64_t>& starts,
                   std::size_t threads) {
  const Queries queries(batch, starts);
  const std::size_t authors = scorer.authors();
  const Turns turns(queries.size(), authors, batch.texts.size());
  Array<float> scores({queries.size(), authors});
  float* out = scores.mutable_data();
  in_parallel(threads, [&](const Workers& workers) {
    workers.for_each(turns.count(), 1, [&] {
      return [&, source = make_source(scorer, queries)](std::size_t turn) mutable {
        source(turns.first(turn), turns.end(turn), out + turns.first(turn) * authors, authors);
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

template <class MakeSource>
py::tuple summarise_all(const Turns& turns, std::size_t authors, const Request& request,
                        std::size_t threads, MakeSource make_source) {
  const std::size_t count = turns.queries, top = request.top;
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
    workers.for_each(turns.count(), 1, [&] {
      return [&, source = make_source(),
              summariser = Summariser(authors, top, turns.size)](std::size_t turn) mutable {
        source(turns.first(turn), turns.end(turn), summariser.table(), summariser.stride());
        for (std::size_t row = 0, i = turns.first(turn); i < turns.end(turn); ++row, ++i) {
          focused_out[i] = summariser.table()[row * summariser.stride() + request.focus];
          summariser.select(row, indices_out + i * top, scores_out + i * top);
          if (!scales) continue;
          summaries_out[i] = summariser.weigh(scales[i], request.shortlist_probability,
                                              indices_out + i * top, probabilities_out + i * top);
        }
      };
    });
  });
  return py::make_tuple(indices, scores, probabilities, focused, summaries);
}

py::tuple rank(const Scorer& scorer, const TextBatch& batch, const Array<std::int64_t>& starts,
               const Request& request, std::size_t threads) {
  const Queries queries(batch, starts);
  return summarise_all(Turns(queries.size(), scorer.authors(), batch.texts.size()),
                       scorer.authors(), request, threads,
                       [&] { return make_source(scorer, queries); });
}

py::tuple summarise(const Array<float>& scores, const Request& request) {
  const std::size_t count = scores.shape(0), authors = scores.shape(1);
  require(authors > 0, "there are no authors");
  const float* rows = scores.data();
  return summarise_all(Turns(count, authors, count), authors, request, 1, [&] {
    return [&](std::size_t first, std::size_t end, float* table, std::size_t stride) {
      for (; first < end; ++first, table += stride)
        std::copy_n(rows + first * authors, authors, table);
    };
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
