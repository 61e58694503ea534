// Every known text's words, and how widely each is used.
#pragma once

#include <string>

#include "evidence/vocabulary.hpp"
#include "support/key_counter.hpp"
#include "support/workers.hpp"
#include "text/text.hpp"

namespace whowrote {

class Census {
 public:
  struct Uses {
    WordHash hash;
    std::uint32_t texts, authors, last_author;
    std::size_t first_use;
  };

  Census(const Queries& authors, const Workers& workers);

  std::size_t texts() const { return starts_.size() - 1; }
  std::span<const Word> words_of(std::size_t text) const { return part(words_, text); }
  // Each word's place in `uses`.
  std::span<const std::uint32_t> ids_of(std::size_t text) const { return part(ids_, text); }
  std::span<const Uses> uses() const { return uses_; }
  std::size_t users_of(WordHash word) const;
  float capitalised_share() const { return static_cast<float>(capitals_) / (ids_.size() + 1); }

  VocabularyOf<LargeVector> vocabulary(std::size_t fewest_users) const;
  // As they were first written.
  std::vector<std::u32string> commonest(std::size_t count) const;

 private:
  template <class T>
  std::span<const T> part(const std::vector<T>& all, std::size_t text) const {
    return std::span(all).subspan(starts_[text], starts_[text + 1] - starts_[text]);
  }

  Texts texts_;
  KeyCounter numbers_;
  std::vector<Uses> uses_;
  std::vector<Word> words_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::size_t> starts_{0};
  std::size_t capitals_ = 0;
};

}  // namespace whowrote
