#pragma once

#include "features/ngram_index.hpp"
#include "text/pieces.hpp"

namespace whowrote {

struct Occurrence {
  std::uint64_t key;
  std::uint32_t text, piece, level;
  Span place;  // In the text.
  std::u32string label;
};

// An n-gram as a person would read it.
inline std::u32string label_of(std::u32string_view piece, std::size_t view,
                               std::span<const Symbol> symbols, std::span<const Span> places) {
  const bool has_tokens = view == kWordView || view == kSkeletonView;
  std::u32string label;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (has_tokens && i > 0) label += ' ';
    if (symbols[i] >= kStartMark && symbols[i] <= kMaskMark) {
      label += U"⟨⟩∗"[symbols[i] - kStartMark];
    } else if (has_tokens) {
      for (auto at = places[i].begin; at < places[i].end; ++at) label += fold_case(piece[at]);
    } else {
      label += symbols[i];
    }
  }
  return label;
}

// Every n-gram of every text, repeats included: the slow, plain counterpart of scoring.
inline std::vector<Occurrence> find_occurrences(Texts texts, const CommonTokens& common,
                                                bool topic_blind, bool labelled) {
  std::vector<Occurrence> found;
  Decoder decode;
  MessageViews message;
  std::uint32_t piece_number = 0;
  for (std::uint32_t text = 0; text < texts.size(); ++text) {
    const std::u32string_view whole = decode(texts[text]);
    if (whole.empty()) continue;
    for_each_piece(whole, [&](std::u32string_view piece) {
      message.read(piece, common, true);
      const auto offset = static_cast<std::uint32_t>(piece.data() - whole.data());
      for (std::uint32_t level = 0; level < kLevelCount; ++level) {
        const auto [view, order] = kLevels[level];
        if (!is_used(view, topic_blind)) continue;
        const auto symbols = message.symbols(view);
        const auto places = message.places(view);
        for (std::size_t last = order - 1; last < symbols.size(); ++last) {
          found.push_back({ngram_key(view, &symbols[last], order),
                           text,
                           piece_number,
                           level,
                           {offset + places[last + 1 - order].begin, offset + places[last].end},
                           {}});
          if (!labelled) continue;
          const std::size_t first = last + 1 - order;
          found.back().label =
              label_of(piece, view, symbols.subspan(first, order), places.subspan(first, order));
        }
      }
      ++piece_number;
    });
  }
  return found;
}

}  // namespace whowrote
