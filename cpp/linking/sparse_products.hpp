#pragma once

#include <cstdint>
#include <span>

#include "support/errors.hpp"
#include "support/workers.hpp"

namespace whowrote {

struct SparseRows {
  std::span<const std::int64_t> starts;
  std::span<const std::int32_t> columns;
  std::span<const float> values;

  std::size_t size() const { return starts.size() - 1; }
};

// out += left times right, where out is dense and `width` wide. SciPy's product is sparse, which
// costs several times as much when nearly every cell is filled.
inline void add_product(const SparseRows& left, const SparseRows& right, float* out,
                        std::size_t width, const Workers& workers) {
  workers.for_each(left.size(), 4, [&] {
    return [&](std::size_t row) {
      float* sums = out + row * width;
      for (auto i = left.starts[row]; i < left.starts[row + 1]; ++i) {
        const std::size_t inner = left.columns[i];
        const std::size_t upcoming = left.columns[std::min(i + 4, left.starts[row + 1] - 1)];
        require(std::max(inner, upcoming) < right.size(), "the matrices do not fit together");
        __builtin_prefetch(right.columns.data() + right.starts[upcoming]);
        __builtin_prefetch(right.values.data() + right.starts[upcoming]);
        const float value = left.values[i];
        for (auto j = right.starts[inner], end = right.starts[inner + 1]; j < end; ++j) {
          const std::size_t column = right.columns[j];
          if (column < width) sums[column] += value * right.values[j];
        }
      }
    };
  });
}

}  // namespace whowrote
