#include "watching/comments.hpp"

#include <cstring>

#include "support/errors.hpp"

namespace whowrote {
namespace {

// A judgement: more than any service's ids have. All of a longer one still tells it from others.
constexpr std::uint32_t kLongestKeptId = 200;
// A string's first word has its size above these flags. An id that is absent has units of 0 bytes.
constexpr std::uint32_t kUnitBytes = 7, kIsNumber = 8, kSizeShift = 4;
constexpr const char* kDamaged = "the state is damaged; name a new file, and replay the feed";

std::size_t bytes_in(const Text& text) { return std::size_t{text.size} * text.unit_bytes; }

// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

PackedView take(PackedView& words, std::size_t count) {
  require(count <= words.size(), kDamaged);
  const PackedView taken = words.first(count);
  words = words.subspan(count);
  return taken;
}

void pack_string(const Text& text, std::uint32_t flags, Packed& onto) {
  onto.push_back(text.size << kSizeShift | flags | text.unit_bytes);
  const std::size_t start = onto.size(), bytes = bytes_in(text);
  onto.resize(start + (bytes + 3) / 4);
  if (bytes) std::memcpy(&onto[start], text.units, bytes);
}

Text unpack_string(PackedView& words) {
  const std::uint32_t head = take(words, 1)[0];
  Text text{nullptr, head >> kSizeShift, head & kUnitBytes};
  const PackedView units = take(words, (bytes_in(text) + 3) / 4);
  text.units = units.data();
  const auto is_character = [](std::uint32_t unit) { return unit <= 0x10FFFF; };
  require(
      text.unit_bytes <= 2 || (text.unit_bytes == 4 && std::ranges::all_of(units, is_character)),
      kDamaged);
  return text;
}

}  // namespace

FeedKey feed_key(const Text& text, bool is_id) {
  const auto* bytes = static_cast<const char*>(text.units);
  const std::size_t size = bytes_in(text);
  std::uint64_t hash = scramble(size << kSizeShift | is_id * kIsNumber | text.unit_bytes), word;
  std::size_t at = 0;
  for (; at + sizeof word <= size; at += sizeof word) {
    std::memcpy(&word, bytes + at, sizeof word);
    hash = scramble(hash ^ word);
  }
  for (word = 0; at < size; ++at) word = word << 8 | static_cast<std::uint8_t>(bytes[at]);
  return static_cast<FeedKey>(scramble(hash ^ word));
}

void Comment::pack(Packed& onto) const {
  pack_string(text, 0, onto);
  pack_string(id.value_or(Text{}), id_is_number * kIsNumber, onto);
}

Comment Comment::unpack(PackedView& words) {
  Comment comment{unpack_string(words), {}};
  require(comment.text.unit_bytes > 0, kDamaged);
  comment.id_is_number = !words.empty() && words[0] & kIsNumber;
  if (const Text id = unpack_string(words); id.unit_bytes) comment.id = id;
  return comment;
}

void pack_number(std::int64_t number, Packed& onto) {
  onto.push_back(static_cast<std::uint32_t>(number));
  onto.push_back(static_cast<std::uint32_t>(number >> 32));
}

std::int64_t unpack_number(PackedView& words) {
  const PackedView halves = take(words, 2);
  return static_cast<std::int64_t>(std::uint64_t{halves[1]} << 32 | halves[0]);
}

Packed from_bytes(std::string_view bytes) {
  require(bytes.size() % 4 == 0, kDamaged);
  Packed words(bytes.size() / 4);
  if (!bytes.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

void FeedBatch::add(const Text& account, Comment comment) {
  pack_number(feed_key(account), words);
  pack_number(feed_key(comment.id.value_or(comment.text), comment.id.has_value()), words);
  if (comment.id && comment.id->size > kLongestKeptId) {
    comment.id->size = kLongestKeptId;
    comment.id_is_number = false;
  }
  comment.pack(words);
}

std::vector<FeedBatch::Row> FeedBatch::rows() const {
  std::vector<Row> rows;
  for (PackedView rest = words; !rest.empty();) {
    const FeedKey account = unpack_number(rest), comment = unpack_number(rest);
    const PackedView start = rest;
    Comment::unpack(rest);
    rows.push_back({account, comment, start.first(start.size() - rest.size())});
  }
  return rows;
}

}  // namespace whowrote
