#include "features/views.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"
#include "support/errors.hpp"

namespace whowrote {
namespace {

Symbol shape_of(char32_t c) {
  const unsigned traits = info(c).traits;
  if (traits & kUpper) return 'A';
  if (traits & kLower) return 'a';
  if (traits & kDigit) return '0';
  return traits & (kLetter | kMark) ? 'x' : c;
}

// How many of a run of this shape are kept. Two capitals tell shouting from a capital letter.
std::uint32_t longest_run(Symbol shape) {
  if (shape == 'A') return 2;
  return shape == 'a' || shape == '0' || shape == 'x' ? 1 : ~0u;
}

// All that the views need to know of a character.
struct Character {
  Tokeniser::Step step;
  char32_t folded;
  Symbol shape;
  std::uint32_t longest_run;
};

[[gnu::noinline]] Character describe(char32_t c) {
  return {Tokeniser::step_of(c), fold_case(c), shape_of(c), longest_run(shape_of(c))};
}

const auto kCommonCharacters = [] {
  std::array<Character, 0x500> characters;
  for (char32_t c = 0; c < characters.size(); ++c) characters[c] = describe(c);
  return characters;
}();

}  // namespace

CommonTokens::CommonTokens(std::span<const Symbol> tokens) {
  require(tokens.size() < kSlots / 4, "the model has too many common tokens");
  for (const Symbol token : tokens) {
    std::size_t slot = token % kSlots;
    while (slots_[slot] != 0) slot = (slot + 1) % kSlots;
    slots_[slot] = token;
  }
}

void MessageViews::read(std::u32string_view text, const CommonTokens& common, bool locate) {
  if (locate) return fill<true>(text, common);
  vectorised([&](auto) { fill<false>(text, common); });
}

template <bool kLocate>
void MessageViews::fill(std::u32string_view text, const CommonTokens& common) {
  const auto size = static_cast<std::uint32_t>(text.size());
  std::array<Symbol*, kViews> next;
  for (std::size_t view = 0; view < kViews; ++view) {
    if (symbols_[view].size() < size + 2 + 2 * kPadding)
      symbols_[view].resize(size + 2 + 2 * kPadding);
    next[view] = symbols_[view].data() + kPadding;
    *next[view]++ = kStartMark;
    if (kLocate) places_[view].assign(1, {0, 0});
  }

  next[kCharacterView] = std::copy(text.begin(), text.end(), next[kCharacterView]);

  Symbol previous = kStartMark, *__restrict shapes = next[kShapeView];
  Symbol* word = next[kWordView] - 1;
  std::uint32_t run = 0;
  std::uint64_t hash = 0;
  Tokeniser tokeniser;
  Character rare;
  for (std::uint32_t at = 0; at < size; ++at) {
    const Character& c = text[at] < kCommonCharacters.size() ? kCommonCharacters[text[at]]
                                                             : (rare = describe(text[at]));
    run = (run + 1) & -std::uint32_t{c.shape == previous};
    *shapes = previous = c.shape;
    shapes += run < c.longest_run;
    tokeniser.read(c.step, text, at);
    word += tokeniser.starts_token();
    hash = extend_token(hash & (std::uint64_t{tokeniser.starts_token()} - 1), c.folded);
    // White space writes where the next token will.
    word[!tokeniser.is_in_token()] = finish_token(hash);
    if (kLocate) {
      places_[kCharacterView].push_back({at, at + 1});
      if (run < c.longest_run) places_[kShapeView].push_back({at, at});
      places_[kShapeView].back().end = at + 1;
      if (tokeniser.starts_token()) places_[kWordView].push_back({at, at});
      if (tokeniser.is_in_token()) places_[kWordView].back().end = at + 1;
    }
  }
  next[kShapeView] = shapes;
  for (; next[kWordView] <= word; ++next[kWordView])
    *next[kSkeletonView]++ = common.mask(*next[kWordView]);
  if (kLocate) places_[kSkeletonView] = places_[kWordView];

  for (std::size_t view = 0; view < kViews; ++view) {
    *next[view]++ = kEndMark;
    sizes_[view] = next[view] - (symbols_[view].data() + kPadding);
    if (kLocate) places_[view].push_back({size, size});
  }
}

}  // namespace whowrote
