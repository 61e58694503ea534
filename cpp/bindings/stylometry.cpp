#include <pybind11/stl.h>

#include <unordered_map>

#include "bindings/common.hpp"
#include "features/samples.hpp"

namespace whowrote {
namespace {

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
    workers.for_each(batch.texts.size(), 256, [&] {
      return [&, decode = Decoder(), counter = FeatureCounter(features)](std::size_t i) mutable {
        float* row = values + i * features.size();
        std::fill_n(row, features.size(), 0.0f);
        for (const auto [column, value] : counter(decode(batch.texts[i]))) row[column] = value;
      };
    });
  });
  return table;
}

// Each run of texts cut into samples: the samples, and where each run's start.
py::tuple sample(const FeatureSet& features, const TextBatch& batch,
                 const Array<std::int64_t>& runs, std::size_t length, std::size_t threads) {
  const Queries queries = as_queries(batch, runs);
  std::vector<std::vector<std::vector<FeatureValue>>> found(queries.size());
  in_parallel(threads, [&](const Workers& workers) {
    workers.for_each(queries.size(), 1, [&] {
      return [&, sampler = Sampler(features)](std::size_t run) mutable {
        sampler.for_each_sample(queries[run], length, [&](std::span<FeatureValue> sample) {
          found[run].emplace_back(sample.begin(), sample.end());
        });
      };
    });
  });
  std::vector<std::int64_t> starts{0};
  std::size_t rows = 0;
  for (const auto& samples : found) starts.push_back(rows += samples.size());
  LargeVector<float> values(rows * features.size());
  float* row = values.data();
  for (const auto& samples : found) {
    for (const auto& sample : samples) {
      for (const auto [column, value] : sample) row[column] = value;
      row += features.size();
    }
  }
  return py::make_tuple(to_array(std::move(values)).reshape({rows, features.size()}),
                        to_array(std::move(starts)));
}

// For each case-folded word, the number of texts that hold it.
std::unordered_map<std::u32string, std::int64_t> word_counts(const TextBatch& batch) {
  const py::gil_scoped_release released;
  KeyCounter counter;
  std::vector<std::pair<std::u32string, std::int64_t>> words;
  Decoder decode;
  for (std::uint32_t number = 0; number < batch.texts.size(); ++number) {
    const std::u32string_view text = decode(batch.texts[number]);
    for_each_token(text, [&](Token token) {
      if (token.kind != TokenKind::kWord) return;
      const auto word = text.substr(token.begin, token.end - token.begin);
      const Symbol symbol = token_symbol(word);
      const auto seen = counter.add(ngram_key(kWordView, &symbol, 1), number);
      if (seen.first_ever) {
        std::u32string& folded = words.emplace_back(word, 0).first;
        std::ranges::transform(folded, folded.begin(), fold_case);
      }
      words[seen.id].second += seen.first_in_document;
    });
  }
  std::erase_if(words, [](const auto& word) { return word.second < 2; });
  return {words.begin(), words.end()};
}

void bind(py::module_& module) {
  module.def("word_counts", word_counts);
  py::class_<FeatureSet, std::shared_ptr<FeatureSet>>(module, "FeatureSet")
      .def(py::init(&make_set))
      .def("count", count)
      .def("sample", sample);
}

const Submodule stylometry("stylometry", bind);

}  // namespace
}  // namespace whowrote
