#include <pybind11/stl.h>

#include "bindings/common.hpp"
#include "output/row_format.hpp"
#include "support/uninitialised.hpp"

namespace whowrote {
namespace {

// Strings as UTF-8, kept alive so that they can be read without the GIL.
struct Strings {
  explicit Strings(const py::list& strings) : owner(strings) {
    views.reserve(owner.size());
    for (const py::handle string : owner) {
      py::ssize_t size;
      const char* data = PyUnicode_AsUTF8AndSize(string.ptr(), &size);
      if (!data) throw py::error_already_set();
      views.emplace_back(data, size);
    }
  }

  py::tuple owner;
  std::vector<std::string_view> views;
};

using FieldSpec = std::tuple<std::string, std::optional<py::array>, const Strings*, int>;

// Calls write(bytes) with rows first to last, a cache-sized run at a time.
void write_rows(const std::vector<FieldSpec>& specs, std::string ending, std::string missing,
                std::size_t first, std::size_t last, const py::function& write) {
  std::vector<Field> fields;
  for (const auto& [before, values, strings, decimals] : specs) {
    Field field{.before = before, .kind = Field::kText, .decimals = decimals};
    if (strings) field.strings = &strings->views;
    if (values) {
      const bool is_float = values->dtype().equal(py::dtype::of<float>());
      require(values->ndim() == 1 && static_cast<std::size_t>(values->size()) >= last &&
                  (is_float || values->dtype().equal(py::dtype::of<std::int32_t>())),
              "a column must be float32 or int32, and have every row");
      field.kind = is_float ? Field::kNumber : strings ? Field::kChoice : Field::kInteger;
      field.data = static_cast<const char*>(values->data());
      field.stride = values->strides(0);
    }
    require(values || strings, "a column has no values");
    fields.push_back(std::move(field));
  }
  const RowFormat format(std::move(fields), std::move(ending), std::move(missing));
  const std::size_t rows_per_write = 1 + 200'000 / (specs.size() + 1);
  for (; first < last; first += rows_per_write) {
    const std::size_t end = std::min(last, first + rows_per_write);
    std::unique_ptr<char[]> buffer;
    py::ssize_t size;
    {
      const py::gil_scoped_release released;
      buffer = uninitialised<char>(format.capacity(first, end));
      size = format.write(first, end, buffer.get()) - buffer.get();
    }
    const py::memoryview bytes = py::memoryview::from_memory(buffer.get(), size, true);
    write(bytes);
    bytes.attr("release")();
  }
}

void bind(py::module_& module) {
  py::class_<Strings>(module, "Strings").def(py::init<const py::list&>(), py::arg("strings"));
  module.def("write_rows", write_rows, py::arg("fields"), py::arg("ending"), py::arg("missing"),
             py::arg("first"), py::arg("last"), py::arg("write"));
}

const Submodule output("output", bind);

}  // namespace
}  // namespace whowrote
