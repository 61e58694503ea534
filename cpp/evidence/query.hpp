#pragma once

#include <deque>
#include <string>
#include <vector>

#include "evidence/finding.hpp"
#include "text/removed.hpp"
#include "text/text.hpp"

namespace whowrote {

// A query on its way through the stages before the score.
struct Query {
  std::vector<Text> texts;
  std::size_t length = 0;  // Characters besides white space.
  Status status = Status::kAssessed;
  std::uint8_t removed = 0;
  bool has_known_passage = false;
  bool is_masked = false;
  bool is_foreign = false;  // To the known authors; known once it is masked.

  void reset(Texts given) {
    *this = {std::move(texts)};
    texts.assign(given.begin(), given.end());
  }
};

// Holds the texts that a stage has changed, until the next turn.
class TextStore {
 public:
  Text keep(std::u32string_view text) {
    if (used_ == strings_.size()) strings_.emplace_back();
    const std::u32string& kept = strings_[used_++] = text;
    return {kept.data(), static_cast<std::uint32_t>(kept.size()), sizeof(char32_t)};
  }
  void clear() { used_ = 0; }

 private:
  std::deque<std::u32string> strings_;
  std::size_t used_ = 0;
};

}  // namespace whowrote
