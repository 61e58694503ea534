#include <pybind11/stl.h>

#include "bindings/common.hpp"
#include "watching/ledger.hpp"

namespace whowrote {
namespace {

py::str python_string(const Text& text) {
  PyObject* string = PyUnicode_FromKindAndData(text.unit_bytes, text.units, text.size);
  if (!string) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(string);
}

// Not bytes, which sqlite3 is slower to take.
py::bytearray python_bytes(PackedView words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

FeedBatch make_batch(const TextBatch& texts, const py::list& accounts, const py::list& ids) {
  FeedBatch batch;
  for (std::size_t row = 0; row < texts.texts.size(); ++row) {
    const py::object id = ids[row];
    const py::str account(py::object{accounts[row]}),
        id_text = id.is_none() ? py::str() : py::str(id);
    Comment comment{texts.texts[row], {}, PyLong_CheckExact(id.ptr()) != 0};
    if (py::len(id_text) > 0) comment.id = borrow_text(id_text.ptr());
    batch.add(borrow_text(account.ptr()), comment);
  }
  return batch;
}

py::dict add(Ledger& ledger, const FeedBatch& batch, std::int64_t question) {
  Ledger::Intake intake = ledger.add(batch, question);
  return py::dict("looks"_a = to_array(std::move(intake.looks)), "replayed"_a = intake.replayed);
}

py::dict seen_by(const Ledger& ledger, const Array<std::int64_t>& rows) {
  TextBatch seen;
  std::vector<std::int64_t> starts{0};
  for (const std::int64_t row : view(rows)) {
    for (PackedView rest = ledger.latest_at(row); !rest.empty();) {
      const py::str string = python_string(Comment::unpack(rest).text);
      seen.strings.append(string);
      seen.texts.push_back(borrow_text(string.ptr()));
    }
    starts.push_back(std::ssize(seen.texts));
  }
  return py::dict("texts"_a = std::move(seen), "starts"_a = to_array(std::move(starts)));
}

py::dict latest_at(const Ledger& ledger, std::size_t row, FeedKey account) {
  py::list texts, ids;
  for (PackedView rest = ledger.latest_at(row, account); !rest.empty();) {
    const Comment comment = Comment::unpack(rest);
    const py::object id = comment.id ? py::object(python_string(*comment.id)) : py::none();
    texts.append(python_string(comment.text));
    ids.append(comment.id_is_number ? py::object(py::int_(id)) : id);
  }
  return py::dict("texts"_a = texts, "ids"_a = ids);
}

void bind(py::module_& module) {
  using Look = Ledger::Look;
  PYBIND11_NUMPY_DTYPE(Look, row, comments, characters);
  module.def(
      "key_of", [](const py::str& account) { return feed_key(borrow_text(account.ptr())); },
      "account"_a);
  py::class_<FeedBatch>(module, "Batch")
      .def(py::init(&make_batch), "texts"_a, "accounts"_a, "ids"_a)
      .def_static(
          "restore", [](std::string_view saved) { return FeedBatch{from_bytes(saved)}; }, "saved"_a)
      .def("saved", [](const FeedBatch& batch) { return python_bytes(batch.words); });
  py::class_<Ledger>(module, "Ledger")
      .def(py::init([](double growth, std::size_t window, std::size_t most_texts) {
             return Ledger({growth, window, most_texts});
           }),
           "growth"_a, "window"_a, "most_texts"_a)
      .def("holds", &Ledger::holds, "account"_a)
      .def("absent", &Ledger::absent, "batch"_a)
      .def(
          "restore",
          [](Ledger& ledger, FeedKey account, std::string_view saved) {
            ledger.restore(account, from_bytes(saved));
          },
          "account"_a, "saved"_a)
      .def("add", add, "batch"_a, "question"_a)
      .def("seen_by", seen_by, "rows"_a)
      .def("latest_at", latest_at, "row"_a, "account"_a)
      .def("changed", &Ledger::changed)
      .def(
          "saved",
          [](const Ledger& ledger, FeedKey account) { return python_bytes(ledger.saved(account)); },
          "account"_a)
      .def_property_readonly("accounts", &Ledger::accounts)
      .def_property_readonly("new_accounts", &Ledger::new_accounts)
      .def_property_readonly("saved_bytes", &Ledger::saved_bytes);
}

const Submodule watching("watching", bind);

}  // namespace
}  // namespace whowrote
