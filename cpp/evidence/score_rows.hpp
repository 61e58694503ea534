// A scale applied to scores that are already made: for fitting it, and for whole tables of
// probabilities or ratios.
#pragma once

#include "evidence/scale.hpp"

namespace whowrote {

class ScoreRows {
 public:
  ScoreRows(std::span<const float> scores, std::size_t authors)
      : scores_(scores), authors_(authors), table_(1, authors), softmax_(authors) {}

  std::size_t size() const { return scores_.size() / authors_; }

  // A padded copy, which lasts until the next call.
  std::span<const float> operator[](std::size_t i) {
    std::ranges::copy(scores_.subspan(i * authors_, authors_), table_[0].begin());
    return table_[0];
  }

  Summary summarise(std::size_t i, const Scale& scale, std::size_t length) {
    const auto row = (*this)[i];
    return scale.summarise(row, first_of(row), length, softmax_);
  }

  // Each author's probability, given that one of them is the writer.
  void probabilities(std::size_t i, float sharpness, double* out) {
    const auto row = (*this)[i];
    softmax_.weigh(row, first_of(row), sharpness);
    double total = 0;
    for (const float odds : softmax_.odds()) total += odds;
    for (const float odds : softmax_.odds()) *out++ = odds / total;
  }

  // What the softmax's loss and its derivatives need, for scores less the row's best.
  struct Expectation {
    float log_total, mean, variance;
  };

  Expectation expectation(std::size_t i, float sharpness) {
    const auto row = (*this)[i];
    const std::size_t first = first_of(row);
    const float total = 1 + softmax_.weigh(row, first, sharpness);
    float sum = 0, squares = 0;
    for (std::size_t a = 0; a < authors_; ++a) {
      const float behind = row[a] - row[first], weighted = softmax_.odds()[a] * behind;
      sum += weighted;
      squares += weighted * behind;
    }
    const float mean = sum / total;
    return {std::log(total), mean, std::max(squares / total - mean * mean, 0.0f)};
  }

 private:
  static std::size_t first_of(std::span<const float> row) {
    return std::ranges::max_element(row) - row.begin();
  }

  std::span<const float> scores_;
  std::size_t authors_;
  ScoreTable table_;
  Softmax softmax_;
};

}  // namespace whowrote
