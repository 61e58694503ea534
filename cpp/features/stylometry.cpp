#include "features/stylometry.hpp"

#include "support/errors.hpp"

namespace whowrote {
namespace {

constexpr std::int32_t kNoColumn = -1, kManyColumns = -2;

std::uint64_t root(SourceKind kind) { return empty_key(static_cast<std::size_t>(kind)); }

void tokenise(std::u32string_view text, std::vector<Token>& tokens, std::vector<Symbol>& symbols) {
  tokens.clear();
  symbols.clear();
  for_each_token(text, [&](Token token) {
    tokens.push_back(token);
    symbols.push_back(token_symbol(text.substr(token.begin, token.end - token.begin)));
  });
}

// A token as a step of a phrase, which tells ":(" from ": (".
std::uint64_t phrase_step(std::span<const Token> tokens, std::span<const Symbol> symbols,
                          std::size_t first, std::size_t at) {
  const bool attached = at > first && tokens[at].begin == tokens[at - 1].end;
  return symbols[at] + (std::uint64_t{attached} << 32);
}

bool is_ascii_bigram(std::uint64_t bigram) { return (bigram & ~(127ull << 21 | 127)) == 0; }
std::size_t ascii_place(std::uint64_t bigram) { return bigram >> 14 | (bigram & 127); }

}  // namespace

FeatureSet::FeatureSet(const std::vector<FeatureDefinition>& definitions)
    : ascii_bigrams_(128 * 128, kNoColumn) {
  require(!definitions.empty(), "there are no features to count");
  for (const auto& [scale, sources] : definitions) {
    const auto column = static_cast<std::uint32_t>(scales_.size());
    scales_.push_back(scale);
    if (scale == Scale::kAbsent) absence_columns_.push_back(column);
    for (const auto& [kind, pattern] : sources) {
      if (kind != SourceKind::kMeasure) {
        add_pattern(kind, pattern, column);
        continue;
      }
      const auto measure = std::ranges::find_if(measures(), [&](const Measure& known) {
        return std::ranges::equal(known.name, pattern);
      });
      require(measure != measures().end(), "no such measure");
      measures_.emplace_back(&*measure, column);
    }
  }
}

void FeatureSet::add_pattern(SourceKind kind, std::u32string_view pattern, std::uint32_t column) {
  std::vector<std::uint64_t> path;
  if (kind == SourceKind::kPhrase || kind == SourceKind::kOpening) {
    std::vector<Token> tokens;
    std::vector<Symbol> symbols;
    tokenise(pattern, tokens, symbols);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      path.push_back(phrase_step(tokens, symbols, 0, at));
    }
  } else {
    for (const char32_t c : pattern) path.push_back(fold_case(c));
  }
  require(!path.empty(), "a feature's pattern is empty");
  require(kind != SourceKind::kCharacter || path.size() == 1, "a letter must be one character");
  if (kind == SourceKind::kEnding) std::ranges::reverse(path);
  if (kind == SourceKind::kBigram) {
    require(path.size() == 2, "a bigram must be two characters");
    path = {path[0] << 21 | path[1]};
  }
  std::uint64_t key = root(kind);
  std::uint32_t node = 0;
  for (const std::uint64_t step : path) node = nodes_.add(key = extend_key(key, step), 0).id;
  columns_of_node_.resize(nodes_.size());
  auto& columns = columns_of_node_[node];
  if (columns.empty() || columns.back() != column) columns.push_back(column);
  if (kind == SourceKind::kBigram && is_ascii_bigram(path[0])) {
    ascii_bigrams_[ascii_place(path[0])] = columns.size() == 1 ? column : kManyColumns;
  }
}

std::span<FeatureValue> FeatureCounter::operator()(std::u32string_view text) {
  tokenise(text, tokens_, symbols_);
  const Counts counts = take_counts_(text, tokens_, symbols_);
  for (const auto& [measure, column] : features_.measures_)
    sums_.add(column, measure->value(counts));

  const auto credit_entry = [&](SourceKind kind, const Tally::Entry& entry) {
    credit(features_.nodes_.find(extend_key(root(kind), entry.key)), entry.count);
  };
  for (const auto& character : take_counts_.characters().entries()) {
    credit_entry(SourceKind::kCharacter, character);
  }
  for (const auto& bigram : take_counts_.bigrams().entries()) {
    const std::int32_t column = is_ascii_bigram(bigram.key)
                                    ? features_.ascii_bigrams_[ascii_place(bigram.key)]
                                    : kManyColumns;
    if (column >= 0) sums_.add(column, bigram.count);
    if (column == kManyColumns) credit_entry(SourceKind::kBigram, bigram);
  }

  match_phrases(SourceKind::kOpening, 0);
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    match_phrases(SourceKind::kPhrase, at);
    if (tokens_[at].kind != TokenKind::kWord) continue;
    const auto word = text.substr(tokens_[at].begin, tokens_[at].end - tokens_[at].begin);
    match_affix(SourceKind::kEnding, word.rbegin(), word.rend() - 1);
    match_affix(SourceKind::kPrefix, word.begin(), word.end() - 1);
  }

  // An absence starts at 1, so that it is among the columns touched.
  for (const std::uint32_t column : features_.absence_columns_) sums_.add(column, 1);
  const auto found = sums_.drain();
  const float divisors[] = {1, std::max<float>(counts.words, 1), std::max<float>(text.size(), 1)};
  for (auto& [column, value] : found) {
    const Scale scale = features_.scales_[column];
    if (scale < Scale::kPresent) {
      value /= divisors[static_cast<int>(scale)];
    } else {
      value = scale == Scale::kPresent || value == 1;
    }
  }
  return found;
}

void FeatureCounter::credit(std::uint32_t node, float count) {
  if (node == KeyCounter::kAbsent) return;
  for (const std::uint32_t column : features_.columns_of_node_[node]) sums_.add(column, count);
}

void FeatureCounter::match_phrases(SourceKind kind, std::size_t first) {
  std::uint64_t key = root(kind);
  for (std::size_t at = first; at < tokens_.size(); ++at) {
    key = extend_key(key, phrase_step(tokens_, symbols_, first, at));
    const std::uint32_t node = features_.nodes_.find(key);
    if (node == KeyCounter::kAbsent) return;
    credit(node, 1);
  }
}

template <class Iterator>
void FeatureCounter::match_affix(SourceKind kind, Iterator begin, Iterator end) {
  std::uint64_t key = root(kind);
  std::uint32_t longest = KeyCounter::kAbsent;
  for (; begin != end; ++begin) {
    key = extend_key<std::uint64_t>(key, fold_case(*begin));
    const std::uint32_t node = features_.nodes_.find(key);
    if (node == KeyCounter::kAbsent) break;
    if (!features_.columns_of_node_[node].empty()) longest = node;
  }
  credit(longest, 1);
}

}  // namespace whowrote
