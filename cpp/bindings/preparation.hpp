#pragma once

#include "bindings/common.hpp"
#include "text/preparation.hpp"

namespace whowrote {

// From Python's own table. Call it with the GIL.
const Entities& html_entities();

}  // namespace whowrote
