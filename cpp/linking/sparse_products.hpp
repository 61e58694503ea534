// Products of accounts' vectors: all of them, the promising ones, or those that are asked for.
#pragma once

#include "linking/sparse_rows.hpp"
#include "support/workers.hpp"

namespace whowrote {

// out += left times right, where out is dense. SciPy's product is sparse, which costs several times
// as much when nearly every cell is filled.
void add_product(const SparseRows& left, const SparseRows& right, float* out,
                 const Workers& workers);

// For each entry (row, column) of `pairs`, adds to `out` the product of those two rows of
// `vectors`.
void add_pair_products(const SparseRows& vectors, const SparseRows& pairs, float* out,
                       const Workers& workers);

// The same for dense vectors, `width` wide, whose columns count with these signs.
void add_pair_products(const float* vectors, std::span<const float> signs, const SparseRows& pairs,
                       float* out, const Workers& workers);

}  // namespace whowrote
