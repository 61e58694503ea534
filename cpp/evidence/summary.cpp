#include "evidence/summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/exp.hpp"
#include "kernels/lanes.hpp"
#include "kernels/reduce.hpp"
#include "support/errors.hpp"

namespace whowrote {
namespace {

constexpr std::size_t kLanes = 16, kFewCandidates = 32;
constexpr float kLowest = -std::numeric_limits<float>::infinity();

// Each lane's best score belongs to a different author, so the `top`-th best of those is a floor
// under the `top` best scores.
template <class Isa>
float floor_under_top(Isa isa, std::span<const float> scores, std::size_t top) {
  using Floats = Vector<float, isa.bytes>;
  if (top > kLanes) return kLowest;
  std::array<float, kLanes> best;
  for (std::size_t lane = 0; lane < kLanes; lane += isa.bytes / sizeof(float)) {
    Floats highest = load<Floats>(&scores[lane]);
    for (std::size_t at = kLanes + lane; at < scores.size(); at += kLanes) {
      const auto next = load<Floats>(&scores[at]);
      highest = next > highest ? next : highest;
    }
    store(&best[lane], highest);
  }
  std::array<float, kLanes + 1> by_rank;
  by_rank.fill(kLowest);
  for (const float score : best)
    by_rank[std::popcount(at_least_bits(isa, best.data(), score))] = score;
  while (by_rank[top] == kLowest && top < kLanes) ++top;
  return by_rank[top];
}

}  // namespace

Summariser::Summariser(std::size_t authors, std::size_t top, std::size_t rows)
    : authors_(authors),
      top_(top),
      odds_((authors + kLanes - 1) / kLanes * kLanes),
      table_(rows * stride(), kLowest),
      candidate_scores_(stride() + kFewCandidates),
      candidates_(stride()) {
  require(top >= 1 && top <= authors, "top is out of range");
}

void Summariser::select(std::size_t row, std::int32_t* authors, float* scores) {
  scores_ = std::span(table_).subspan(row * stride(), stride());
  vectorised([&](auto isa) {
    const float floor = floor_under_top(isa, scores_, top_);
    std::int32_t* candidates = candidates_.data();
    float* values = candidate_scores_.data();
    std::fill_n(values, kFewCandidates, kLowest);
    std::size_t count = 0;
    for (std::size_t first = 0; first < authors_; first += 64) {
      std::uint64_t bits = 0;
      for (std::size_t at = first; at < std::min(first + 64, authors_); at += kLanes) {
        bits |= std::uint64_t{at_least_bits(isa, &scores_[at], floor)} << (at - first);
      }
      if (authors_ - first < 64) bits &= (std::uint64_t{1} << (authors_ - first)) - 1;
      for (; bits; bits &= bits - 1, ++count) {
        values[count] = scores_[candidates[count] = first + std::countr_zero(bits)];
      }
    }
    require(count >= top_, "the model gave a score that is not a number");

    if (count <= kFewCandidates) {
      // A candidate's place is the number at least as good, less the equals still to come.
      std::array<std::int32_t, kFewCandidates + 1> ranked{};
      std::array<std::uint8_t, kFewCandidates + 1> equals{};
      for (std::size_t i = count; i-- > 0;) {
        const int place = std::popcount(at_least_bits(isa, values, values[i]) |
                                        at_least_bits(isa, values + kLanes, values[i]) << kLanes);
        ranked[place - 1 - equals[place]++] = candidates[i];
      }
      std::copy_n(ranked.begin(), top_, authors);
    } else {
      std::partial_sort(candidates, candidates + top_, candidates + count, [&](int a, int b) {
        return scores_[a] > scores_[b] || (scores_[a] == scores_[b] && a < b);
      });
      std::copy_n(candidates, top_, authors);
    }
    for (std::size_t i = 0; i < top_; ++i) scores[i] = scores_[authors[i]];
  });
}

Summary Summariser::weigh(const QueryScale& scale, float shortlist_probability,
                          const std::int32_t* authors, float* probabilities) {
  return vectorised([&](auto isa) {
    const std::size_t padded = scores_.size();
    const float* __restrict scores = scores_.data();
    float* __restrict odds = odds_.data();
    const std::span<const float> all_odds(odds, authors_);
    const float mean = sum_of(std::span(scores, authors_)) / authors_, best = scores[authors[0]];
    for (std::size_t a = 0; a < padded; ++a) odds[a] = (scores[a] - mean) * (scores[a] - mean);
    const float spread = std::sqrt(sum_of(all_odds) / authors_) + scale.spread_floor;
    const float sharpness = scale.base_sharpness * std::pow(spread, scale.spread_power);

    for (std::size_t a = 0; a < padded; ++a) odds[a] = exp_negative((scores[a] - best) * sharpness);
    odds[authors[0]] = 0;
    const float others = sum_of(all_odds);
    odds[authors[0]] = 1;
    for (std::size_t i = 0; i < top_; ++i) probabilities[i] = odds[authors[i]] / (1 + others);

    const float floor =
        std::min(exp_negative(-scale.shortlist_gap), shortlist_probability * (1 + others));
    std::size_t shortlist = 0;
    for (std::size_t a = 0; a < padded; a += kLanes) {
      shortlist += std::popcount(at_least_bits(isa, odds + a, floor));
    }
    return Summary{mean, sharpness, others, static_cast<float>(std::min(shortlist, authors_))};
  });
}

}  // namespace whowrote
