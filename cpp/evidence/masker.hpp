// The stage that takes boilerplate, quotations and passages of known text out of a query.
#pragma once

#include "evidence/passages.hpp"
#include "evidence/pipeline.hpp"
#include "evidence/query.hpp"

namespace whowrote {

// One thread's masker.
class Masker {
 public:
  Masker(const Pipeline& pipeline, TextStore& store, Pulse& pulse)
      : pipeline_(pipeline), passages_(pipeline.pairs), store_(store), pulse_(pulse) {}

  // Returns what it took out. A query that has nothing else keeps its texts, and is a copy.
  std::uint8_t mask(Query& query);

 private:
  const Pipeline& pipeline_;
  PassageFinder passages_;
  TextStore& store_;
  Pulse& pulse_;
  Decoder decode_;
  std::vector<Word> words_;
  std::vector<bool> marked_;
  std::u32string rest_;
};

}  // namespace whowrote
