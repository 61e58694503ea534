// From a query's scores to its best authors and the sums that calibration needs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/large_vector.hpp"

namespace whowrote {

// An author's odds are exp(sharpness * score), where sharpness is base_sharpness times
// (the standard deviation of the query's scores + spread_floor) ^ spread_power.
struct QueryScale {
  float base_sharpness, spread_floor, spread_power;
  float shortlist_gap;  // In log odds below first place.
};

struct Summary {
  float mean, sharpness;
  float others;  // The summed odds of all but first place, whose odds are 1.
  float shortlist;
};

// One thread's summariser.
class Summariser {
 public:
  Summariser(std::size_t authors, std::size_t top, std::size_t rows);

  // Where the scores of some queries go.
  float* table() { return table_.data(); }
  std::size_t stride() const { return odds_.size(); }

  // Writes a row's `top` best authors and their scores. Ties go to the earlier author.
  void select(std::size_t row, std::int32_t* authors, float* scores);

  // After select. Writes the best authors' probabilities, given that the writer is an author.
  // An author with `shortlist_probability` is on the shortlist whatever the gap.
  Summary weigh(const QueryScale& scale, float shortlist_probability, const std::int32_t* authors,
                float* probabilities);

 private:
  std::size_t authors_, top_;
  LargeVector<float> odds_, table_;  // Padded to whole vectors.
  std::span<const float> scores_;    // The selected row.
  std::vector<float> candidate_scores_;
  std::vector<std::int32_t> candidates_;
};

}  // namespace whowrote
