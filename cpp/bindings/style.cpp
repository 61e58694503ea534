#include "bindings/common.hpp"
#include "style/bare_words.hpp"
#include "style/batches.hpp"
#include "style/census.hpp"
#include "style/encoder.hpp"
#include "style/shared_edges.hpp"

namespace whowrote::style {
namespace {

py::tuple bags(const Vocabulary& vocabulary, const TextBatch& batch,
               const Array<std::int64_t>& starts) {
  Bags found(vocabulary, as_queries(batch, starts));
  return py::make_tuple(to_array(std::move(found.rows)), to_array(std::move(found.starts)));
}

py::tuple census(const Vocabulary& vocabulary, const TextBatch& batch,
                 const Array<std::int64_t>& starts) {
  std::vector<std::uint32_t> keys, holders;
  const Census found(as_queries(batch, starts), vocabulary.common);
  for (const Census::Entry& entry : found.entries)
    keys.push_back(entry.key), holders.push_back(entry.holders);
  return py::make_tuple(to_array(std::move(keys)), to_array(std::move(holders)));
}

Array<std::uint32_t> overlaps(const Vocabulary& vocabulary, const TextBatch& batch,
                              const Array<std::int64_t>& starts, const Array<std::uint8_t>& bands) {
  const Overlaps found(Census(as_queries(batch, starts), vocabulary.common), view(bands));
  return Array<std::uint32_t>({kLevelCount, Overlaps::kBands, Overlaps::kSets, Census::kParts + 1},
                              &found.counts[0][0][0][0]);
}

py::list bare_texts(const TextBatch& batch) {
  py::list strings;
  Decoder decode;
  for (const Text& text : batch.texts) strings.append(to_string(bare_words(decode(text))));
  return strings;
}

py::dict without_shared_edges(const TextBatch& batch, const TextBatch& others) {
  return to_python(batch, SharedEdges(others.texts).cut(batch.texts));
}

Array<float> embed(const Encoder& encoder, const TextBatch& batch,
                   const Array<std::int64_t>& starts, std::size_t threads) {
  const Queries bodies = as_queries(batch, starts);
  Array<float> vectors({bodies.size(), kWidth});
  float* out = vectors.mutable_data();
  in_parallel(threads, [&](const Workers& workers) { encoder.embed(bodies, out, workers); });
  return vectors;
}

void bind(py::module_& module) {
  module.attr("WIDTH") = kWidth;
  module.attr("BAND_BITS") = Overlaps::kBandBits;
  module.attr("SLOT_BITS") = Vocabulary::kSlotBits;
  module.def(
      "token_symbols", [](const TextBatch& words) { return to_array(token_symbols(words.texts)); },
      "words"_a);
  module.def("bare_words", bare_texts, "texts"_a);
  module.def("without_shared_edges", without_shared_edges, "texts"_a, "others"_a);
  py::class_<Vocabulary>(module, "Vocabulary")
      .def(py::init([](const Array<Key>& keys, const Array<Symbol>& common_tokens) {
             return new Vocabulary(view(keys), view(common_tokens));
           }),
           "keys"_a, "common_tokens"_a)
      .def("bags", bags, "texts"_a, "starts"_a)
      .def("census", census, "texts"_a, "starts"_a)
      .def("overlaps", overlaps, "texts"_a, "starts"_a, "bands"_a);
  py::class_<Encoder>(module, "Encoder")
      .def(py::init([](const Vocabulary& vocabulary, const Array<std::int8_t>& rows) {
             return new Encoder(vocabulary, view(rows));
           }),
           py::keep_alive<1, 2>(), "vocabulary"_a, "rows"_a)
      .def("embed", embed, "texts"_a, "starts"_a, "threads"_a);
}

const Submodule styles("style", bind);

}  // namespace
}  // namespace whowrote::style
