// The stage from a query's scores to calibrated figures.
#pragma once

#include "evidence/query.hpp"
#include "evidence/top_authors.hpp"

namespace whowrote {

// One thread's assessor.
class Assessor {
 public:
  Assessor(const Request& request, std::size_t authors);

  void assess(const Query& query, std::span<const float> row, const Answer& answer);

 private:
  const Request& request_;
  TopAuthors top_;
  Softmax softmax_;
};

}  // namespace whowrote
