// Counts a chosen set of stylometric features.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "features/measures.hpp"
#include "support/key_counter.hpp"

namespace whowrote {

// Where a feature's count comes from. Letter case never matters.
enum class SourceKind {
  kMeasure,  // One of measures(), by name.
  kPhrase,   // One or more tokens, spaced as given.
  kOpening,  // A phrase that starts the text.
  kEnding,   // The longest listed ending of a longer word.
  kPrefix,   // The longest listed beginning of a longer word.
  kCharacter,
  kBigram,
};

enum class Scale { kCount, kPerWord, kPerCharacter, kPresent, kAbsent };

// The sum of its sources' counts, scaled.
struct FeatureDefinition {
  Scale scale;
  std::vector<std::pair<SourceKind, std::u32string>> sources;
};

struct FeatureValue {
  std::uint32_t column;
  float value;
};

// Sums into columns, and remembers which it has touched.
class SparseSum {
 public:
  explicit SparseSum(std::size_t columns) : sums_(columns), touched_(columns + 1) {}

  // The value must not be negative.
  void add(std::uint32_t column, float value) {
    touched_[size_].column = column;
    size_ += (sums_[column] == 0) & (value > 0);
    sums_[column] += value;
  }

  // Returns the positive sums, valid until the next add, and starts again.
  std::span<FeatureValue> drain() {
    const std::span found(touched_.data(), std::exchange(size_, 0));
    for (FeatureValue& entry : found) entry.value = std::exchange(sums_[entry.column], 0);
    return found;
  }

 private:
  std::vector<float> sums_;
  std::vector<FeatureValue> touched_;
  std::size_t size_ = 0;
};

class FeatureSet {
 public:
  explicit FeatureSet(const std::vector<FeatureDefinition>& definitions);
  std::size_t size() const { return scales_.size(); }

 private:
  friend class FeatureCounter;

  void add_pattern(SourceKind kind, std::u32string_view pattern, std::uint32_t column);

  std::vector<Scale> scales_;
  std::vector<std::uint32_t> absence_columns_;
  std::vector<std::pair<const Measure*, std::uint32_t>> measures_;
  // A trie of all patterns, whose nodes are keyed by the hash of their path.
  KeyCounter nodes_;
  std::vector<std::vector<std::uint32_t>> columns_of_node_;
  // The one column of an ASCII bigram, where it has only one: most of what a text holds.
  std::vector<std::int32_t> ascii_bigrams_;
};

// One thread's counter.
class FeatureCounter {
 public:
  explicit FeatureCounter(const FeatureSet& features)
      : features_(features), sums_(features.size()) {}

  // The text's features that are not zero, valid until the next call.
  std::span<FeatureValue> operator()(std::u32string_view text);

 private:
  void credit(std::uint32_t node, float count);
  void match_phrases(SourceKind kind, std::size_t first);
  template <class Iterator>
  void match_affix(SourceKind kind, Iterator begin, Iterator end);

  const FeatureSet& features_;
  CountTaker take_counts_;
  SparseSum sums_;
  std::vector<Token> tokens_;
  std::vector<Symbol> symbols_;
};

}  // namespace whowrote
