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

struct Shape {
  Symbol symbol;
  std::uint32_t longest_run;
};

Shape describe(char32_t c) { return {shape_of(c), longest_run(shape_of(c))}; }

const auto kLatinShapes = [] {
  std::array<Shape, 0x180> shapes;
  for (char32_t c = 0; c < shapes.size(); ++c) shapes[c] = describe(c);
  return shapes;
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

  Symbol previous = kStartMark;
  std::uint32_t run = 0;
  Symbol* shapes = next[kShapeView];
  for (std::uint32_t at = 0; at < size; ++at) {
    const Shape shape =
        text[at] < kLatinShapes.size() ? kLatinShapes[text[at]] : describe(text[at]);
    run = (run + 1) & -std::uint32_t{shape.symbol == previous};
    *shapes = previous = shape.symbol;
    shapes += run < shape.longest_run;
    if (kLocate) {
      places_[kCharacterView].push_back({at, at + 1});
      if (run < shape.longest_run) places_[kShapeView].push_back({at, at});
      places_[kShapeView].back().end = at + 1;
    }
  }
  next[kShapeView] = shapes;

  for_each_token(text, [&](Token token) {
    const Symbol symbol = token_symbol({text.data() + token.begin, token.end - token.begin});
    *next[kWordView]++ = symbol;
    *next[kSkeletonView]++ = common.mask(symbol);
    if (kLocate) {
      places_[kWordView].push_back({token.begin, token.end});
      places_[kSkeletonView].push_back({token.begin, token.end});
    }
  });

  for (std::size_t view = 0; view < kViews; ++view) {
    *next[view]++ = kEndMark;
    sizes_[view] = next[view] - (symbols_[view].data() + kPadding);
    if (kLocate) places_[view].push_back({size, size});
  }
}

}  // namespace whowrote
