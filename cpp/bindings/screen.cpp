#include "evidence/screen.hpp"

#include "bindings/common.hpp"

namespace whowrote {
namespace {

py::dict build(const TextBatch& batch) {
  auto tables =
      in_parallel(1, [&](const Workers& workers) { return build_screen(batch.texts, workers); });
  const py::dict arrays("spellings"_a = to_array(std::move(tables.spellings)),
                        "passages"_a = to_array(std::move(tables.passages)));
  return py::dict("arrays"_a = arrays, "familiarity"_a = tables.familiarity);
}

void bind(py::module_& module) { module.def("build", build, "known"_a); }

const Submodule screening("screen", bind);

}  // namespace
}  // namespace whowrote
