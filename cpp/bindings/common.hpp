// What every binding file needs: texts, arrays, threads, and a way into the module.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "support/errors.hpp"
#include "support/workers.hpp"
#include "text/removed.hpp"
#include "text/text.hpp"

namespace whowrote {

namespace py = pybind11;
using namespace py::literals;

// `const Submodule ngram("ngram", bind);` at file scope makes whowrote._core.ngram.
struct Submodule {
  Submodule(const char* name, void (*bind)(py::module_&));
};

// Checked, normalised strings, kept alive so that they can be read without the GIL.
struct TextBatch {
  py::list strings;
  std::vector<Text> texts;
};

template <class T>
using Array = py::array_t<T, py::array::c_style>;

template <class T>
std::span<const T> view(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::size_t checked_width(const Array<T>& table) {
  require(table.ndim() == 2 && table.shape(1) > 0, "a table needs rows and columns");
  return table.shape(1);
}

// Checks that `starts` cuts so many rows into runs.
inline std::span<const std::int64_t> checked_starts(const Array<std::int64_t>& starts,
                                                    std::size_t rows) {
  const auto bounds = view(starts);
  require(!bounds.empty() && bounds.front() == 0 && std::ranges::is_sorted(bounds) &&
              static_cast<std::size_t>(bounds.back()) == rows,
          "the queries do not cover the rows");
  return bounds;
}

inline Queries as_queries(const TextBatch& batch, const Array<std::int64_t>& starts) {
  return {batch.texts, checked_starts(starts, batch.texts.size())};
}

// Borrows a model's array, perhaps memory-mapped: keep `arrays` alive with py::keep_alive.
template <class T>
std::span<const T> borrow(const py::dict& arrays, const char* name) {
  if (!arrays.contains(name) || !py::isinstance<Array<T>>(arrays[name])) {
    throw InputError(std::string("the model's array '") + name + "' is missing or malformed");
  }
  return view(py::reinterpret_borrow<Array<T>>(arrays[name]));
}

// Hands a vector to NumPy without copying it.
template <class T, class Allocator>
Array<T> to_array(std::vector<T, Allocator>&& values) {
  using Owned = std::vector<T, Allocator>;
  auto* owned = new Owned(std::move(values));
  const py::capsule owner(owned, [](void* pointer) { delete static_cast<Owned*>(pointer); });
  return Array<T>(static_cast<py::ssize_t>(owned->size()), owned->data(), owner);
}

// Rows of equal length, as a table.
template <class T, std::size_t Width>
Array<T> to_array(std::vector<std::array<T, Width>>&& rows) {
  return Array<T>({rows.size(), Width}, reinterpret_cast<const T*>(rows.data()));
}

// Unlike pybind11's own conversion, accepts lone surrogates.
inline py::str to_string(std::u32string_view text) {
  PyObject* string = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(), std::ssize(text));
  if (!string) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(string);
}

inline Text borrow_text(PyObject* string) {
  return {PyUnicode_DATA(string), static_cast<std::uint32_t>(PyUnicode_GET_LENGTH(string)),
          static_cast<std::uint32_t>(PyUnicode_KIND(string))};
}

// The edited "texts", and what was "removed" from each.
inline py::dict to_python(const TextBatch& batch, Edits&& edits) {
  TextBatch edited{py::reinterpret_steal<py::list>(PySequence_List(batch.strings.ptr())),
                   batch.texts};
  for (std::size_t i = 0; i < batch.texts.size(); ++i) {
    if (!edits.removed[i]) continue;
    const py::str string = to_string(edits.texts[i]);
    edited.strings[i] = string;
    edited.texts[i] = borrow_text(string.ptr());
  }
  return py::dict("texts"_a = std::move(edited), "removed"_a = to_array(std::move(edits.removed)));
}

// Runs work(const Workers&) without the GIL, answering Ctrl-C.
template <class Work>
auto in_parallel(std::size_t threads, Work&& work) {
  const Workers workers{threads, [] {
                          const py::gil_scoped_acquire gil;
                          if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                        }};
  const py::gil_scoped_release released;
  return work(workers);
}

}  // namespace whowrote
