// Each account as a vector of its everyday folded words, and pairs of them. Unlike the engine's
// witness it skips no word for its digits or alphabet: to lack the same words would be a likeness.
#pragma once

#include "linking/account_vectors.hpp"

namespace whowrote {

// A word or pair is everyday if `fewest_users` accounts use it. The vectors are not normalised.
AccountVectors wording_vectors(const Queries& accounts, std::size_t fewest_users,
                               const Workers& workers);

}  // namespace whowrote
