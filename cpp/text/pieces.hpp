#pragma once

#include <string_view>

#include "text/characters.hpp"

namespace whowrote {

// Presence says little in a whole essay, so long texts are read as several comment-sized pieces.
inline constexpr std::size_t kPieceLength = 1000;
inline constexpr std::size_t kPieceSlack = 40;
inline constexpr std::size_t kLongestPiece = kPieceLength + kPieceSlack;

// Calls visit(piece) at least once, for near-equal pieces cut after white space where possible.
template <class Visit>
void for_each_piece(std::u32string_view text, Visit&& visit) {
  while (text.size() > kPieceLength) {
    const std::size_t pieces = (text.size() + kPieceLength - 1) / kPieceLength;
    const std::size_t even = text.size() / pieces;
    std::size_t cut = even;
    while (cut < even + kPieceSlack && !has(text[cut - 1], kSpace)) ++cut;
    visit(text.substr(0, cut));
    text.remove_prefix(cut);
  }
  visit(text);
}

}  // namespace whowrote
