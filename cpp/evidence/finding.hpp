// What is asked of the pipeline, and what it answers.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/scale.hpp"

namespace whowrote {

// As in whowrote/results/remarks.py, which has the words.
enum class Status : std::uint8_t {
  kAssessed,
  kTooShort,
  kUnfamiliar,
  kCopy,
  kUncalibrated,
  kApart
};
enum class Doubt : std::uint8_t { kNone, kOnePhrase, kFewHabits, kRepeatedText };

// A band of lengths, at the rates that were asked for.
struct Limits {
  float amount;
  float shortlist_gap;  // In log odds below first place.
  float threshold;      // That a match must pass.
};

struct Standard {
  Scale scale;
  std::vector<Limits> bands;  // By amount; never empty.

  Limits at(float amount) const {
    std::size_t above = 0;
    while (above < bands.size() && bands[above].amount < amount) ++above;
    if (above == 0) return bands.front();
    if (above == bands.size()) return bands.back();
    const Limits &low = bands[above - 1], &high = bands[above];
    const float share = (amount - low.amount) / (high.amount - low.amount);
    return {amount, std::lerp(low.shortlist_gap, high.shortlist_gap, share),
            std::lerp(low.threshold, high.threshold, share)};
  }
};

struct Request {
  std::size_t top;
  // The authors who may be named, if not all. A match then rests on the best one's likelihood
  // ratio, and not on the match strength.
  std::optional<std::vector<std::int32_t>> suspects;
  std::optional<std::size_t> focus;  // The author whose ratio is wanted.
  float stranger_prior;
  float shortlist_probability;  // An author this probable is on the shortlist whatever the gap.
  float caution;  // What the witness must find beyond its bar, at a low false alarm rate.
  // To save time, only a query that comes near a match is masked and corroborated, unless this is
  // set.
  bool thorough;
  std::optional<Standard> single, pooled;  // Neither, without calibration.

  const Standard* standard(bool is_pooled) const {
    return is_pooled && pooled ? &*pooled : single ? &*single : nullptr;
  }
};

// Whatever cannot be supported is NaN, or no match.
struct Finding {
  std::int64_t length;  // Characters besides white space.
  float unknown, log10_ratio, focus_score;
  float strength;  // What was held against the threshold.
  float support;   // As in Corroboration: minus infinity for an author apart, and NaN if not asked.
  float discount;  // The share of the suspects' probability that the guards spread evenly.
  std::int32_t shortlist;
  std::uint8_t status, removed, doubt;
  bool matched, pooled;
};

// Where one query's answers go.
struct Answer {
  Finding& finding;
  std::span<std::int32_t> authors;  // These three have an entry for each of the top places.
  std::span<float> scores, probabilities;
  std::span<float> every_score;  // Empty unless they are wanted.
};

}  // namespace whowrote
