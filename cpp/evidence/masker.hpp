// The stage that takes boilerplate and passages of known text out of a query.
#pragma once

#include "evidence/passages.hpp"
#include "evidence/query.hpp"

namespace whowrote {

// One thread's masker.
class Masker {
 public:
  Masker(const Postings& boilerplate, const Postings& pairs, TextStore& store)
      : boilerplate_(boilerplate), passages_(pairs), store_(store) {}

  // Returns what it took out. A query that has nothing else keeps its texts, and is a copy.
  std::uint8_t mask(Query& query);

 private:
  Postings boilerplate_;
  PassageFinder passages_;
  TextStore& store_;
  Decoder decode_;
  std::vector<Word> words_;
  std::vector<bool> marked_;
  std::u32string rest_;
};

}  // namespace whowrote
