// Quoted replies, which are not the writer's own words. The passes work as in markup.hpp.
#pragma once

#include "text/scanning.hpp"

namespace whowrote {

// <blockquote>, an element whose class says that it is a quote, and [quote].
bool drop_quote_blocks(Chars text, std::u32string& out);

// Lines after >, the line that says who wrote them, and an earlier mail below its headers.
bool drop_quote_lines(Chars text, std::u32string& out);

// Whether a line says only that someone else's words follow, as "Ann wrote:" does.
bool is_attribution(Chars line);

}  // namespace whowrote
