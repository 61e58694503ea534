// Words that are probably someone else's, where the sign of it is too unsure for preparation to
// drop them. They count toward the order of suspects, but not toward a match or a ratio.
#pragma once

#include "text/folding.hpp"

namespace whowrote {

// Marks the words in quotation marks, behind a bar or under "X wrote:", and says if there are any.
bool mark_quotations(Chars text, std::span<const Word> words, std::vector<bool>& marked);

}  // namespace whowrote
