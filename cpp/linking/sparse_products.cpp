#include "linking/sparse_products.hpp"

#include <numeric>

#include "kernels/dispatch.hpp"
#include "support/large_vector.hpp"

namespace whowrote {
namespace {

// The sum of term(i) below `count`, added in lanes, so alike on every instruction set.
template <std::size_t kLanes, class Term>
float sum_in_lanes(std::size_t count, Term&& term) {
  float sums[kLanes] = {};
  std::size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += term(at + lane);
  }
  for (; at < count; ++at) sums[0] += term(at);
  return std::accumulate(sums, sums + kLanes, 0.0f);
}

}  // namespace

void add_product(const SparseRows& left, const SparseRows& right, float* out,
                 const Workers& workers) {
  workers.for_each(left.size(), 4, [&] {
    return [&](std::size_t row) {
      float* sums = out + row * right.width;
      for (auto i = left.starts[row]; i < left.starts[row + 1]; ++i) {
        right.prefetch(left.columns[std::min(i + 4, left.starts[row + 1] - 1)]);
        const std::size_t inner = left.columns[i];
        const float value = left.values[i];
        for (auto j = right.starts[inner], end = right.starts[inner + 1]; j < end; ++j) {
          sums[right.columns[j]] += value * right.values[j];
        }
      }
    };
  });
}

void add_pair_products(const SparseRows& vectors, const SparseRows& pairs, float* out,
                       const Workers& workers) {
  workers.for_each(pairs.size(), 16, [&] {
    return [&, own = LargeVector<float>(vectors.width)](std::size_t row) mutable {
      if (pairs.columns_of(row).empty()) return;
      for (auto i = vectors.starts[row]; i < vectors.starts[row + 1]; ++i) {
        own[vectors.columns[i]] = vectors.values[i];
      }
      for (auto pair = pairs.starts[row]; pair < pairs.starts[row + 1]; ++pair) {
        vectors.prefetch(pairs.columns[std::min(pair + 1, pairs.starts[row + 1] - 1)]);
        const auto columns = vectors.columns_of(pairs.columns[pair]);
        const float* values = vectors.values.data() + vectors.starts[pairs.columns[pair]];
        out[pair] += sum_in_lanes<4>(columns.size(),
                                     [&](std::size_t i) { return values[i] * own[columns[i]]; });
      }
      for (const std::int32_t column : vectors.columns_of(row)) own[column] = 0;
    };
  });
}

void add_pair_products(const float* vectors, std::span<const float> signs, const SparseRows& pairs,
                       float* out, const Workers& workers) {
  const std::size_t width = signs.size();
  workers.for_each(pairs.size(), 16, [&] {
    return [&, own = LargeVector<float>(width)](std::size_t row) mutable {
      vectorised([&](auto) {
        for (std::size_t i = 0; i < width; ++i) own[i] = signs[i] * vectors[row * width + i];
        for (auto pair = pairs.starts[row]; pair < pairs.starts[row + 1]; ++pair) {
          const float* other = vectors + pairs.columns[pair] * width;
          out[pair] += sum_in_lanes<16>(width, [&](std::size_t i) { return own[i] * other[i]; });
        }
      });
    };
  });
}

}  // namespace whowrote
