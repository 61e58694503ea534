#pragma once

#include <span>

#include "features/stylometry.hpp"
#include "kernels/dispatch.hpp"

namespace whowrote {

// A matrix stored as tiles x rows x kTileWidth, so that a tile's sums stay in registers.
inline constexpr std::size_t kTileWidth = 128;

// Each row of `out` is a sparse vector times the matrix, plus the matrix's last row. All the
// vectors use a tile while it is in the cache.
template <std::size_t Bytes>
void project(std::span<const float> matrix, std::size_t rows,
             std::span<const std::vector<FeatureValue>> vectors, float* out) {
  using Floats = Vector<float, Bytes>;
  constexpr std::size_t kLanes = Bytes / sizeof(float), kParts = 8;
  const std::size_t columns = matrix.size() / rows;
  for (std::size_t column = 0; column < columns; column += kParts * kLanes) {
    const float* tile = &matrix[column / kTileWidth * rows * kTileWidth + column % kTileWidth];
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      Floats sums[kParts];
#pragma GCC unroll 8
      for (std::size_t part = 0; part < kParts; ++part) {
        sums[part] = load<Floats>(tile + (rows - 1) * kTileWidth + part * kLanes);
      }
      for (const auto [row, value] : vectors[i]) {
#pragma GCC unroll 8
        for (std::size_t part = 0; part < kParts; ++part) {
          sums[part] += load<Floats>(tile + row * kTileWidth + part * kLanes) * value;
        }
      }
#pragma GCC unroll 8
      for (std::size_t part = 0; part < kParts; ++part) {
        store(out + i * columns + column + part * kLanes, sums[part]);
      }
    }
  }
}

}  // namespace whowrote
