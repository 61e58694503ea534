#include "evidence/screen.hpp"

#include <array>
#include <bit>
#include <utility>

#include "kernels/lanes.hpp"
#include "support/errors.hpp"
#include "text/characters.hpp"

namespace whowrote {
namespace {

constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15;
constexpr std::uint32_t kPassageLetters = 32, kShortestCopy = 12, kMostProbes = 64;

// A character's code has a hash of it in the high bits if it is content, and these in the low.
constexpr std::uint32_t kVisible = 1, kIsLetter = 2, kIsUnspaced = 4, kJoins = 8,
                        kContent = 1u << 31;
// How many of a text's spellings are looked up.
constexpr std::size_t kSampledSpellings = 32;
constexpr std::size_t kContext = 3, kSpare = 16;

std::uint32_t code_of(char32_t c) {
  const std::uint64_t scrambled = fold_case(c) * kMix;
  const auto hash = static_cast<std::uint32_t>((scrambled ^ scrambled >> 31) * kMix >> 32) & ~15u;
  return has(c, kLetter | kDigit | kMark | kPictograph) * (hash | kContent) |
         !has(c, kSpace) * kVisible | has(c, kLetter) * kIsLetter |
         has(c, kUnspaced) * kIsUnspaced | (has(c, kLetter | kMark) && !has(c, kUnspaced)) * kJoins;
}

const auto kCommonCodes = [] {
  std::array<std::uint32_t, 0x500> codes;
  for (char32_t c = 0; c < codes.size(); ++c) codes[c] = code_of(c);
  return codes;
}();

std::uint32_t count_words(std::span<const std::uint32_t> codes) {
  std::uint32_t halves = 0, word = 0, previous = 0;
  const auto count = [&](std::uint32_t hash, std::uint32_t worth) {
    if (hash != 0 && std::exchange(previous, hash) != hash) halves += worth;
  };
  for (const std::uint32_t code : codes) {
    if (code & kIsUnspaced) {
      count(code, 1);
    } else if (code & kIsLetter) {
      word = word * 31 + code;
    } else if (!(code & kVisible)) {
      count(std::exchange(word, 0), 2);
    }
    if (halves >= 2 * TextProbe::kEnoughWords) return halves / 2;
  }
  count(word, 2);
  return halves / 2;
}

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

// Estimated from an even sample.
std::int32_t count_familiar(const ScreenTables& tables, std::span<const std::uint32_t> spellings) {
  const std::size_t sample = std::min(spellings.size(), kSampledSpellings + spellings.size() / 16);
  if (sample == 0) return 0;
  const std::size_t step = (spellings.size() << 16) / sample;
  std::size_t familiar = 0;
  for (std::size_t i = 0; i < sample; ++i) {
    const std::size_t bit = spelling_bit(spellings[i * step >> 16], tables.spellings.size() * 64);
    familiar += tables.spellings[bit / 64] >> bit % 64 & 1;
  }
  return static_cast<std::int32_t>(familiar * step >> 16);
}

}  // namespace

void TextProbe::read(const Text& raw) {
  vectorised([&](auto isa) {
    const std::u32string_view text = decode_(raw);
    const std::size_t size = text.size(), room = kContext + size + kSpare;
    if (codes_.size() < room) {
      for (auto* buffer : {&codes_, &hashes_, &kept_}) buffer->resize(room);
      passages_.resize(room);
    }
    std::uint32_t* __restrict codes = codes_.data() + kContext, * __restrict hashes = hashes_.data(),
                              *kept = kept_.data();
    for (std::size_t at = 0; at < size; ++at) {
      codes[at] = text[at] < kCommonCodes.size() ? kCommonCodes[text[at]] : code_of(text[at]);
    }
    words = count_words({codes, size});
    hash_passages({kept, keep(isa, codes, codes, size, kContent, false, kept)});

    // Whole vectors at a time; what lies past the end is never kept.
    std::fill_n(codes + size, kSpare, 0);
    std::uint32_t visible = 0;
    for (std::size_t at = 0; at < (size + kSpare - 1) / kSpare * kSpare; ++at) {
      const std::uint32_t* code = codes + at;
      std::uint32_t hash = *code, joined = *code;
      for (std::size_t back = 1; back <= kContext; ++back) {
        joined &= *(code - back);
        hash += joined & kJoins ? *(code - back) >> 2 * back : 0;
      }
      hashes[at] = *code & kIsLetter ? hash | 1 : 0;
      visible += *code & kVisible;
    }
    length = visible;
    spellings = {kept, keep(isa, hashes, hashes, size, 1, false, kept)};
  });
}

void TextProbe::hash_passages(std::span<const std::uint32_t> content) {
  std::uint64_t *passage = passages_.data(), window = 0, whole = 0;
  const std::size_t lead = std::min<std::size_t>(content.size(), kPassageLetters - 1);
  // Two bits a letter, so the last 32 letters decide the window.
  const auto advance = [&](std::uint32_t code) {
    window = (window << 2) + code;
    whole += std::rotl(window, 32) * window;
  };
  for (const std::uint32_t code : content.first(lead)) advance(code);
  for (const std::uint32_t code : content.subspan(lead)) {
    advance(code);
    *passage = window;
    passage += window < std::uint64_t{1} << 60;
  }
  *passage++ = fingerprint = whole;
  passages = {passages_.data(), content.size() < kShortestCopy ? passages_.data() : passage};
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
                                     LargeVector<std::uint32_t>(4 * passages.size() + 16), 0};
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
  // Passages are looked up a few texts after they are asked for.
  constexpr std::size_t kRun = 16;
  workers.for_each((texts.size() + kRun - 1) / kRun, 16, [&] {
    return
        [&, probe = TextProbe(), passages = std::vector<std::uint64_t>()](std::size_t run) mutable {
          const std::size_t first = run * kRun, count = std::min(kRun, texts.size() - first);
          std::array<std::size_t, kRun + 1> starts{};
          passages.clear();
          for (std::size_t i = 0; i < count; ++i) {
            prefetch(texts[std::min(first + i + 8, texts.size() - 1)]);
            probe.read(texts[first + i]);
            results[first + i] = {static_cast<std::int32_t>(probe.length),
                                  static_cast<std::int32_t>(probe.words),
                                  static_cast<std::int32_t>(probe.spellings.size()),
                                  count_familiar(tables, probe.spellings), 0};
            for (const std::uint64_t passage : probe.passages) {
              __builtin_prefetch(&tables.passages[passage_home(passage, tables.passages.size())]);
              passages.push_back(passage);
            }
            starts[i + 1] = passages.size();
          }
          for (std::size_t i = 0; i < count; ++i) {
            std::size_t copied = 0;
            bool found = false;
            for (std::size_t at = starts[i]; at < starts[i + 1]; ++at) {
              copied += found = tables.passages[passage_slot(tables.passages, passages[at])] ==
                                passage_check(passages[at]);
            }
            results[first + i].is_copy = is_copy(found, copied, starts[i + 1] - starts[i]);
          }
        };
  });
}

}  // namespace whowrote
