// The words that many known authors use. Text with few of them is in another language, or is no
// prose, and whoever else has such text would seem its writer.
#pragma once

#include "support/large_vector.hpp"
#include "text/folding.hpp"

namespace whowrote {

template <template <class> class Storage>
struct VocabularyOf {
  Storage<std::uint64_t> bits;  // One for each word's hash; never empty.
  float usual;                  // The share of a known text's words that are among them.

  std::size_t place(WordHash word) const { return std::uint64_t{word} * bits.size() * 64 >> 32; }
  bool holds(WordHash word) const { return bits[place(word) / 64] >> place(word) % 64 & 1; }

  // Whether so few held words among so many are far below the usual share, and not by chance.
  bool is_foreign(std::size_t held, std::size_t words) const {
    constexpr float kOfUsual = 0.35f, kDeviations = 3;  // Judgements.
    const float expected = usual * words, lack = expected - held;
    return held < kOfUsual * expected &&
           lack * lack > kDeviations * kDeviations * expected * (1 - usual);
  }
};

using Vocabulary = VocabularyOf<Borrowed>;

}  // namespace whowrote
