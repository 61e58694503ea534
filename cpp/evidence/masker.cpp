#include "evidence/masker.hpp"

#include "evidence/boilerplate.hpp"

namespace whowrote {
namespace {

// What an edit leaves of a copy is still the first writer's: up to this share of the words, if
// they are no more than a sentence. A judgement.
constexpr float kScrapShare = 0.3f;
constexpr std::size_t kMostScraps = 12;

}  // namespace

std::uint8_t Masker::mask(Query& query) {
  std::uint8_t removed = 0;
  std::size_t kept = 0;
  for (const Text raw : query.texts) {
    const Chars text = decode_(raw);
    fold_words(text, words_);
    marked_.assign(words_.size(), false);
    const bool has_boilerplate = mark_boilerplate(words_, boilerplate_, marked_);
    const bool has_passages = passages_.mark(words_, marked_);
    if (!has_boilerplate && !has_passages) {
      query.texts[kept++] = raw;
      continue;
    }
    const std::size_t own = std::ranges::count(marked_, false);
    if (has_passages && own <= std::min<std::size_t>(kMostScraps, kScrapShare * words_.size())) {
      removed |= kCopies;
      continue;
    }
    removed |= has_boilerplate * kBoilerplate | has_passages * kPassages;
    cut_words(text, words_, marked_, rest_);
    query.texts[kept++] = store_.keep(rest_);
  }
  query.removed |= removed;
  if (kept > 0 || query.texts.empty()) {
    query.texts.resize(kept);
  } else {
    query.status = Status::kCopy;
  }
  return removed;
}

}  // namespace whowrote
