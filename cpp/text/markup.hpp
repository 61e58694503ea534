// What a page or an export adds to the words. Each pass says whether it changed anything, and if
// so leaves the result in `out`.
#pragma once

#include <map>

#include "text/scanning.hpp"

namespace whowrote {

// HTML's named characters.
using Entities = std::map<std::u32string, char32_t, std::less<>>;

bool decode_entities(Chars text, const Entities& entities, std::u32string& out);
bool drop_tags(Chars text, std::u32string& out);

// Soft hyphens, zero-width spaces and marks of direction.
bool may_be_invisible(char32_t c);
bool drop_invisible(Chars text, std::u32string& out);

}  // namespace whowrote
