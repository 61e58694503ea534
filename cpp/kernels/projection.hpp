#pragma once

#include <span>

#include "features/stylometry.hpp"
#include "kernels/dispatch.hpp"

namespace whowrote {

// A matrix stored as tiles x rows x kTileWidth, so that a tile's sums stay in registers.
inline constexpr std::size_t kTileWidth = 128;

// out = a sparse vector times the matrix, plus the matrix's last row.
template <std::size_t Bytes>
void project(std::span<const float> matrix, std::size_t rows, std::span<const FeatureValue> vector,
             float* out) {
  using Floats = Vector<float, Bytes>;
  constexpr std::size_t kLanes = Bytes / sizeof(float), kParts = 8;
  for (std::size_t column = 0; column * rows < matrix.size(); column += kParts * kLanes) {
    const float* tile = &matrix[column / kTileWidth * rows * kTileWidth + column % kTileWidth];
    Floats sums[kParts];
#pragma GCC unroll 8
    for (std::size_t part = 0; part < kParts; ++part) {
      sums[part] = load<Floats>(tile + (rows - 1) * kTileWidth + part * kLanes);
    }
    for (const auto [row, value] : vector) {
#pragma GCC unroll 8
      for (std::size_t part = 0; part < kParts; ++part) {
        sums[part] += load<Floats>(tile + row * kTileWidth + part * kLanes) * value;
      }
    }
#pragma GCC unroll 8
    for (std::size_t part = 0; part < kParts; ++part)
      store(out + column + part * kLanes, sums[part]);
  }
}

}  // namespace whowrote
