#include <map>

#include "bindings/common.hpp"
#include "kernels/dispatch.hpp"
#include "models/scorer.hpp"

namespace whowrote {
namespace {

auto& submodules() {
  static std::map<std::string, void (*)(py::module_&)> binders;
  return binders;
}

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    py::set_error(py::module_::import("whowrote.data.errors").attr("WhowroteError"), error.what());
  }
}

}  // namespace

Submodule::Submodule(const char* name, void (*bind)(py::module_&)) { submodules()[name] = bind; }

}  // namespace whowrote

PYBIND11_MODULE(_core, core) {
  using namespace whowrote;
  py::register_local_exception_translator(translate);
  core.def("instruction_set", instruction_set_name);
  py::class_<Scorer>(core, "Scorer").def_property_readonly("authors", &Scorer::authors);
  for (const auto& [name, bind] : submodules()) {
    py::module_ submodule = core.def_submodule(name.c_str());
    bind(submodule);
  }
}
