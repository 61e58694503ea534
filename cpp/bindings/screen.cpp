#include "evidence/screen.hpp"

#include "bindings/common.hpp"

namespace whowrote {
namespace {

py::tuple build(const TextBatch& batch) {
  auto tables =
      in_parallel(1, [&](const Workers& workers) { return build_screen(batch.texts, workers); });
  return py::make_tuple(to_array(std::move(tables.spellings)), to_array(std::move(tables.passages)),
                        tables.familiarity);
}

Array<std::int32_t> examine(const Array<std::uint64_t>& spellings,
                            const Array<std::uint32_t>& passages, const TextBatch& batch,
                            std::size_t threads) {
  Array<std::int32_t> results({batch.texts.size(), sizeof(Screening) / sizeof(std::int32_t)});
  auto* rows = reinterpret_cast<Screening*>(results.mutable_data());
  const ScreenTables tables{view(spellings), view(passages), 0};
  in_parallel(threads, [&](const Workers& workers) { screen(tables, batch.texts, rows, workers); });
  return results;
}

// Each text's fingerprint, and its characters besides white space.
py::tuple probe_all(const TextBatch& batch) {
  std::vector<std::uint64_t> fingerprints;
  std::vector<std::int64_t> lengths;
  TextProbe probe;
  for (const Text& text : batch.texts) {
    probe.read(text);
    fingerprints.push_back(probe.fingerprint);
    lengths.push_back(probe.length);
  }
  return py::make_tuple(to_array(std::move(fingerprints)), to_array(std::move(lengths)));
}

void bind(py::module_& module) {
  module.attr("ENOUGH_WORDS") = TextProbe::kEnoughWords;
  module.def("build", build);
  module.def("probe", probe_all);
  module.def("examine", examine);
}

const Submodule screening("screen", bind);

}  // namespace
}  // namespace whowrote
