#include "text/folding.hpp"

#include <array>
#include <utility>

#include "text/addresses.hpp"

namespace whowrote {
namespace {

// Base letters by Unicode's decompositions, and of letters with strokes; a dot is none.
constexpr char32_t kLatinStart = 0xC0, kMoreLatinStart = 0x1E00;
constexpr std::string_view kLatin =
    "aaaaaaaceeeeiiiidnooooo.ouuuuyt.aaaaaaaceeeeiiiidnooooo.ouuuuytyaaaaaaccccccccddddeeeeee"
    "eeeegggggggghhhhiiiiiiiiii..jjkkkllllllllllnnnnnn.nnoooooooorrrrrrssssssssttttttuuuuuuuu"
    "uuuuwwyyyzzzzzzs.................ff.............oo.............uu......................."
    ".....aaiioouuuuuuuuuu.aaaaaa..ggkkoooo..j...gg..nnaaaaooaaaaeeeeiiiioooorrrruuuusstt..hh";
constexpr std::string_view kMoreLatin =
    "aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmmmmmmnnnnnnnnoooooooopppp"
    "rrrrrrrrssssssssssttttttttuuuuuuuuuuvvvvwwwwwwwwwwxxxxyyzzzzzzhtwy.s....aaaaaaaaaaaaaaaa"
    "aaaaaaaaeeeeeeeeeeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy";
// Cyrillic and Greek letters whose small or capital form passes for a Latin one.
constexpr Chars kLookAlikes = U"авеёкмнорстухіїјѕһԁαάβεέικμνοόρτυχɑɡ";
constexpr Chars kOriginals = U"abeekmhopctyxiijshdaabeeikmvooptuxag";
static_assert(kLookAlikes.size() == kOriginals.size());

// What a character adds to a word: a plain letter, nothing, or one of these.
constexpr char32_t kNothing = 0, kGap = 1, kAlone = 2, kSharpS = 3;
constexpr char32_t kFromDigit = 1u << 30;

char32_t role_of(char32_t c) {
  if (has(c, kSpace)) return kGap;
  if (has(c, kUnspaced)) return kAlone;
  if (fold_case(c) == U'ß') return kSharpS;
  // In a word, digits are as often letters in disguise.
  if (is_ascii_digit(c)) return U"oizeasgtbg"[c - '0'] | kFromDigit;
  if (has(c, kDigit)) return 'o' | kFromDigit;
  constexpr char32_t kPastAccents = 0x370, kModifierApostrophe = 0x2BC;
  const bool is_vowel_sign = has(c, kMark) && c >= kPastAccents && c < 0x1AB0;
  return (has(c, kLetter) && c != kModifierApostrophe) || is_vowel_sign ? plain_letter(c)
                                                                        : char32_t{kNothing};
}

const auto kCommonRoles = [] {
  std::array<char32_t, 0x500> roles;
  for (char32_t c = 0; c < roles.size(); ++c) roles[c] = role_of(c);
  return roles;
}();

char32_t role(char32_t c) { return c < kCommonRoles.size() ? kCommonRoles[c] : role_of(c); }

// The length of the placeholder that starts here, or 0.
std::size_t placeholder_at(Chars text, std::size_t at) {
  for (const Chars placeholder : {kLink, kHandle, kMail}) {
    if (text[at] == placeholder[0] && text.substr(at).starts_with(placeholder))
      return placeholder.size();
  }
  return 0;
}

// Curly quotes, dashes and the ellipsis.
bool is_typographic(char32_t c) { return c >= 0x2010 && c <= 0x2026; }

}  // namespace

char32_t plain_letter(char32_t c) {
  constexpr char32_t kWideA = 0xFF41, kStyledStart = 0x1D400, kStyledEnd = 0x1D6A4;
  if (c >= kStyledStart && c < kStyledEnd) return 'a' + (c - kStyledStart) % 26;
  c = fold_case(c);
  if (c - kWideA < 26) return 'a' + (c - kWideA);
  for (const auto& [start, bases] :
       {std::pair(kLatinStart, kLatin), {kMoreLatinStart, kMoreLatin}}) {
    if (c - start < bases.size() && bases[c - start] != '.') return bases[c - start];
  }
  const std::size_t place = kLookAlikes.find(c);
  return place == Chars::npos ? c : kOriginals[place];
}

void fold_words(Chars text, std::vector<Word>& words) {
  words.clear();
  bool starts_line = true;
  for (std::uint32_t at = 0; at < text.size();) {
    const std::uint32_t begin = at;
    char32_t next = role(text[at]);
    if (next == kGap) {
      starts_line |= text[at++] == '\n';
      continue;
    }
    if (next == kAlone) {
      ++at;
      words.push_back({join_hashes(0, text[begin]), begin, at, std::exchange(starts_line, false),
                       false, false, true});
      continue;
    }
    std::uint64_t hash = 0;
    char32_t previous = 0;
    bool has_letter = false, has_digit = false, is_ascii = true;
    for (; at < text.size() && (next = role(text[at])) != kGap && next != kAlone; ++at) {
      if (const std::size_t size = has_letter ? 0 : placeholder_at(text, at)) {
        at += size - 1;
        continue;
      }
      is_ascii &= text[at] < 128 || is_typographic(text[at]);
      if (next == kNothing) continue;
      (next & kFromDigit ? has_digit : has_letter) = true;
      const char32_t letter = next == kSharpS ? 's' : next & ~kFromDigit;
      // Without the key, ä is typed ae, and ß ss.
      const bool is_spelt_out =
          letter == 'e' && (previous == 'a' || previous == 'o' || previous == 'u');
      if (is_spelt_out || (letter == 's' && previous == 's')) continue;
      hash = (hash + (previous = letter)) * 0x9E3779B97F4A7C15;
    }
    if (!has_letter) continue;
    words.push_back({static_cast<WordHash>(hash >> 32), begin, at,
                     std::exchange(starts_line, false), has_digit, is_ascii, false});
  }
}

void cut_words(Chars text, std::span<const Word> words, const std::vector<bool>& marked,
               std::u32string& out) {
  const auto line_end = [&](const Word& word) {
    return std::min(text.find('\n', word.end), text.size());
  };
  Rewriter rewriter(text, out);
  for (std::size_t first = 0, end; first < words.size(); first = end + 1) {
    for (end = first; end < words.size() && marked[end];) ++end;
    if (end == first) continue;
    const bool is_last = end == words.size();
    if (words[first].starts_line && (is_last || words[end].starts_line)) {
      rewriter.replace(first ? line_end(words[first - 1]) : 0,
                       is_last ? text.size() : line_end(words[end - 1]));
    } else {
      const bool keeps_space = first == 0 || words[first].starts_line;
      rewriter.replace(keeps_space ? words[first].begin : words[first - 1].end, words[end - 1].end);
    }
  }
  out = rewriter.finish() ? std::u32string(trimmed(out)) : std::u32string(text);
}

}  // namespace whowrote
