#include <pybind11/stl.h>

#include <tuple>

#include "bindings/common.hpp"
#include "text/folding.hpp"
#include "text/probe.hpp"
#include "text/tokens.hpp"

namespace whowrote {
namespace {

[[noreturn]] void reject(std::size_t index, const std::string& problem) {
  throw InputError("texts[" + std::to_string(index) + "] " + problem);
}

// Python sorts a run of marks in quadratic time, so one that no language has is taken in parts.
py::object normalised(PyObject* string, const py::object& normalize, const py::str& form) {
  constexpr py::ssize_t kLongestRun = 256;
  const py::ssize_t size = PyUnicode_GET_LENGTH(string);
  if (size <= kLongestRun) return normalize(form, py::handle(string));
  py::list parts;
  for (py::ssize_t begin = 0, at = 0, run = 0; at < size;) {
    run = has(PyUnicode_READ_CHAR(string, at++), kMark) ? run + 1 : 0;
    if (at < size && run < kLongestRun) continue;
    parts.append(
        normalize(form, py::reinterpret_steal<py::str>(PyUnicode_Substring(string, begin, at))));
    begin = at;
    run = 0;
  }
  return py::str("").attr("join")(parts);
}

TextBatch make_batch(const py::list& strings) {
  TextBatch batch{py::reinterpret_steal<py::list>(PySequence_List(strings.ptr())), {}};
  const py::object normalize = py::module_::import("unicodedata").attr("normalize");
  const py::str nfc("NFC");
  const std::size_t count = batch.strings.size();
  batch.texts.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* string = PyList_GET_ITEM(batch.strings.ptr(), i);
    if (!PyUnicode_Check(string)) {
      reject(i, "is " + std::string(py::repr(string)).substr(0, 40) +
                    ", not text; drop or fill missing values");
    }
    if (static_cast<std::size_t>(PyUnicode_GET_LENGTH(string)) > kMaxTextLength) {
      reject(i, "is longer than the limit of " + std::to_string(kMaxTextLength) +
                    " characters; split it");
    }
    // Latin-1 is always in NFC.
    if (PyUnicode_KIND(string) != PyUnicode_1BYTE_KIND) {
      batch.strings[i] = normalised(string, normalize, nfc);
      string = PyList_GET_ITEM(batch.strings.ptr(), i);
    }
    batch.texts.push_back(borrow_text(string));
  }
  return batch;
}

TextBatch take(const TextBatch& batch, const Array<std::int64_t>& rows) {
  TextBatch taken;
  for (const std::int64_t row : view(rows)) {
    taken.texts.push_back(batch.texts.at(row));
    taken.strings.append(batch.strings[row]);
  }
  return taken;
}

template <class Measure>
auto measure_each(const TextBatch& batch, Measure measure) {
  Decoder decode;
  std::vector<decltype(measure(U""))> values;
  for (const Text& text : batch.texts) values.push_back(measure(decode(text)));
  return values;
}

template <class T>
Array<T> probe_each(const TextBatch& batch, T TextProbe::* figure) {
  std::vector<T> values;
  TextProbe probe;
  for (const Text& text : batch.texts) {
    probe.read(text);
    values.push_back(probe.*figure);
  }
  return to_array(std::move(values));
}

auto tokens(std::u32string_view text) {
  std::vector<std::tuple<std::uint32_t, std::uint32_t, int>> found;
  for_each_token(text, [&](Token token) {
    found.emplace_back(token.begin, token.end, static_cast<int>(token.kind));
  });
  return found;
}

auto folded_words(std::u32string_view text) {
  std::vector<Word> words;
  fold_words(text, words);
  std::vector<WordHash> hashes;
  for (const Word& word : words) hashes.push_back(word.hash);
  return hashes;
}

py::list as_read(const TextBatch& batch) {
  Decoder decode;
  py::list strings;
  for (const Text& text : batch.texts) strings.append(to_string(decode(text)));
  return strings;
}

void bind(py::module_& module) {
  module.attr("MAX_LENGTH") = kMaxTextLength;
  py::class_<TextBatch>(module, "Texts")
      .def(py::init(&make_batch), "strings"_a)
      .def("__len__", [](const TextBatch& batch) { return batch.texts.size(); })
      .def("take", take, "rows"_a)
      .def("as_read", as_read)
      .def("strings", [](const TextBatch& batch) { return batch.strings.attr("copy")(); })
      .def("tokens", [](const TextBatch& batch) { return measure_each(batch, tokens); })
      .def("folded_words", [](const TextBatch& batch) { return measure_each(batch, folded_words); })
      .def("fingerprints",
           [](const TextBatch& batch) { return probe_each(batch, &TextProbe::fingerprint); })
      .def("visible_lengths",
           [](const TextBatch& batch) { return probe_each(batch, &TextProbe::length); })
      .def("lengths", [](const TextBatch& batch) {
        return to_array(measure_each(
            batch, [](std::u32string_view text) { return std::int64_t(text.size()); }));
      });
}

const Submodule text("text", bind);

}  // namespace
}  // namespace whowrote
