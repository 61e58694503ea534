// Results with names and shapes.
#pragma once

#include "bindings/common.hpp"

namespace whowrote {

using namespace py::literals;

// Adds a named tuple to a module, for a function to return: `type("field"_a = value, ...)`.
// The module keeps it alive.
inline py::handle define_record(py::module_& module, const char* name, const char* fields) {
  const py::object type =
      py::module_::import("collections")
          .attr("namedtuple")(name, fields, "module"_a = module.attr("__name__"));
  module.attr(name) = type;
  return type;
}

template <class T, class Allocator>
py::array to_table(std::vector<T, Allocator>&& values, std::size_t width) {
  const std::size_t rows = width ? values.size() / width : 0;
  return to_array(std::move(values)).reshape({rows, width});
}

}  // namespace whowrote
