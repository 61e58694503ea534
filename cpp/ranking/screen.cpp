#include "ranking/screen.hpp"

#include <array>
#include <bit>
#include <utility>

#include "support/errors.hpp"
#include "text/characters.hpp"

namespace whowrote {
namespace {

constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15;
constexpr std::uint32_t kPassageLetters = 32, kShortestCopy = 12, kMostProbes = 64;

// What a character does to each running value, so that reading has no branches.
struct Effect {
  std::uint64_t hash;
  std::uint32_t history_mask;  // An unspaced letter stands alone, and a non-letter ends the word.
  std::uint8_t is_letter, is_content, is_visible, is_unspaced;
};

Effect effect_of(char32_t c) {
  const std::uint64_t scrambled = fold_case(c) * kMix;
  const bool is_content = has(c, kLetter | kDigit | kMark | kPictograph);
  return {is_content ? (scrambled ^ scrambled >> 31) * kMix : 0,
          has(c, kLetter | kMark) && !has(c, kUnspaced) ? ~0u : 0,
          has(c, kLetter),
          is_content,
          !has(c, kSpace),
          has(c, kUnspaced)};
}

const auto kCommonEffects = [] {
  std::array<Effect, 0x500> effects;
  for (char32_t c = 0; c < effects.size(); ++c) effects[c] = effect_of(c);
  return effects;
}();

std::size_t spelling_bit(std::uint32_t spelling, std::size_t bits) {
  return std::uint64_t{spelling * 0x9E3779B1u} * bits >> 32;
}

std::uint32_t passage_check(std::uint64_t passage) {
  return static_cast<std::uint32_t>(passage * kMix >> 8) | 1;
}
std::size_t passage_home(std::uint64_t passage, std::size_t slots) {
  return (passage * kMix >> 32) * slots >> 32;
}

// The slot that holds the passage, or else an empty one.
std::size_t passage_slot(std::span<const std::uint32_t> slots, std::uint64_t passage) {
  std::size_t at = passage_home(passage, slots.size());
  for (std::uint32_t probes = 0; probes < kMostProbes; ++probes) {
    if (slots[at] == 0 || slots[at] == passage_check(passage)) break;
    at = at + 1 == slots.size() ? 0 : at + 1;
  }
  return at;
}

}  // namespace

void TextProbe::read(const Text& raw) {
  const std::u32string_view text = decode_(raw);
  if (spellings_.size() <= text.size()) {
    spellings_.resize(text.size() + 1);
    passages_.resize(text.size() + 1);
  }
  std::uint32_t* spelling = spellings_.data();
  std::uint64_t* passage = passages_.data();
  std::uint32_t history = 0, visible = 0, content = 0, half_words = 0, in_word = 0;
  std::uint64_t window = 0, whole = 0;
  for (const char32_t c : text) {
    const Effect effect = c < kCommonEffects.size() ? kCommonEffects[c] : effect_of(c);
    visible += effect.is_visible;
    content += effect.is_content;
    const std::uint32_t spaced_letter = effect.is_letter & effect.history_mask;
    half_words += 2 * (spaced_letter & ~in_word) + effect.is_unspaced;
    in_word = (in_word | spaced_letter) & effect.is_visible;

    *spelling =
        ((history << 8) & effect.history_mask) + static_cast<std::uint32_t>(effect.hash >> 32);
    history = *spelling & effect.history_mask;
    spelling += effect.is_letter;

    // Two bits a letter, so the last 32 letters decide the window.
    window = (window << 2 * effect.is_content) + effect.hash;
    whole += window & -std::uint64_t{effect.is_content};
    *passage = window;
    passage += effect.is_content & (window >> 60 == 0) & (content >= kPassageLetters);
  }
  *passage++ = fingerprint = whole;
  length = visible;
  words = half_words / 2;
  spellings = {spellings_.data(), spelling};
  passages = {passages_.data(), content < kShortestCopy ? passages_.data() : passage};
}

ScreenTablesOf<LargeVector> build_screen(Texts known, const Workers& workers) {
  std::size_t characters = 0;
  for (const Text& text : known) characters += text.size;
  const std::size_t bits = std::clamp<std::size_t>(std::bit_ceil(characters), 1 << 17, 1 << 20);
  struct Sightings {
    std::uint32_t last_text, texts, uses;
  };
  LargeVector<Sightings> sightings(bits);
  std::vector<std::uint64_t> passages;
  TextProbe probe;
  for (std::uint32_t text = 0; text < known.size(); ++text) {
    if (text % 4096 == 0) workers.check_interrupt();
    probe.read(known[text]);
    for (const std::uint32_t spelling : probe.spellings) {
      Sightings& seen = sightings[spelling_bit(spelling, bits)];
      seen.texts += std::exchange(seen.last_text, text + 1) != text + 1;
      ++seen.uses;
    }
    passages.insert(passages.end(), probe.passages.begin(), probe.passages.end());
  }

  ScreenTablesOf<LargeVector> tables{LargeVector<std::uint64_t>(bits / 64),
                                     LargeVector<std::uint32_t>(3 * passages.size() + 16), 0};
  std::uint64_t uses = 0, familiar_uses = 0;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    tables.spellings[bit / 64] |= std::uint64_t{sightings[bit].texts >= 2} << bit % 64;
    uses += sightings[bit].uses;
    familiar_uses += sightings[bit].texts >= 3 ? sightings[bit].uses : 0;
  }
  tables.familiarity = static_cast<double>(familiar_uses) / std::max<std::uint64_t>(uses, 1);
  for (const std::uint64_t passage : passages) {
    tables.passages[passage_slot(tables.passages, passage)] = passage_check(passage);
  }
  return tables;
}

void screen(const ScreenTables& tables, Texts texts, Screening* results, const Workers& workers) {
  require(!tables.spellings.empty() && !tables.passages.empty(), "the model's screen is damaged");
  workers.for_each(texts.size(), 256, [&] {
    return [&, probe = TextProbe()](std::size_t i) mutable {
      __builtin_prefetch(texts[std::min(i + 2, texts.size() - 1)].units);
      probe.read(texts[i]);
      for (const std::uint64_t passage : probe.passages) {
        __builtin_prefetch(&tables.passages[passage_home(passage, tables.passages.size())]);
      }
      std::int32_t familiar = 0;
      for (const std::uint32_t spelling : probe.spellings) {
        const std::size_t bit = spelling_bit(spelling, tables.spellings.size() * 64);
        familiar += tables.spellings[bit / 64] >> bit % 64 & 1;
      }
      std::size_t copied = 0;
      bool whole_is_known = false;
      for (const std::uint64_t passage : probe.passages) {
        whole_is_known =
            tables.passages[passage_slot(tables.passages, passage)] == passage_check(passage);
        copied += whole_is_known;
      }
      results[i] = {static_cast<std::int32_t>(probe.length), static_cast<std::int32_t>(probe.words),
                    static_cast<std::int32_t>(probe.spellings.size()), familiar,
                    is_copy(whole_is_known, copied, probe.passages.size())};
    };
  });
}

}  // namespace whowrote
