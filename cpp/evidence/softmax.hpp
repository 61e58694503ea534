// The one softmax: an author's odds are exp(sharpness * score), with the best author's as 1.
#pragma once

#include <bit>
#include <cmath>

#include "evidence/score_table.hpp"
#include "kernels/exp.hpp"
#include "kernels/lanes.hpp"
#include "kernels/reduce.hpp"

namespace whowrote {

struct Moments {
  float mean, deviation;
};

// One thread's softmax over rows of a ScoreTable.
class Softmax {
 public:
  explicit Softmax(std::size_t authors) : authors_(authors), odds_(padded(authors)) {}

  // Of the scores themselves. It overwrites the odds.
  Moments moments(std::span<const float> row) {
    return vectorised([&](auto) {
      const float mean = sum_of(row) / authors_, *__restrict scores = row.data();
      float* __restrict squares = odds_.data();
      for (std::size_t a = 0, end = odds_.size(); a < end; ++a) {
        squares[a] = (scores[a] - mean) * (scores[a] - mean);
      }
      return Moments{mean, std::sqrt(sum_of(odds()) / authors_)};
    });
  }

  // Sets the odds, and returns the sum of all but those of `first`, the best author.
  float weigh(std::span<const float> row, std::size_t first, float sharpness) {
    return vectorised([&](auto) {
      const float best = row[first], *__restrict scores = row.data();
      float* __restrict out = odds_.data();
      for (std::size_t a = 0, end = odds_.size(); a < end; ++a) {
        out[a] = exp_negative((scores[a] - best) * sharpness);
      }
      out[first] = 0;
      const float others = sum_of(odds());
      out[first] = 1;
      return others;
    });
  }

  std::span<const float> odds() const { return {odds_.data(), authors_}; }

  std::size_t count_at_least(float floor) const {
    return vectorised([&](auto isa) {
      std::size_t count = 0;
      for (std::size_t a = 0; a < odds_.size(); a += kScoreLanes) {
        count += std::popcount(at_least_bits(isa, &odds_[a], floor));
      }
      return std::min(count, authors_);
    });
  }

 private:
  std::size_t authors_;
  LargeVector<float> odds_;
};

}  // namespace whowrote
