#include "evidence/wording.hpp"

#include <utility>

#include "evidence/census.hpp"
#include "evidence/misprints.hpp"

namespace whowrote {
namespace {

// These are judgements; `benchmarks.witness` measures what they stop and what they cost.
// A word is distinctive if an author's texts hold it so many times as often as the others' do.
constexpr float kDistinctive = 10;
// Such a word is a tag if it is in so many of the texts and this share of them, or else in a few
// and nearly always at the same end.
constexpr std::size_t kFewestConstant = 5, kFewestAtEnd = 3;
constexpr float kConstantShare = 0.3f, kNearlyAlways = 0.7f;
// In words: an end of a text, a gap in a template, a foreign stretch, and what brackets may hold.
constexpr std::size_t kEnd = 12, kLongestGap = 2, kStretch = 12;
constexpr std::pair<Chars, std::size_t> kBrackets[] = {
    {U"[]", 16}, {U"{}", 16}, {U"<>", 16}, {U"()", 6}};
// A capital shows a name only in a corpus where no more words have one, as German nouns do.
constexpr float kMostCapitalised = 0.22f;
constexpr std::size_t kMisprintedWords = 150;  // The commonest, in which slips are sought.

// Hashtags, emoji codes, escapes and the like.
bool is_code(Chars word) {
  return (word.starts_with(':') && word.rfind(':') > 0) ||
         std::ranges::any_of(word, [](char32_t c) {
           return !is_ascii_letter(c) && is_among(c, U"#[]{}<>|\\=_~^＃");
         });
}

// One known text. Its head and its tail are a few words each, or a short line.
struct Known {
  Known(const Census& census, std::size_t number, Chars characters)
      : text(characters), words(census.words_of(number)), ids(census.ids_of(number)) {
    head = std::min(kEnd, (size() + 2) / 3), tail = size() - head;
    for (std::size_t at = std::min(kEnd + 1, size()); at-- > 1;) {
      if (words[at].starts_line) first_line = at;
    }
    for (std::size_t at = size() - std::min(size(), kEnd); at < size(); ++at) {
      if (at > 0 && words[at].starts_line) tail = std::min(tail, at);
    }
  }

  std::size_t size() const { return words.size(); }
  Chars spelling(std::size_t at) const {
    return text.substr(words[at].begin, words[at].end - words[at].begin);
  }
  Chars gap_before(std::size_t at) const {
    return text.substr(words[at - 1].end, words[at].begin - words[at - 1].end);
  }

  // Calls visit(key, place of its first word) for each pair near an end, keyed by how near.
  template <class Visit>
  void for_each_end_pair(Visit&& visit) const {
    for (std::uint64_t far = 0; far < kEnd && far + 1 < size(); ++far) {
      for (const bool is_tail : {false, true}) {
        const std::size_t at = is_tail ? size() - 2 - far : far;
        const WordHash pair = join_hashes(words[at].hash, words[at + 1].hash);
        visit(((2 * far + is_tail) << 32 | pair) * 0x9E3779B97F4A7C15, at);
      }
    }
  }

  Chars text;
  std::span<const Word> words;
  std::span<const std::uint32_t> ids;
  std::size_t head, tail,
      first_line = 0;  // Where the head ends, the tail starts, and that line ends.
};

// Goes through one author's texts at a time.
class Sifter {
 public:
  Sifter(const Census& census, const VocabularyOf<LargeVector>& vocabulary)
      : census_(census),
        vocabulary_(vocabulary),
        own_(census.uses().size()),
        misprints_(census.commonest(kMisprintedWords)) {}

  // Calls keep(number, rest) for each of the texts that loses words. Their numbers start at
  // `first`.
  template <class Keep>
  void sift(Texts texts, std::size_t first, Keep&& keep) {
    const auto for_each_text = [&](auto visit) {
      for (std::size_t i = 0; i < texts.size(); ++i)
        visit(Known(census_, first + i, decode_(texts[i])), first + i);
    };
    texts_ = texts.size();
    end_pairs_ = {}, end_pair_texts_.clear(), misprints_.forget();
    for_each_text([&](const Known& known, std::size_t number) { count(known, number + 1); });
    for_each_text([&](const Known& known, std::size_t) { weigh(known); });
    for_each_text([&](const Known& known, std::size_t number) {
      fates_.assign(known.size(), kKept);
      cut_codes(known), cut_tags(known), cut_end_pairs(known), close_gaps();
      cut_set_off_ends(known), cut_names(known), cut_foreign(known);
      blank_fragments(known), blank_misprints(known);
      if (rewrite(known)) keep(number, rest_);
    });
    for (std::size_t i = 0; i < texts.size(); ++i) {
      for (const std::uint32_t id : census_.ids_of(first + i)) own_[id] = {};
    }
  }

 private:
  enum Fate : std::uint8_t { kKept, kCut, kBlank };

  // The author's uses of a word.
  struct Own {
    std::uint32_t texts, last_text, uses, at_head, at_tail;
    Misprints::Slips slips;
    bool is_weighed, is_distinctive;
  };

  void count(const Known& known, std::size_t stamp) {
    for (std::size_t at = 0; at < known.size(); ++at) {
      Own& own = own_[known.ids[at]];
      own.texts += std::exchange(own.last_text, static_cast<std::uint32_t>(stamp)) != stamp;
      ++own.uses;
      own.at_head += at < known.head;
      own.at_tail += at >= known.tail;
    }
    known.for_each_end_pair([&](std::uint64_t key, std::size_t) {
      const auto seen = end_pairs_.add(key, 0);
      if (seen.first_ever) end_pair_texts_.push_back(0);
      ++end_pair_texts_[seen.id];
    });
  }

  void weigh(const Known& known) {
    for (std::size_t at = 0; at < known.size(); ++at) {
      Own& own = own_[known.ids[at]];
      if (std::exchange(own.is_weighed, true)) continue;
      const float mine = own.texts, others = census_.uses()[known.ids[at]].texts - mine;
      own.is_distinctive = mine * (census_.texts() - texts_) >= kDistinctive * others * texts_;
      if (own.is_distinctive && !vocabulary_.holds(known.words[at].hash))
        own.slips = misprints_.read(known.spelling(at));
    }
  }

  void cut(std::size_t first, std::size_t end) {
    std::fill(fates_.begin() + first, fates_.begin() + end, kCut);
  }

  void cut_codes(const Known& known) {
    for (std::size_t at = 0; at < known.size(); ++at) {
      if (is_code(known.spelling(at))) fates_[at] = kCut;
    }
    for (const auto& [pair, longest] : kBrackets) {
      for (std::size_t at = 0; (at = known.text.find(pair[0], at)) != Chars::npos;) {
        const std::size_t opening = std::exchange(at, known.text.find(pair[1], at));
        if (at == Chars::npos) break;
        const auto [first, end] = words_in(known.words, opening, at);
        if (end - first <= longest) cut(first, end);
      }
    }
  }

  // What lies between a tag and its end of the text is the template's too.
  void cut_tags(const Known& known) {
    for (std::size_t at = 0; at < known.size(); ++at) {
      const Own& own = own_[known.ids[at]];
      if (own.texts < kFewestAtEnd || !own.is_distinctive) continue;
      if (at < known.head && own.at_head >= kNearlyAlways * own.uses)
        cut(0, std::max(at + 1, known.first_line));
      if (at >= known.tail && own.at_tail >= kNearlyAlways * own.uses) cut(at, known.size());
      if (own.texts >= kFewestConstant && own.texts >= kConstantShare * texts_) fates_[at] = kCut;
    }
  }

  // A template of ordinary words has them at the same places.
  void cut_end_pairs(const Known& known) {
    known.for_each_end_pair([&](std::uint64_t key, std::size_t at) {
      if (end_pair_texts_[end_pairs_.find(key)] >= kFewestAtEnd) cut(at, at + 2);
    });
  }

  void close_gaps() {
    for (std::size_t at = 0, end = 0; at < fates_.size(); ++at) {
      if (fates_[at] == kKept) continue;
      if (end > 0 && at - end <= kLongestGap) cut(end, at);
      end = at + 1;
    }
  }

  // A footer that is seen only once or twice shows by its place: it is a few last words, set off
  // by a line break or a dash, that do not end as a sentence does.
  void cut_set_off_ends(const Known& known) {
    if (known.size() == 0 || has(trimmed(known.text).back(), kSentenceEnd)) return;
    for (std::size_t at = known.size() - std::min(kEnd, known.size() / 2); at < known.size();
         ++at) {
      if (known.gap_before(at).find_first_of(U"\n-–—|~·•") != Chars::npos)
        return cut(at, known.size());
    }
  }

  // Everyone in one dispute uses its names.
  void cut_names(const Known& known) {
    if (census_.capitalised_share() > kMostCapitalised) return;
    for (std::size_t at = 0; at < known.size(); ++at) {
      if (vocabulary_.holds(known.words[at].hash)) continue;
      const Chars word = known.spelling(at);
      const std::size_t first = skip_while(word, 0, [](char32_t c) { return !has(c, kLetter); });
      if (first + 1 < word.size() && has(word[first], kUpper) && has(word[first + 1], kLower))
        fates_[at] = kCut;
    }
  }

  void cut_foreign(const Known& known) {
    const std::size_t width = std::min(kStretch, known.size());
    std::size_t held = 0;
    for (std::size_t at = 0; at < known.size(); ++at) {
      held += vocabulary_.holds(known.words[at].hash);
      if (at >= width) held -= vocabulary_.holds(known.words[at - width].hash);
      if (at + 1 >= width && vocabulary_.is_foreign(held, width)) cut(at + 1 - width, at + 1);
    }
  }

  // A tokeniser, a lost apostrophe or a line's end leaves pieces that join into a known word.
  void blank_fragments(const Known& known) {
    for (std::size_t at = 1; at < known.size(); ++at) {
      if (!own_[known.ids[at - 1]].is_distinctive && !own_[known.ids[at]].is_distinctive) continue;
      fold_words(rest_.assign(known.spelling(at - 1)).append(known.spelling(at)), joined_);
      if (joined_.size() == 1 && census_.users_of(joined_[0].hash) > 1)
        fates_[at - 1] = fates_[at] = kBlank;
    }
  }

  // Where a text shows a systematic slip, any unusual word in it may be another.
  void blank_misprints(const Known& known) {
    const auto shows = [&](std::uint32_t id) { return misprints_.is_systematic(own_[id].slips); };
    if (std::ranges::none_of(known.ids, shows)) return;
    for (std::size_t at = 0; at < known.size(); ++at) {
      if (own_[known.ids[at]].is_distinctive) fates_[at] = kBlank;
    }
  }

  // A blank has a digit, so the witness counts it as a word that it could not read.
  bool rewrite(const Known& known) {
    Rewriter rewriter(known.text, rest_);
    for (std::size_t at = 0; at < known.size(); ++at) {
      const Word& word = known.words[at];
      if (fates_[at] != kKept)
        rewriter.replace(word.begin, word.end, fates_[at] == kCut ? U"" : U" x0 ");
    }
    return rewriter.finish();
  }

  const Census& census_;
  const VocabularyOf<LargeVector>& vocabulary_;
  std::size_t texts_ = 0;
  std::vector<Own> own_;
  KeyCounter end_pairs_;
  std::vector<std::uint32_t> end_pair_texts_;
  Misprints misprints_;
  std::vector<Fate> fates_;
  Decoder decode_;
  std::vector<Word> joined_;
  std::u32string rest_;
};

}  // namespace

Wording::Wording(const Queries& authors, std::size_t peers, const Workers& workers)
    : changed_(authors.texts.size()),
      texts_(authors.texts.begin(), authors.texts.end()),
      starts_(authors.starts) {
  const Census census(authors, workers);
  vocabulary = census.vocabulary(peers / 2 + 2);
  Sifter sifter(census, vocabulary);
  for (std::size_t author = 0; author < authors.size(); ++author) {
    workers.check_interrupt();
    sifter.sift(authors[author], starts_[author], [&](std::size_t number, Chars rest) {
      changed_[number] = rest;
      texts_[number] = {changed_[number].data(), static_cast<std::uint32_t>(rest.size()),
                        sizeof(char32_t)};
    });
  }
}

}  // namespace whowrote
