#include "style/encoder.hpp"

#include <cmath>

namespace whowrote::style {
namespace {

constexpr int kZero = 128;

}  // namespace

Encoder::Encoder(const Vocabulary& vocabulary, std::span<const std::int8_t> rows)
    : vocabulary_(vocabulary), rows_(rows.size()) {
  require(rows.size() == vocabulary.size() * kWidth,
          "the style vector's rows have the wrong shape");
  for (std::size_t block = 0; block < rows.size(); block += 64) {
    std::uint8_t woven[64];
    for (std::size_t i = 0; i < 32; ++i) {
      woven[2 * i] = rows[block + i] + kZero;
      woven[2 * i + 1] = rows[block + 32 + i] + kZero;
    }
    std::ranges::copy(woven, rows_.data() + block);
  }
}

void Encoder::embed(const Queries& bodies, float* vectors, const Workers& workers) const {
  workers.for_each(bodies.size(), 64, [&] {
    return [&, bag = Bag(vocabulary_)](std::size_t body) mutable {
      const auto rows = bag.fill(bodies[body]);
      vectorised([&](auto isa) {
        // A row enters a bag at most 32 times, so the totals fit, and their squares add exactly.
        std::int32_t totals[kWidth] = {};
        add_rows<isa.bytes>(rows_.data(), kWidth, rows, 1, kZero, totals);
        std::uint64_t squares = 0;
        for (const std::int64_t total : totals) squares += total * total;
        const auto scale = static_cast<float>(squares ? 1 / std::sqrt(squares) : 0);
        for (std::size_t i = 0; i < kWidth; ++i) vectors[body * kWidth + i] = totals[i] * scale;
      });
    };
  });
}

}  // namespace whowrote::style
