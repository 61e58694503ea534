// Phrases that two accounts have in common: a footer, a slogan, or one quoting the other.
#pragma once

#include "linking/sparse_rows.hpp"
#include "support/workers.hpp"
#include "text/removed.hpp"
#include "text/text.hpp"

namespace whowrote {

// Cuts from each account's texts every phrase that one of its partners also wrote. Row i of
// `partners` has a column for each of account i's.
Edits cut_shared_phrases(const Queries& accounts, const SparseRows& partners,
                         const Workers& workers);

}  // namespace whowrote
