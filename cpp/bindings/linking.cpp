#include "bindings/training.hpp"
#include "linking/account_vectors.hpp"
#include "linking/copies.hpp"
#include "linking/sparse_products.hpp"

namespace whowrote {
namespace {

py::dict vectors(const TextBatch& batch, const Array<std::int32_t>& accounts, std::size_t count,
                 std::size_t threads) {
  check_authors(batch, accounts, count);
  py::dict arrays;
  std::vector<Symbol> common_tokens;
  AccountVectors found = in_parallel(threads, [&](const Workers& workers) {
    const NgramIndex index(batch.texts, view(accounts), false, 0, workers);
    common_tokens = index.common_tokens;
    return account_vectors(index, view(accounts), count);
  });
  arrays["common_tokens"] = to_array(std::move(common_tokens));
  arrays["keys"] = to_array(std::move(found.keys));
  arrays["starts"] = to_array(std::move(found.starts));
  arrays["accounts"] = to_array(std::move(found.accounts));
  arrays["values"] = to_array(std::move(found.values));
  return arrays;
}

Array<std::int32_t> copies(const TextBatch& batch, const Array<std::int32_t>& accounts) {
  check_codes(batch, accounts, batch.texts.size());
  return to_array(
      in_parallel(1, [&](const Workers&) { return find_copies(batch.texts, view(accounts)); }));
}

// A SciPy CSR matrix's arrays.
struct Csr {
  explicit Csr(const py::object& matrix)
      : starts(matrix.attr("indptr")),
        columns(matrix.attr("indices")),
        values(matrix.attr("data")) {
    require(columns.size() == values.size(), "the matrix is malformed");
    checked_starts(starts, values.size());
  }
  SparseRows rows() const { return {view(starts), view(columns), view(values)}; }

  Array<std::int64_t> starts;
  Array<std::int32_t> columns;
  Array<float> values;
};

void add(const Csr& left, const Csr& right, Array<float> out, std::size_t threads) {
  require(out.ndim() == 2 && out.shape(0) + 1 == left.starts.size(),
          "the matrices do not fit together");
  float* sums = out.mutable_data();
  const std::size_t width = out.shape(1);
  in_parallel(threads, [&](const Workers& workers) {
    add_product(left.rows(), right.rows(), sums, width, workers);
  });
}

void bind(py::module_& module) {
  py::class_<Csr>(module, "Csr").def(py::init<const py::object&>());
  module.def("vectors", vectors);
  module.def("copies", copies);
  module.def("add_product", add, py::arg(), py::arg(), py::arg().noconvert(), py::arg());
}

const Submodule linking("linking", bind);

}  // namespace
}  // namespace whowrote
