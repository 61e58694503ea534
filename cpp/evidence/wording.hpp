// Known text as the witness learns it: without the words that a program, a template, a keyboard,
// a subject or another language put there. A stranger who shares those then gains nothing by them.
#pragma once

#include <string>

#include "evidence/vocabulary.hpp"
#include "support/workers.hpp"
#include "text/text.hpp"

namespace whowrote {

class Wording {
 public:
  // `peers` is how many authors make "many".
  Wording(const Queries& authors, std::size_t peers, const Workers& workers);
  Wording(const Wording&) = delete;

  Queries authors() const { return {texts_, starts_}; }

  VocabularyOf<LargeVector> vocabulary;

 private:
  std::vector<std::u32string> changed_;
  std::vector<Text> texts_;
  std::span<const std::int64_t> starts_;
};

}  // namespace whowrote
