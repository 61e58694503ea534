#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace whowrote {

// What was taken out of a text, as flags. whowrote/results/remarks.py has the words.
enum Removed : std::uint8_t {
  kQuotes = 1 << 0,
  kMarkup = 1 << 1,  // Tags, entities and invisible characters.
  kAddresses = 1 << 2,
  kRepeats = 1 << 3,
  kBoilerplate = 1 << 4,
  kPassages = 1 << 5,
  kCopies = 1 << 6,
};

// For each of some texts: what was taken out, and if anything was, the text that is left.
struct Edits {
  explicit Edits(std::size_t count) : removed(count), texts(count) {}

  std::vector<std::uint8_t> removed;
  std::vector<std::u32string> texts;
};

}  // namespace whowrote
