#include "linking/shared_phrases.hpp"

#include "text/folding.hpp"

namespace whowrote {
namespace {

// Four words, of which the text's start and end may be one each. A judgement.
constexpr unsigned kPhraseHalves = 8;

// Calls visit(hash, first word, end) for each phrase.
template <class Visit>
void for_each_phrase(std::span<const Word> words, Visit&& visit) {
  constexpr WordHash kEdge = 1;
  const std::size_t size = words.size() + 2;
  for (std::size_t first = 0; first < size; ++first) {
    std::uint64_t hash = 0;
    std::size_t at = first, halves = 0;
    for (; at < size && halves < kPhraseHalves; ++at) {
      const bool is_edge = at == 0 || at == size - 1;
      hash = (hash + (is_edge ? kEdge : words[at - 1].hash)) * 0x9E3779B97F4A7C15;
      halves += is_edge ? 2 : words[at - 1].halves();
    }
    if (halves >= kPhraseHalves) visit(hash, first - (first > 0), std::min(at - 1, words.size()));
  }
}

}  // namespace

Edits cut_shared_phrases(const Queries& accounts, const SparseRows& partners,
                         const Workers& workers) {
  std::vector<std::vector<std::uint64_t>> phrases(accounts.size());
  workers.for_each(accounts.size(), 8, [&] {
    return [&, decode = Decoder(), words = std::vector<Word>()](std::size_t account) mutable {
      if (partners.columns_of(account).empty()) return;
      for (const Text& text : accounts[account]) {
        fold_words(decode(text), words);
        for_each_phrase(words,
                        [&](std::uint64_t hash, auto, auto) { phrases[account].push_back(hash); });
      }
      std::ranges::sort(phrases[account]);
    };
  });

  Edits edits(accounts.texts.size());
  workers.for_each(accounts.size(), 8, [&] {
    return [&, decode = Decoder(), words = std::vector<Word>()](std::size_t account) mutable {
      std::vector<std::uint64_t> shared;
      for (const std::int32_t partner : partners.columns_of(account)) {
        std::ranges::set_intersection(phrases[account], phrases[partner],
                                      std::back_inserter(shared));
      }
      if (shared.empty()) return;
      std::ranges::sort(shared);
      for (auto row = accounts.starts[account]; row < accounts.starts[account + 1]; ++row) {
        const Chars text = decode(accounts.texts[row]);
        fold_words(text, words);
        std::vector<bool> marked(words.size());
        for_each_phrase(words, [&](std::uint64_t hash, std::size_t first, std::size_t end) {
          if (!std::ranges::binary_search(shared, hash)) return;
          std::fill(marked.begin() + first, marked.begin() + end, true);
          edits.removed[row] = kPassages;
        });
        if (edits.removed[row]) cut_words(text, words, marked, edits.texts[row]);
      }
    };
  });
  return edits;
}

}  // namespace whowrote
