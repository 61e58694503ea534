// A feed's comments, packed into words. The layout and the hash are part of the state's format.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "text/text.hpp"

namespace whowrote {

using Packed = std::vector<std::uint32_t>;
using PackedView = std::span<const std::uint32_t>;

// An account or a comment is known by such a hash. It is signed, as SQLite's integers are.
using FeedKey = std::int64_t;
FeedKey feed_key(const Text& text, bool is_id = false);

struct Comment {
  Text text;
  std::optional<Text> id;  // The feed's own.
  bool id_is_number = false;

  void pack(Packed& onto) const;
  // Takes the first comment off `words`.
  static Comment unpack(PackedView& words);
};

void pack_number(std::int64_t number, Packed& onto);
std::int64_t unpack_number(PackedView& words);

Packed from_bytes(std::string_view bytes);

// Comments in the order in which they were posted. A journal holds these words as they are.
struct FeedBatch {
  struct Row {
    FeedKey account, comment;
    PackedView packed;
  };

  void add(const Text& account, Comment comment);
  std::vector<Row> rows() const;

  Packed words;
};

}  // namespace whowrote
