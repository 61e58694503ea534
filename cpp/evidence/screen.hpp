// What can be told of a text before it is scored: its size, whether it is in a language that the
// known texts use, and whether it is a copy of one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "evidence/query.hpp"
#include "support/large_vector.hpp"
#include "support/pulse.hpp"
#include "text/probe.hpp"

namespace whowrote {

template <template <class> class Storage>
struct ScreenTablesOf {
  Storage<std::uint64_t> spellings;  // A bit for each that two known texts share.
  Storage<std::uint32_t> passages;   // An open-addressed set.
  float familiarity;  // The share of a known text's spellings that two others have, on average.
};

using ScreenTables = ScreenTablesOf<Borrowed>;

ScreenTablesOf<LargeVector> build_screen(Texts known, const Workers& workers);

// One thread's screen.
class Screener {
 public:
  // How much of a text is found among the known ones.
  enum class Copying { kNone, kSome, kMost, kWhole };

  Screener(const ScreenTables& tables, Pulse& pulse);

  // Sets each query's length and status, and leaves out the copies that are pooled with other text.
  void screen(std::span<Query> queries, Copying least_copy);

 private:
  struct Screening {
    std::size_t length, words, spellings, familiar_spellings, first_passage, passages;
  };

  Copying copying(const Screening& text) const;

  const ScreenTables& tables_;
  Pulse& pulse_;
  TextProbe probe_;
  std::vector<Screening> screenings_;
  std::vector<std::uint64_t> passages_;
};

}  // namespace whowrote
