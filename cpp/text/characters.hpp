// Unicode character classes and case folding. unicode.toml lists each class, and
// tools/snapshot_unicode.py defines it.
#pragma once

#include <cstdint>

namespace whowrote {

inline constexpr char32_t kCodePoints = 0x110000;

enum Trait : std::uint16_t {
  kLetter = 1 << 0,
  kUpper = 1 << 1,
  kLower = 1 << 2,
  kDigit = 1 << 3,
  kMark = 1 << 4,  // Belongs to the character before it: accents, joiners, skin tones.
  kSpace = 1 << 5,
  kPunctuation = 1 << 6,
  kPictograph = 1 << 7,
  kUnspaced = 1 << 8,  // A letter of a script that is written without spaces.
  kSentenceEnd = 1 << 9,
  kWordPart = 1 << 10,  // A digit, or a letter of a script that is written with spaces.
};

struct CharacterInfo {
  std::uint16_t traits;
  std::int32_t fold_shift;
};

[[gnu::visibility("hidden")]] extern const std::uint16_t kPageOf[];
[[gnu::visibility("hidden")]] extern const CharacterInfo kCharacters[];

inline const CharacterInfo& info(char32_t c) {
  return kCharacters[c < 256 ? c : kPageOf[c >> 8] * 256u + (c & 255)];
}

inline bool has(char32_t c, unsigned traits) { return (info(c).traits & traits) != 0; }

inline char32_t fold_case(char32_t c) { return c + info(c).fold_shift; }

}  // namespace whowrote
