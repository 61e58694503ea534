#pragma once

#include <vector>

#include "evidence/finding.hpp"
#include "text/text.hpp"

namespace whowrote {

// A query on its way through the stages before the score.
struct Query {
  std::vector<Text> texts;
  std::size_t length = 0;  // Characters besides white space.
  Status status = Status::kAssessed;
  bool copied = false;
};

}  // namespace whowrote
