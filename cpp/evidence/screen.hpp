// What can be told of a text before it is scored: its size, whether it is in a language that the
// known texts use, and whether it is a copy of one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/large_vector.hpp"
#include "support/workers.hpp"
#include "text/text.hpp"

namespace whowrote {

// Reads texts into hashes.
class TextProbe {
 public:
  static constexpr std::uint32_t kEnoughWords = 2;

  void read(const Text& text);

  std::uint32_t length = 0;  // Characters besides white space.
  // Runs between spaces that hold a letter, or pairs of letters of an unspaced script, counted as
  // far as kEnoughWords. A repeat of the one before does not count.
  std::uint32_t words = 0;
  // Equal for texts that differ only in case, punctuation or spacing.
  std::uint64_t fingerprint = 0;
  // For each letter, a hash of it and the three characters before it in its word.
  std::span<const std::uint32_t> spellings;
  // Hashes of a sample of the passages of 32 letters, chosen by content, then of the whole text.
  // Case, punctuation and spacing do not matter. Empty for a text too short to call a copy.
  std::span<const std::uint64_t> passages;

 private:
  void hash_passages(std::span<const std::uint32_t> content);

  Decoder decode_;
  std::vector<std::uint32_t> codes_, hashes_, kept_;
  std::vector<std::uint64_t> passages_;
};

// From how many of a text's `passages` (the last is the whole) are found elsewhere.
inline bool is_copy(bool whole_found, std::size_t found, std::size_t passages) {
  return whole_found || (found >= 2 && 2 * found >= passages - 1);
}

template <template <class> class Storage>
struct ScreenTablesOf {
  Storage<std::uint64_t> spellings;  // A bit for each that two known texts share.
  Storage<std::uint32_t> passages;   // An open-addressed set.
  float familiarity;  // The share of a known text's spellings that two others have, on average.
};

using ScreenTables = ScreenTablesOf<Borrowed>;

ScreenTablesOf<LargeVector> build_screen(Texts known, const Workers& workers);

struct Screening {
  std::int32_t length, words, spellings, familiar_spellings, is_copy;
};

void screen(const ScreenTables& tables, Texts texts, Screening* results, const Workers& workers);

}  // namespace whowrote
