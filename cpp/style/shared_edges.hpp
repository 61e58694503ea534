// Footers, tags and notices that are too short to count as passages, and too few to count as
// boilerplate: the starts and ends of lines that two writers have word for word.
#pragma once

#include <unordered_set>

#include "text/folding.hpp"
#include "text/removed.hpp"
#include "text/text.hpp"

namespace whowrote::style {

class SharedEdges {
 public:
  explicit SharedEdges(Texts others) {
    for (const Text& text : others) {
      fold_words(decode_(text), words_);
      for_each_edge([&](std::uint64_t hash, std::size_t, std::size_t) { edges_.insert(hash); });
    }
  }

  Edits cut(Texts texts) {
    Edits edits(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const Chars text = decode_(texts[i]);
      fold_words(text, words_);
      std::vector<bool> marked(words_.size());
      for_each_edge([&](std::uint64_t hash, std::size_t first, std::size_t end) {
        if (!edges_.contains(hash)) return;
        std::fill(marked.begin() + first, marked.begin() + end, true);
        edits.removed[i] = kBoilerplate;
      });
      if (edits.removed[i]) cut_words(text, words_, marked, edits.texts[i]);
    }
    return edits;
  }

 private:
  // In halves of words. Judgements: strangers often open with the same three words, but seldom
  // close with them; and whatever is longer than kLongest is found as a passage.
  static constexpr std::size_t kShortestLine = 4, kShortestEnd = 6, kShortestStart = 8;
  static constexpr std::size_t kLongest = 64;

  // Calls visit(hash, first word, end) for every start and end of a line that is long enough.
  template <class Visit>
  void for_each_edge(Visit&& visit) const {
    for (std::size_t first = 0, end; first < words_.size(); first = end) {
      for (end = first + 1; end < words_.size() && !words_[end].starts_line;) ++end;
      for (const bool from_start : {true, false}) {
        std::uint64_t hash = from_start;
        for (std::size_t count = 1, halves = 0; count <= end - first && halves < kLongest;
             ++count) {
          const std::size_t at = from_start ? first + count - 1 : end - count;
          hash = (hash + words_[at].hash) * 0x9E3779B97F4A7C15;
          halves += words_[at].halves();
          const std::size_t shortest = count == end - first ? kShortestLine
                                       : from_start         ? kShortestStart
                                                            : kShortestEnd;
          if (halves >= shortest) visit(hash, from_start ? first : at, from_start ? at + 1 : end);
        }
      }
    }
  }

  Decoder decode_;
  std::vector<Word> words_;
  std::unordered_set<std::uint64_t> edges_;
};

}  // namespace whowrote::style
