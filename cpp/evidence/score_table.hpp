#pragma once

#include <limits>
#include <span>

#include "support/large_vector.hpp"

namespace whowrote {

inline constexpr std::size_t kScoreLanes = 16;
inline constexpr float kLowest = -std::numeric_limits<float>::infinity();

inline std::size_t padded(std::size_t authors) {
  return (authors + kScoreLanes - 1) / kScoreLanes * kScoreLanes;
}

// Rows of one score an author, each padded to whole vectors with kLowest.
class ScoreTable {
 public:
  ScoreTable(std::size_t rows, std::size_t authors)
      : authors_(authors), scores_(rows * stride(), kLowest) {}

  std::size_t stride() const { return padded(authors_); }
  std::span<float> operator[](std::size_t row) { return {&scores_[row * stride()], authors_}; }

 private:
  std::size_t authors_;
  LargeVector<float> scores_;
};

}  // namespace whowrote
