#include "bindings/preparation.hpp"

#include <pybind11/stl.h>

namespace whowrote {

const Entities& html_entities() {
  PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<Entities> stored;
  return stored
      .call_once_and_store_result([] {
        Entities entities{{U"apos", '\''}};
        const py::dict codes = py::module_::import("html.entities").attr("name2codepoint");
        for (const auto& [name, code] : codes) {
          entities[name.cast<std::u32string>()] = code.cast<std::uint32_t>();
        }
        return entities;
      })
      .get_stored();
}

namespace {

py::dict prepare(const TextBatch& batch, bool keep_quotes, bool only_quotes, std::size_t threads) {
  const Preparation settings{&html_entities(), keep_quotes, only_quotes};
  Edits edits = in_parallel(
      threads, [&](const Workers& workers) { return prepare_all(batch.texts, settings, workers); });
  return to_python(batch, std::move(edits));
}

void bind(py::module_& module) {
  module.def("prepare", prepare, "texts"_a, "keep_quotes"_a, "only_quotes"_a, "threads"_a);
}

const Submodule preparation("preparation", bind);

}  // namespace
}  // namespace whowrote
