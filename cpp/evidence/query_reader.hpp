#pragma once

#include "evidence/masker.hpp"
#include "evidence/pipeline.hpp"
#include "evidence/repeats.hpp"

namespace whowrote {

using Copying = Screener::Copying;

// One thread's stages before the score.
class QueryReader {
 public:
  QueryReader(const Pipeline& pipeline, Pulse& pulse)
      : pulse_(pulse),
        prepare_(pipeline.preparation),
        screener_(pipeline.screen, pulse),
        masker_(pipeline, store_, pulse) {}

  QueryReader(const QueryReader&) = delete;

  void start_turn() { store_.clear(); }

  // Returns what it took out.
  std::uint8_t prepare(Query& query) {
    std::uint8_t removed = 0;
    for (Text& text : query.texts) {
      pulse_.read(text.size);
      const Prepared prepared = prepare_(text);
      if (prepared.removed) text = store_.keep(prepared.text);
      removed |= prepared.removed;
    }
    if (query.texts.size() > 1) {
      repeats_.forget();
      std::size_t kept = 0;
      for (const Text text : query.texts) {
        pulse_.read(text.size);
        if (text.size > 0 && !repeats_.is_repeat(text))
          query.texts[kept++] = text;
        else if (text.size > 0)
          removed |= kRepeats;
      }
      query.texts.resize(kept);
    }
    query.removed |= removed;
    return removed;
  }

  void screen(std::span<Query> queries, Copying least_copy) {
    screener_.screen(queries, least_copy);
  }

  // Returns what it took out. What is still mostly known text after that is a copy.
  std::uint8_t mask(Query& query) {
    query.is_masked = true;
    if (query.status == Status::kCopy) return 0;
    const std::uint8_t removed = masker_.mask(query);
    if (query.status != Status::kCopy && (removed || query.has_known_passage))
      screen({&query, 1}, Copying::kMost);
    return removed;
  }

  void own_words(std::span<Query> queries, bool thorough) {
    for (Query& query : queries) prepare(query);
    screen(queries, Copying::kWhole);
    for (Query& query : queries) {
      if (thorough || query.has_known_passage) mask(query);
    }
  }

 private:
  Pulse& pulse_;
  TextStore store_;
  Preparer prepare_;
  RepeatFinder repeats_;
  Screener screener_;
  Masker masker_;
};

}  // namespace whowrote
