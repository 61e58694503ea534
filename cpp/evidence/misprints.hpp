// A dead, sticking or swapped key, or a scanner, makes the same slip in many common words. Together
// they are one trait, and not many habits.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "text/scanning.hpp"

namespace whowrote {

// Reads the unusual words of one writer at a time.
class Misprints {
 public:
  // The slips that could have made one word, as places in a list.
  struct Slips {
    std::uint32_t begin, end;
  };

  explicit Misprints(std::span<const std::u32string> common_words);

  // Each word is to be read once.
  Slips read(Chars word);
  bool is_systematic(Slips slips) const;
  void forget();

 private:
  using Slip = std::uint64_t;  // The letter that was meant above the one that was typed; 0 is none.

  // Calls visit(key, letter) for the word with a blank for each letter, and with a blank put in.
  template <class Visit>
  void for_each_blank(Chars word, Visit&& visit);

  std::unordered_multimap<std::uint64_t, char32_t> meant_;  // What common words have at a blank.
  std::vector<bool> has_key_;
  std::unordered_map<Slip, std::size_t> words_with_;
  std::vector<Slip> slips_;
  std::u32string letters_;
};

}  // namespace whowrote
