#include "evidence/screen.hpp"

#include <bit>
#include <utility>

#include "support/errors.hpp"

namespace whowrote {
namespace {

constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15;
constexpr std::uint32_t kMostProbes = 64;
// How many of a text's spellings are looked up.
constexpr std::size_t kSampledSpellings = 32;
// Of the familiarity of known text. Keyboard noise has about a fifth of it.
constexpr double kLeastFamiliarity = 0.5;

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
std::size_t count_familiar(const ScreenTables& tables, std::span<const std::uint32_t> spellings) {
  const std::size_t sample = std::min(spellings.size(), kSampledSpellings + spellings.size() / 16);
  if (sample == 0) return 0;
  const std::size_t step = (spellings.size() << 16) / sample;
  std::size_t familiar = 0;
  for (std::size_t i = 0; i < sample; ++i) {
    const std::size_t bit = spelling_bit(spellings[i * step >> 16], tables.spellings.size() * 64);
    familiar += tables.spellings[bit / 64] >> bit % 64 & 1;
  }
  return familiar * step >> 16;
}

}  // namespace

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

Screener::Screener(const ScreenTables& tables, Pulse& pulse) : tables_(tables), pulse_(pulse) {
  require(!tables.spellings.empty() && !tables.passages.empty(), "the model's screen is damaged");
}

Screener::Copying Screener::copying(const Screening& text) const {
  bool any = false, last = false;
  const bool most = is_copy(
      std::span(passages_).subspan(text.first_passage, text.passages), [&](std::uint64_t passage) {
        last = tables_.passages[passage_slot(tables_.passages, passage)] == passage_check(passage);
        any |= last;
        return last;
      });
  return last ? Copying::kWhole : most ? Copying::kMost : any ? Copying::kSome : Copying::kNone;
}

void Screener::screen(std::span<Query> queries, Copying least_copy) {
  // Every passage is asked for before any is looked up, which hides memory's latency.
  screenings_.clear();
  passages_.clear();
  for (const Query& query : queries) {
    for (const Text& text : query.texts) {
      pulse_.read(text.size);
      probe_.read(text);
      screenings_.push_back({static_cast<std::size_t>(probe_.length), probe_.words,
                             probe_.spellings.size(), count_familiar(tables_, probe_.spellings),
                             passages_.size(), probe_.passages.size()});
      for (const std::uint64_t passage : probe_.passages) {
        __builtin_prefetch(&tables_.passages[passage_home(passage, tables_.passages.size())]);
        passages_.push_back(passage);
      }
    }
  }

  const Screening* next = screenings_.data();
  for (Query& query : queries) {
    Screening own{}, copies{};
    std::size_t kept = 0;
    for (const Text text : query.texts) {
      const Copying found = copying(*next);
      const bool copied = found >= least_copy;
      query.has_known_passage |= !copied && found != Copying::kNone;
      Screening& total = copied ? copies : own;
      total.length += next->length;
      total.words += next->words;
      total.spellings += next->spellings;
      total.familiar_spellings += next++->familiar_spellings;
      if (!copied) query.texts[kept++] = text;
    }
    if (kept < query.texts.size()) query.removed |= kCopies;
    if (kept == 0 && !query.texts.empty()) {
      query.length = copies.length;
      query.status = Status::kCopy;
      continue;
    }
    query.texts.resize(kept);
    query.length = own.length;
    const bool familiar =
        own.familiar_spellings > kLeastFamiliarity * tables_.familiarity * own.spellings;
    query.status = own.words < TextProbe::kEnoughWords ? Status::kTooShort
                   : familiar                          ? Status::kAssessed
                                                       : Status::kUnfamiliar;
  }
}

}  // namespace whowrote
