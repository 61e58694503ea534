// What tells a language, a genre or a site: each author's use of the commonest words and marks.
// whowrote/evidence/isolation.py finds from these who is unlike the rest.
#pragma once

#include <vector>

#include "support/workers.hpp"
#include "text/text.hpp"

namespace whowrote {

struct Profiles {
  // Authors x the words, or marks, that most authors use, and then a column for all the rest.
  std::vector<float> words, marks;
  // For each author, how much more than the average author their `peers` likest use their words.
  std::vector<float> kinships;
};

inline constexpr std::size_t kProfileWords = 60, kProfileMarks = 30;

Profiles count_profiles(const Queries& authors, std::size_t peers, const Workers& workers);

}  // namespace whowrote
