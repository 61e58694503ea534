#pragma once

#include <cstdint>
#include <span>

namespace whowrote {

// A matrix in compressed rows. Every column is below `width`.
struct SparseRows {
  std::span<const std::int64_t> starts;
  std::span<const std::int32_t> columns;
  std::span<const float> values;
  std::size_t width;

  std::size_t size() const { return starts.size() - 1; }
  std::span<const std::int32_t> columns_of(std::size_t row) const {
    return columns.subspan(starts[row], starts[row + 1] - starts[row]);
  }
  void prefetch(std::size_t row) const {
    __builtin_prefetch(columns.data() + starts[row]);
    __builtin_prefetch(values.data() + starts[row]);
  }
};

}  // namespace whowrote
