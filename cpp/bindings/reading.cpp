#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include "bindings/common.hpp"
#include "reading/delimited.hpp"
#include "reading/line_ends.hpp"

namespace whowrote {
namespace {

// SplitRows, with its cells as columns of strings.
struct DecodedRows : SplitRows {
  std::vector<py::list> columns;
  std::vector<std::size_t> undecoded;  // Rows with a cell that is not UTF-8, which is left empty.
};

PyObject* decode(std::string_view bytes) {
  return PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), nullptr);
}

DecodedRows split(const py::bytes& data, std::size_t offset, std::size_t line,
                  const TableLayout& layout, bool trust_first) {
  DecodedRows rows{split_rows(std::string_view(data), offset, line, layout, trust_first), {}, {}};
  const std::size_t count = rows.lines.size(), width = layout.places.size();
  for (std::size_t place = 0; place < width; ++place) {
    const py::list& column = rows.columns.emplace_back(count);
    for (std::size_t row = 0; row < count; ++row) {
      const Cell& cell = rows.cells[row * width + place];
      PyObject* text = cell.has_doubled_quotes ? decode(undoubled(cell.bytes)) : decode(cell.bytes);
      if (!text) {
        if (!PyErr_ExceptionMatches(PyExc_UnicodeDecodeError)) throw py::error_already_set();
        PyErr_Clear();
        rows.undecoded.push_back(row);
        text = py::str().release().ptr();
      }
      PyList_SET_ITEM(column.ptr(), static_cast<py::ssize_t>(row), text);
    }
  }
  rows.cells = {};
  return rows;
}

void bind(py::module_& module) {
  py::native_enum<Stop>(module, "Stop", "enum.Enum")
      .value("END", Stop::kEnd)
      .value("OPEN_QUOTE", Stop::kOpenQuote)
      .value("BAD_QUOTE", Stop::kBadQuote)
      .value("JOINED_ROWS", Stop::kJoinedRows)
      .finalize();
  py::native_enum<Quoting>(module, "Quoting", "enum.Enum")
      .value("NONE", Quoting::kNone)
      .value("DOUBTED", Quoting::kDoubted)
      .value("TRUSTED", Quoting::kTrusted)
      .finalize();
  py::class_<TableLayout>(module, "TableLayout")
      .def(py::init<char, bool, Quoting, std::string, std::size_t, std::vector<std::size_t>>(),
           "separator"_a, "skips_spaces"_a, "quoting"_a, "header"_a, "width"_a, "places"_a);
  py::class_<DecodedRows>(module, "Rows")
      .def("__len__", [](const DecodedRows& rows) { return rows.lines.size(); })
      .def_readonly("columns", &DecodedRows::columns)
      .def_readonly("lines", &DecodedRows::lines)
      .def_readonly("misfits", &DecodedRows::misfits)
      .def_readonly("undecoded", &DecodedRows::undecoded)
      .def_readonly("stop", &DecodedRows::stop)
      .def_readonly("offset", &DecodedRows::offset)
      .def_readonly("line", &DecodedRows::line)
      .def_readonly("doubted_end", &DecodedRows::doubted_end);
  module.def("split_rows", split, "data"_a, "offset"_a, "line"_a, "layout"_a, "trust_first"_a);
  module.def(
      "with_line_feeds",
      [](const py::bytes& data, bool keep_lone) {
        return py::bytes(with_line_feeds(std::string_view(data), keep_lone));
      },
      "data"_a, "keep_lone"_a);
  module.def(
      "count_lines", [](const py::bytes& data) { return count_lines(std::string_view(data)); },
      "data"_a);
}

const Submodule reading("reading", bind);

}  // namespace
}  // namespace whowrote
