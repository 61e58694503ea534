#include "evidence/masker.hpp"

#include "evidence/boilerplate.hpp"
#include "evidence/quotations.hpp"

namespace whowrote {
namespace {

// What an edit leaves of a copy is still the first writer's: up to this share of the words, if
// they are no more than a sentence. A judgement.
constexpr float kScrapShare = 0.3f;
constexpr std::size_t kMostScraps = 12;

}  // namespace

std::uint8_t Masker::mask(Query& query) {
  std::uint8_t removed = 0;
  std::size_t kept = 0, own_words = 0, common_words = 0;
  for (const Text raw : query.texts) {
    pulse_.read(raw.size);
    const Chars text = decode_(raw);
    fold_words(text, words_);
    marked_.assign(words_.size(), false);
    const bool has_boilerplate = mark_boilerplate(words_, pipeline_.boilerplate, marked_);
    const bool has_passages = passages_.mark(words_, marked_);
    const bool has_quotes =
        !pipeline_.preparation.keep_quotes && mark_quotations(text, words_, marked_);
    std::size_t own = 0;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      own += !marked_[at];
      common_words += !marked_[at] && pipeline_.vocabulary.holds(words_[at].hash);
    }
    own_words += own;
    if (!has_boilerplate && !has_passages && !has_quotes) {
      query.texts[kept++] = raw;
      continue;
    }
    if (has_passages && own <= std::min<std::size_t>(kMostScraps, kScrapShare * words_.size())) {
      removed |= kCopies;
      continue;
    }
    removed |= has_boilerplate * kBoilerplate | has_passages * kPassages | has_quotes * kQuotes;
    cut_words(text, words_, marked_, rest_);
    query.texts[kept++] = store_.keep(rest_);
  }
  query.removed |= removed;
  query.is_foreign = pipeline_.vocabulary.is_foreign(common_words, own_words);
  if (kept > 0 || query.texts.empty()) {
    query.texts.resize(kept);
  } else {
    query.status = Status::kCopy;
  }
  return removed;
}

}  // namespace whowrote
