// Sums of byte rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/dispatch.hpp"

namespace whowrote {

// So many entries past the end of the chosen rows must be readable: they are prefetched.
inline constexpr std::size_t kRowsAhead = 96;

// Adds `sign` times the chosen rows, less `zero` from each byte, to totals. In each block of 64
// bytes, the even ones go to the first 32 totals and the odd ones to the rest.
//
// Two bytes are added as one 16-bit lane, and the odd byte again on its own; the even byte's sum
// is the difference. That is three instructions for 64 authors.
template <std::size_t Bytes, std::size_t Blocks>
void add_row_tile(const std::uint8_t* rows, std::size_t width,
                  std::span<const std::uint32_t> chosen, int sign, int zero, std::int32_t* totals) {
  using Pairs = Vector<std::uint16_t, Bytes>;
  constexpr std::size_t kParts = Blocks * 64 / Bytes, kRowsBeforeOverflow = 256;
  for (std::size_t first = 0; first < chosen.size(); first += kRowsBeforeOverflow) {
    const auto batch = chosen.subspan(first, std::min(kRowsBeforeOverflow, chosen.size() - first));
    Pairs both[kParts] = {}, odd[kParts] = {};
    for (const std::uint32_t& row : batch) {
#pragma GCC unroll 4
      for (std::size_t block = 0; block < Blocks; ++block) {
        __builtin_prefetch(rows + (&row)[kRowsAhead] * width + block * 64);
      }
#pragma GCC unroll 16
      for (std::size_t part = 0; part < kParts; ++part) {
        const auto pairs = load<Pairs>(rows + row * width + part * Bytes);
        both[part] += pairs;
        odd[part] += pairs >> 8;
      }
    }
    std::uint16_t sums[Blocks * 64];
#pragma GCC unroll 16
    for (std::size_t part = 0; part < kParts; ++part) {
      std::uint16_t* to = sums + part * Bytes / 64 * 64 + part * Bytes % 64 / 2;
      store(to, Pairs(both[part] - (odd[part] << 8)));
      store(to + 32, odd[part]);
    }
    const int zeros = zero * static_cast<int>(batch.size());
    for (std::size_t i = 0; i < Blocks * 64; ++i) totals[i] += sign * (sums[i] - zeros);
  }
}

// Calls visit<Blocks>(column) for tiles that cover a row, and whose sums fit in registers.
template <std::size_t Bytes, class Visit>
void for_each_tile(std::size_t width, Visit&& visit) {
  constexpr std::size_t kWidest = Bytes / 16;
  std::size_t column = 0;
  const auto tiles = [&]<std::size_t Blocks> {
    for (; column + Blocks * 64 <= width; column += Blocks * 64)
      visit.template operator()<Blocks>(column);
  };
  tiles.template operator()<kWidest>();
  if constexpr (kWidest > 2) tiles.template operator()<2>();
  if constexpr (kWidest > 1) tiles.template operator()<1>();
}

// As add_row_tile, for whole rows.
template <std::size_t Bytes>
void add_rows(const std::uint8_t* rows, std::size_t width, std::span<const std::uint32_t> chosen,
              int sign, int zero, std::int32_t* totals) {
  for_each_tile<Bytes>(width, [&]<std::size_t Blocks>(std::size_t column) {
    add_row_tile<Bytes, Blocks>(rows + column, width, chosen, sign, zero, totals + column);
  });
}

}  // namespace whowrote
