// Writes rows of text from columns, for output too large to format in Python.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace whowrote {

struct Field {
  enum Kind { kNumber, kInteger, kChoice, kText };

  std::string before;  // Written ahead of the value.
  Kind kind;
  // Floats for kNumber; 32-bit integers for kInteger, and for kChoice, which index `strings`.
  const char* data = nullptr;
  std::ptrdiff_t stride = 0;
  const std::vector<std::string_view>* strings = nullptr;  // For kText, one a row.
  int decimals = 0;
};

class RowFormat {
 public:
  // `missing` stands for a number that is not finite.
  RowFormat(std::vector<Field> fields, std::string ending, std::string missing);

  // No fewer bytes than `write` needs.
  std::size_t capacity(std::size_t first, std::size_t last) const;
  char* write(std::size_t first, std::size_t last, char* out) const;

 private:
  std::vector<Field> fields_;
  std::vector<std::size_t> lead_sizes_;
  std::string ending_, missing_;
};

}  // namespace whowrote
