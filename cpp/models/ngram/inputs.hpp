// The weighting network's inputs, in the order of its rows in weighting.txt. evidence.cpp shifts
// and scales each to lie near the range from -1 to 1. "Frequency" counts pieces that hold an
// n-gram, and most figures are logarithms.
#pragma once

#include <array>
#include <bit>
#include <cstddef>

namespace whowrote {

// Of the known texts as a whole.
struct CorpusInputs {
  float pieces_per_author;
  float ngrams_per_piece;
  float threads_per_piece;
  float authors;
  float topic_blind;
};

// Of one n-gram.
struct FeatureInputs {
  float frequency;
  float users_per_use;
  float share_of_authors;
  // Pairs of uses in different quarters of one author's history, against chance.
  float recurrence, smoothed_recurrence;
  float share_of_pieces;
  float threads_per_use;
  float is_dense;
  // How much of its parts' frequency it has, and its commonest extensions have of its own.
  float share_of_suffix, share_of_prefix;
  float left_extension, right_extension;
  // Its Makeup.
  float gaps, capitals, marks, common_tokens;
  CorpusInputs corpus;
};

// Of one author's use of one n-gram. "Expected" is the count at everyone's rate.
struct UseInputs {
  float count;
  float count_over_prior;
  float expected;
  float surplus, smoothed_surplus;  // The count against the expected.
  float quarters;                   // Of the author's history, that hold it.
  float brevity;                    // Of the pieces that hold it.
  float author_size;                // Against the mean author's.
  float is_used;
  float threads_per_use;
  float difficulty;  // How hard the SVM found the pieces that hold it.
  float recency;
  float odds_ratio;  // This author's rate against all the others'.
  float author_share;
};

template <class Inputs>
inline constexpr std::size_t kInputCount = sizeof(Inputs) / sizeof(float);

template <class Inputs>
std::array<float, kInputCount<Inputs>> in_order(const Inputs& inputs) {
  return std::bit_cast<std::array<float, kInputCount<Inputs>>>(inputs);
}

}  // namespace whowrote
