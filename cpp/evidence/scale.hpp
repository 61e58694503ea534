// What calibration learnt about one kind of query, single or pooled, and what follows from it.
// Python fits the weights to the terms that are defined here; their meaning is part of the model
// format.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "evidence/softmax.hpp"

namespace whowrote {

// A query's scores in brief.
struct Summary {
  float amount;  // Log length about the middle of what was validated, and never beyond it.
  float best, mean, sharpness;
  float others;  // The summed odds of all but first place.
  float authors;
};

// Keeps logarithms and exponentials finite in single precision.
inline constexpr float kTiny = 1e-30f, kMostLogOdds = 30;

inline constexpr std::array kSharpnessTerms = {"constant", "amount", "amount_squared"};
using SharpnessTerms = std::array<float, kSharpnessTerms.size()>;

inline SharpnessTerms sharpness_terms(float amount) { return {1, amount, amount * amount}; }

inline constexpr std::array kPresenceTerms = {"constant", "amount", "log_mean_odds", "margin",
                                              "log_mean_odds_by_amount"};
using PresenceTerms = std::array<float, kPresenceTerms.size()>;

// What tells an author's text from a stranger's: how far the best stand out of the crowd.
inline PresenceTerms presence_terms(const Summary& query) {
  const float lead = query.sharpness * (query.best - query.mean);
  const float log_mean_odds = lead + std::log((1 + query.others) / query.authors);
  const float margin = query.others < 1 ? -std::log(query.others + kTiny) : 0;
  return {1, query.amount, log_mean_odds, std::min(margin, kMostLogOdds),
          log_mean_odds * query.amount};
}

inline constexpr std::array kRatioTerms = {"constant", "amount", "log_odds", "positive_log_odds",
                                           "lead"};
using RatioTerms = std::array<float, kRatioTerms.size()>;

// The evidence for the author with this score, against the rest and against the crowd.
inline RatioTerms ratio_terms(const Summary& query, float score) {
  const float behind = query.sharpness * (score - query.best);
  const float rest = behind < 0 ? 1 + query.others - std::exp(behind) : query.others;
  const float log_odds = std::clamp(behind - std::log(std::max(rest, kTiny) / (query.authors - 1)),
                                    -kMostLogOdds, kMostLogOdds);
  return {1, query.amount, log_odds, std::max(log_odds, 0.0f),
          query.sharpness * (score - query.mean)};
}

template <std::size_t Count>
float combine(const std::array<float, Count>& weights, const std::array<float, Count>& terms) {
  float sum = 0;
  for (std::size_t i = 0; i < Count; ++i) sum += weights[i] * terms[i];
  return sum;
}

// The log odds that first place is the writer, were half of all queries strangers'.
inline float match_strength(float others, float presence) {
  const float absence = std::exp(-std::clamp(presence, -2 * kMostLogOdds, 2 * kMostLogOdds));
  return -std::log(others + (1 + others) * absence);
}

struct Scale {
  std::array<float, 2> span;  // The log lengths that were validated.
  // Sharpness is exp(these terms) times (the scores' deviation + spread_floor) ^ spread_power.
  SharpnessTerms sharpness;
  float spread_floor, spread_power;
  PresenceTerms presence;
  float presence_limit;  // The log odds, either way, that so many strangers can support.
  RatioTerms ratio;
  std::array<float, 2> ratio_bounds;  // In log10.

  float amount(std::size_t length) const {
    const float log_length = std::log(static_cast<float>(std::max<std::size_t>(length, 1)));
    return std::min(std::max(log_length, span[0]), span[1]) - (span[0] + span[1]) / 2;
  }

  // Leaves the authors' odds in `softmax`.
  Summary summarise(std::span<const float> row, std::size_t first, std::size_t length,
                    Softmax& softmax) const {
    const auto [mean, deviation] = softmax.moments(row);
    const float at = amount(length);
    const float sharp = std::exp(combine(sharpness, sharpness_terms(at)) +
                                 spread_power * std::log(deviation + spread_floor));
    return {at, row[first], mean, sharp, softmax.weigh(row, first, sharp), float(row.size())};
  }

  // The log likelihood ratio for a known author against a stranger.
  float presence_odds(const Summary& query) const {
    return combine(presence, presence_terms(query));
  }

  // For the author with this score against another writer. It is not yet bounded.
  float log10_ratio(const Summary& query, float score) const {
    return combine(ratio, ratio_terms(query, score)) / std::log(10.0f);
  }

  float bounded(float log10_ratio) const {
    return std::min(std::max(log10_ratio, ratio_bounds[0]), ratio_bounds[1]);
  }
};

}  // namespace whowrote
