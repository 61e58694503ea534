// Each account as a weighted vector of the n-gram views.
#pragma once

#include "features/ngram_index.hpp"

namespace whowrote {

// By feature: the accounts that use it, and its value for each. Only features that two accounts
// share are kept.
struct AccountVectors {
  std::vector<std::uint64_t> keys;
  std::vector<std::int64_t> starts{0};
  LargeVector<std::int32_t> accounts;
  LargeVector<float> values;
};

// Each view's part of a vector has the length of its weight. A view of weight 0 is left out.
AccountVectors account_vectors(const NgramIndex& index,
                               std::span<const std::int32_t> account_of_text,
                               std::size_t account_count, std::array<float, kViews> view_weights);

}  // namespace whowrote
