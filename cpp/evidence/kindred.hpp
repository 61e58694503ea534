// In a population of two languages, all the writers of a text's language stand above the rest, and
// none can stand far above the whole. So the witness sets a suspect among those alone.
#pragma once

#include <cmath>
#include <optional>
#include <span>

namespace whowrote {

// The deviation of few authors is uncertain, which widens the tail as it does Student's t.
inline float widening(std::size_t authors) { return 1 + 2.0f / authors; }

// As the witness's standing, if enough of the others claim hardly any of a long text, and enough
// claim their share. The limits are judgements.
inline std::optional<float> standing_among_kindred(std::span<const float> totals,
                                                   std::span<const float> reaches,
                                                   std::size_t suspect, std::size_t words) {
  constexpr std::size_t kFewestWords = 40, kFewestKindred = 8;
  constexpr float kLeastOfLevel = 0.35f, kMostKindred = 0.85f;
  if (words < kFewestWords) return {};
  const auto for_others = [&](float least, auto visit) {
    for (std::size_t author = 0; author < totals.size(); ++author) {
      if (author != suspect && totals[author] >= least * reaches[author])
        visit(totals[author], reaches[author]);
    }
  };
  // Weighted by the totals, this is the level of those who claim the text.
  float squares = 0, products = 0;
  for_others(
      0, [&](float total, float reach) { squares += total * total, products += total * reach; });
  if (!(products > 0)) return {};
  const float least = kLeastOfLevel * squares / products;
  std::size_t kindred = 0;
  float claimed = 0, reached = 0;
  for_others(least,
             [&](float total, float reach) { ++kindred, claimed += total, reached += reach; });
  if (kindred < kFewestKindred || kindred > kMostKindred * totals.size()) return {};
  const auto excess = [&](float total, float reach) { return total - claimed / reached * reach; };
  squares = 0;
  for_others(least,
             [&](float total, float reach) { squares += std::pow(excess(total, reach), 2.0f); });
  if (!(squares > 0)) return {};
  return excess(totals[suspect], reaches[suspect]) / std::sqrt(squares / (kindred - 1)) *
         widening(totals.size()) / widening(kindred);
}

}  // namespace whowrote
