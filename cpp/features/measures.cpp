#include "features/measures.hpp"

#include <cmath>

#include "text/layout.hpp"

namespace whowrote {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double short_words(const Counts& c) {
  return c.word_lengths[0] + c.word_lengths[1] + c.word_lengths[2];
}

// Undefined when every word is unique; then one word is taken to be half repeated.
double honore_r(const Counts& c) {
  if (c.words == 0) return 0;
  return 100 * std::log(c.words) * c.distinct_words / std::max(c.distinct_words - c.once, 0.5);
}

#define MEASURE(name, formula) {name, [](const Counts& c) -> double { return formula; }}
#define LENGTH(n) MEASURE("word_length:" #n, ratio(c.word_lengths[n - 1], c.words))

const Measure kMeasures[] = {
    MEASURE("characters", c.characters),
    MEASURE("characters_without_spaces", c.characters - c.spaces),
    MEASURE("uppercase", c.uppercase),
    MEASURE("lowercase", c.lowercase),
    MEASURE("digits", c.digits),
    MEASURE("whitespace", c.spaces),
    MEASURE("tabs", c.tabs),
    MEASURE("special_characters", c.special),
    MEASURE("uppercase_ratio", ratio(c.uppercase, c.letters)),
    MEASURE("digit_ratio", ratio(c.digits, c.characters)),
    MEASURE("whitespace_ratio", ratio(c.spaces, c.characters)),
    MEASURE("letter_ratio", ratio(c.letters, c.characters)),
    MEASURE("delimiter_ratio", ratio(c.punctuation, c.characters)),
    MEASURE("emoji_ratio", ratio(c.emoji, c.emoji + c.words)),
    MEASURE("unique_bigram_ratio", ratio(c.distinct_bigrams, c.characters - 1)),
    MEASURE("words", c.words),
    MEASURE("acronyms", c.acronyms),
    MEASURE("short_words", short_words(c)),
    MEASURE("short_word_ratio", ratio(short_words(c), c.words)),
    MEASURE("word_characters", c.word_characters),
    MEASURE("mean_word_length", ratio(c.word_characters, c.words)),
    MEASURE("distinct_words", c.distinct_words),
    MEASURE("unique_word_ratio", ratio(c.distinct_words, c.words)),
    MEASURE("top_word_ratio", ratio(c.top_word, c.words)),
    MEASURE("hapax_legomena", c.once),
    MEASURE("hapax_dislegomena", c.twice),
    MEASURE("yule_k", 1e4 * ratio(c.squared_frequencies - c.words, c.words* c.words)),
    MEASURE("simpson_d", ratio(c.squared_frequencies - c.words, c.words*(c.words - 1))),
    MEASURE("sichel_s", ratio(c.twice, c.distinct_words)),
    MEASURE("brunet_w", c.words ? std::pow(c.words, std::pow(c.distinct_words, -0.172)) : 0),
    MEASURE("honore_r", honore_r(c)),
    MEASURE("sentences", c.sentences),
    MEASURE("mean_sentence_words", ratio(c.words, c.sentences)),
    MEASURE("mean_sentence_characters", ratio(c.characters, c.sentences)),
    MEASURE("unpunctuated_sentence_ratio", ratio(c.unpunctuated_sentences, c.sentences)),
    MEASURE("lowercase_sentence_ratio", ratio(c.lowercase_sentences, c.sentences)),
    MEASURE("lines", c.lines),
    MEASURE("mean_line_length", ratio(c.line_characters, c.lines)),
    MEASURE("paragraphs", c.paragraphs),
    MEASURE("sentences_per_paragraph", ratio(c.sentences, c.paragraphs)),
    MEASURE("words_per_paragraph", ratio(c.words, c.paragraphs)),
    MEASURE("characters_per_paragraph", ratio(c.line_characters, c.paragraphs)),
    MEASURE("has_paragraph_separators", c.paragraphs > 1),
    MEASURE("indented_paragraph_ratio", ratio(c.indented_paragraphs, c.paragraphs)),
    MEASURE("has_quote", c.quote_position > 0),
    MEASURE("quote_position", ratio(c.quote_position, c.characters)),
    MEASURE("email_signature", c.email_signature),
    MEASURE("phone_signature", c.phone_signature),
    MEASURE("url_signature", c.url_signature),
    // clang-format off
    LENGTH(1), LENGTH(2), LENGTH(3), LENGTH(4), LENGTH(5), LENGTH(6), LENGTH(7), LENGTH(8),
    LENGTH(9), LENGTH(10), LENGTH(11), LENGTH(12), LENGTH(13), LENGTH(14), LENGTH(15), LENGTH(16),
    LENGTH(17), LENGTH(18), LENGTH(19), LENGTH(20),
    // clang-format on
};

// From 1, or 0 for none: a quotation mark, "[quote", or ">" at the start of a line.
std::size_t find_quote(std::u32string_view text, std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    if (token.kind != TokenKind::kSymbol) continue;
    const std::size_t at = token.begin;
    const bool opens_reply = text[at] == '>' && (at == 0 || text[at - 1] == '\n');
    if (opens_reply || std::u32string_view(U"\"“„«「").find(text[at]) != text.npos ||
        text.substr(at).starts_with(U"[quote")) {
      return at + 1;
    }
  }
  return 0;
}

void find_signatures(std::u32string_view line, Counts& counts) {
  constexpr std::size_t kPhoneDigits = 7;
  const auto word_at = [&](std::size_t at) { return at < line.size() && has(line[at], kWordPart); };
  std::size_t digits = 0;
  bool in_address = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char32_t c = line[at];
    if (has(c, kLetter)) {
      digits = 0;
    } else if (has(c, kDigit)) {
      if (++digits >= kPhoneDigits) counts.phone_signature = 1;
    } else {
      if (c != ' ' && c != '-' && c != '(' && c != ')') digits = 0;
      if (c == '.' && in_address && word_at(at + 1)) counts.email_signature = 1;
      in_address = c == '@' ? word_at(at - 1) && word_at(at + 1) : in_address && c == '-';
      if ((c == ':' && line.substr(at).starts_with(U"://")) ||
          (c == '.' && line.substr(0, at).ends_with(U"www"))) {
        counts.url_signature = 1;
      }
    }
  }
}

}  // namespace

std::span<const Measure> measures() { return kMeasures; }

Counts CountTaker::operator()(std::u32string_view text, std::span<const Token> tokens,
                              std::span<const Symbol> symbols) {
  Counts counts{};
  count_characters(text, counts);
  count_words(text, tokens, symbols, counts);
  for_each_sentence(text, tokens, [&](char32_t first, bool punctuated) {
    ++counts.sentences;
    counts.unpunctuated_sentences += !punctuated;
    counts.lowercase_sentences += has(first, kLower);
  });
  std::u32string_view last_line;
  for_each_line(text, [&](std::u32string_view line, bool starts_paragraph) {
    ++counts.lines;
    counts.line_characters += line.size();
    counts.paragraphs += starts_paragraph;
    counts.indented_paragraphs += starts_paragraph && has(line[0], kSpace);
    last_line = line;
  });
  counts.quote_position = find_quote(text, tokens);
  find_signatures(last_line, counts);
  return counts;
}

void CountTaker::count_characters(std::u32string_view text, Counts& counts) {
  characters_.reset(std::min<std::size_t>(text.size(), kCodePoints));
  bigrams_.reset(text.size());
  std::uint32_t uppercase = 0, lowercase = 0;
  std::uint64_t previous = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    uppercase += has(text[at], kUpper);
    lowercase += has(text[at], kLower);
    const char32_t folded = fold_case(text[at]);
    characters_.add(folded);
    if (at > 0) bigrams_.add(previous << 21 | folded);
    previous = folded;
  }
  for (const auto& [c, count, slot] : characters_.entries()) {
    counts.letters += count * has(c, kLetter);
    counts.digits += count * has(c, kDigit);
    counts.spaces += count * has(c, kSpace);
    counts.tabs += count * (c == '\t');
    counts.punctuation += count * has(c, kPunctuation);
    counts.special += count * !has(c, kLetter | kDigit | kSpace | kMark);
  }
  counts.characters = text.size();
  counts.uppercase = uppercase;
  counts.lowercase = lowercase;
  counts.distinct_bigrams = bigrams_.entries().size();
}

void CountTaker::count_words(std::u32string_view text, std::span<const Token> tokens,
                             std::span<const Symbol> symbols, Counts& counts) {
  words_.reset(tokens.size());
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    counts.emoji += tokens[i].kind == TokenKind::kEmoji;
    if (tokens[i].kind != TokenKind::kWord) continue;
    const auto word = text.substr(tokens[i].begin, tokens[i].end - tokens[i].begin);
    ++counts.words;
    counts.word_characters += word.size();
    ++counts.word_lengths[std::min(word.size(), kLongestWord) - 1];
    counts.acronyms += std::ranges::all_of(word, [](char32_t c) { return has(c, kUpper); }) &&
                       word.size() >= 2 && word.size() <= 5;
    words_.add(symbols[i]);
  }
  counts.distinct_words = words_.entries().size();
  for (const auto& word : words_.entries()) {
    counts.once += word.count == 1;
    counts.twice += word.count == 2;
    counts.top_word = std::max<double>(counts.top_word, word.count);
    counts.squared_frequencies += static_cast<double>(word.count) * word.count;
  }
}

}  // namespace whowrote
