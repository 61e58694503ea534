#pragma once

#include "evidence/passages.hpp"
#include "evidence/profiles.hpp"
#include "evidence/screen.hpp"
#include "evidence/witness.hpp"
#include "evidence/wording.hpp"

namespace whowrote {

// What the guards learn from each author's known texts, with no boilerplate left in them.
struct GuardTables {
  GuardTables(const Queries& authors, std::size_t peers, const Workers& workers) {
    const std::function<void()> jobs[] = {
        [&] {
          Wording wording(authors, peers, workers);
          witness = build_witness(wording.authors(), peers, workers);
          vocabulary = std::move(wording.vocabulary);
        },
        [&] { pairs = index_pairs(authors.texts, workers); },
        [&] { profiles = count_profiles(authors, peers, workers); },
        [&] { screen = build_screen(authors.texts, workers); }};
    workers.for_each(std::size(jobs), 1, [&] { return [&](std::size_t job) { jobs[job](); }; });
  }

  ScreenTablesOf<LargeVector> screen;
  OwnedPostings pairs;
  WitnessTablesOf<LargeVector> witness;
  VocabularyOf<LargeVector> vocabulary;
  Profiles profiles;
};

}  // namespace whowrote
