#include "output/row_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "kernels/dispatch.hpp"
#include "support/errors.hpp"

namespace whowrote {
namespace {

// Short leads are copied whole in one move, so each is padded to this.
constexpr std::size_t kLead = 32, kLongestNumber = 56;
constexpr int kMostDecimals = 6;

const auto kThousand = [] {
  std::array<std::array<char, 4>, 1000> digits{};
  for (int i = 0; i < 1000; ++i)
    digits[i] = {char('0' + i / 100), char('0' + i / 10 % 10), char('0' + i % 10)};
  return digits;
}();

char* put(std::string_view text, char* out) { return std::copy(text.begin(), text.end(), out); }

// Scaled to a whole number, which is exact in a double, and which no locale prints differently.
char* put_large_number(float value, int decimals, char* out) {
  double scaled = value;
  for (int i = 0; i < decimals; ++i) scaled *= 10;
  char* end = out + std::snprintf(out, kLongestNumber, "%.0f", std::nearbyint(scaled));
  std::copy_backward(end - decimals, end, end + 1);
  end[-decimals] = '.';
  return end + 1;
}

char* put_number(float value, int decimals, char* out) {
  constexpr std::uint32_t kMillion = 1'000'000;
  constexpr std::array<double, kMostDecimals + 1> kHalfStep = {5e5, 5e4, 5e3, 500, 50, 5, 0.5};
  if (std::abs(value) >= 4000) return put_large_number(value, decimals, out);
  const auto millionths = static_cast<std::uint32_t>(std::abs(value) * 1e6 + kHalfStep[decimals]);
  *out = '-';
  out += value < 0;
  const std::uint32_t whole = millionths / kMillion, fraction = millionths % kMillion;
  if (whole < 10) {
    *out++ = static_cast<char>('0' + whole);
  } else {
    out = std::to_chars(out, out + kLongestNumber, whole).ptr;
  }
  *out = '.';
  store(out + 1, kThousand[fraction / 1000]);
  store(out + 4, kThousand[fraction % 1000]);
  return out + 1 + decimals;
}

std::string_view chosen(const Field& field, std::size_t row) {
  return field.strings->at(load<std::int32_t>(field.data + row * field.stride));
}

}  // namespace

RowFormat::RowFormat(std::vector<Field> fields, std::string ending, std::string missing)
    : fields_(std::move(fields)), ending_(std::move(ending)), missing_(std::move(missing)) {
  require(missing_.size() < kLongestNumber, "the mark for a missing number is too long");
  for (Field& field : fields_) {
    require(field.decimals > 0 && field.decimals <= kMostDecimals, "decimals are out of range");
    lead_sizes_.push_back(field.before.size());
    field.before.resize(std::max(kLead, field.before.size()));
  }
}

std::size_t RowFormat::capacity(std::size_t first, std::size_t last) const {
  std::size_t size = kLead + kLongestNumber + (last - first) * ending_.size();
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const Field& field = fields_[i];
    size += (last - first) * lead_sizes_[i];
    for (std::size_t row = first; row < last; ++row) {
      if (field.kind == Field::kText) size += field.strings->at(row).size();
      if (field.kind == Field::kChoice) size += chosen(field, row).size();
    }
    if (field.kind <= Field::kInteger) size += (last - first) * kLongestNumber;
  }
  return size;
}

char* RowFormat::write(std::size_t first, std::size_t last, char* out) const {
  for (std::size_t row = first; row < last; ++row) {
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const Field& field = fields_[i];
      std::memcpy(out, field.before.data(), kLead);
      if (lead_sizes_[i] > kLead) put(field.before, out);
      out += lead_sizes_[i];
      if (field.kind == Field::kNumber) {
        const auto value = load<float>(field.data + row * field.stride);
        out = std::isfinite(value) ? put_number(value, field.decimals, out) : put(missing_, out);
      } else if (field.kind == Field::kInteger) {
        const auto value = load<std::int32_t>(field.data + row * field.stride);
        out = std::to_chars(out, out + kLongestNumber, value).ptr;
      } else {
        out = put(field.kind == Field::kChoice ? chosen(field, row) : (*field.strings)[row], out);
      }
    }
    out = put(ending_, out);
  }
  return out;
}

}  // namespace whowrote
