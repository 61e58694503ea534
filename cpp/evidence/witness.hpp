// A second, independent opinion on a would-be match. It knows only which folded words, and pairs of
// them, each author uses, so no device, setting or layout can sway it.
#pragma once

#include "support/postings.hpp"
#include "support/workers.hpp"
#include "text/folding.hpp"
#include "text/text.hpp"

namespace whowrote {

template <template <class> class Storage>
struct WitnessTablesOf {
  PostingsOf<Storage> habits;  // A value is an author, above 16 bits of weight.
  // How much of a stranger's text each author's habits claim, where the average author has 1.
  Storage<float> reaches;
  // The characters past ASCII that many authors type, sorted. A word with another is not counted,
  // since one keyboard or one damaged encoding could explain all such words.
  Storage<std::uint32_t> alphabet;
};

using WitnessTables = WitnessTablesOf<Borrowed>;

// `peers` is how many authors make "many".
WitnessTablesOf<LargeVector> build_witness(const Queries& authors, std::size_t peers,
                                           const Workers& workers);

struct Testimony {
  // How far the suspect stands above the other authors, in standard deviations: on all the words,
  // and without the passage that favours them most, wherever its words recur.
  float whole, without_passage;
  std::size_t words;
  std::size_t text, begin, end;  // Of that passage.
};

// One thread's witness.
class Witness {
 public:
  explicit Witness(const WitnessTables& tables) : tables_(tables), totals_(tables.reaches.size()) {}

  Testimony testify(Texts texts, std::size_t suspect);

 private:
  struct Habit {
    std::span<const Entry> places, users;
    float factor;
  };

  void read(Texts texts);
  void add(const Habit& habit, float sign);
  float standing(std::size_t suspect) const;

  const WitnessTables& tables_;
  Decoder decode_;
  std::vector<Word> words_, all_words_;
  std::vector<std::uint32_t> text_of_word_;
  std::vector<Entry> uses_;  // A habit's key, and the word where it ends.
  std::vector<Habit> habits_;
  std::vector<float> totals_, favours_;
};

}  // namespace whowrote
