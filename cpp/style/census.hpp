// The distinct n-grams of some bodies of text, and how much they are used.
#pragma once

#include "style/ngrams.hpp"
#include "support/errors.hpp"
#include "support/key_counter.hpp"

namespace whowrote::style {

class Census {
 public:
  static constexpr std::size_t kParts = 4;

  Census(const Queries& bodies, const CommonTokens& common) {
    NgramReader reader;
    KeyCounter counter;
    for (std::uint32_t body = 0; body < bodies.size(); ++body) {
      for (const Text& text : bodies[body]) {
        reader.read(text, common, [&](std::size_t level, std::span<const Key> block) {
          for (const Key key : block) counter.prefetch(std::uint64_t{key} << 32);
          for (const Key key : block) {
            const auto seen = counter.add(std::uint64_t{key} << 32, body);
            if (seen.first_ever) entries.push_back({key, static_cast<std::uint32_t>(level)});
            entries[seen.id].holders += seen.first_in_document;
            if (body < kParts) ++entries[seen.id].uses[body];
          }
        });
      }
    }
  }

  struct Entry {
    Key key;
    std::uint32_t level;
    std::uint32_t holders = 0;                 // How many bodies hold it.
    std::array<std::uint32_t, kParts> uses{};  // In each of the first bodies.
  };
  std::vector<Entry> entries;
};

// How kParts bodies overlap. For each level, band of commonness, and set of bodies (a bit each):
// the uses in each body of the n-grams that just those bodies hold, and then their number.
struct Overlaps {
  static constexpr std::size_t kBands = 3, kSets = 1 << Census::kParts;
  static constexpr unsigned kBandBits = 22;  // An n-gram's band is found by so many top bits.

  // `bands` has four to a byte, the first in the lowest bits.
  Overlaps(const Census& census, std::span<const std::uint8_t> bands) {
    require(bands.size() == (1u << kBandBits) / 4, "the style vector's bands have the wrong shape");
    for (const Census::Entry& entry : census.entries) {
      const Key place = entry.key >> (32 - kBandBits);
      const auto band = std::min<std::size_t>(bands[place / 4] >> place % 4 * 2 & 3, kBands - 1);
      std::size_t set = 0;
      for (std::size_t i = 0; i < Census::kParts; ++i) set |= (entry.uses[i] != 0) << i;
      auto& cell = counts[entry.level][band][set];
      for (std::size_t i = 0; i < Census::kParts; ++i) cell[i] += entry.uses[i];
      ++cell[Census::kParts];
    }
  }

  std::uint32_t counts[kLevelCount][kBands][kSets][Census::kParts + 1] = {};
};

}  // namespace whowrote::style
