// The few accounts that are worth comparing in full with each, found in time linear in the text.
#pragma once

#include <vector>

#include "linking/sparse_rows.hpp"
#include "support/workers.hpp"

namespace whowrote {

struct Blocking {
  SparseRows by_account, by_feature;  // One matrix both ways. The rarest features come first.
  // A product p of accounts a and b is worth p * scales[a] * scales[b] * (gains[a] + gains[b]).
  std::span<const float> scales, gains;
  std::size_t visits;  // How many other accounts' entries to read, for each of an account's own.
};

// For each account, the `count` others with which its rarest features are worth most.
std::vector<std::int32_t> find_candidates(const Blocking& blocking, std::size_t count,
                                          const Workers& workers);

}  // namespace whowrote
