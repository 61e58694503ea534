#include "reading/delimited.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace whowrote {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Row {
  Stop stop = Stop::kEnd;
  std::size_t end = 0;     // Past its line feed.
  std::size_t breaks = 0;  // Line feeds inside its cells.
  std::size_t count = 0;   // Of cells.
  bool overflows = false;  // Whether a cell past the header's holds anything.
};

// Fills `cells`, which is as wide as the header.
Row read_row(std::string_view data, std::size_t at, const TableLayout& layout,
             std::vector<Cell>& cells) {
  Row row;
  std::size_t line_end = data.find('\n', at);
  for (;; ++at) {
    while (layout.skips_spaces && data[at] == ' ') ++at;
    Cell cell;
    if (layout.quoting != Quoting::kNone && data[at] == '"') {
      const std::size_t start = ++at;
      for (; (at = data.find('"', at)) != kNowhere && data[at + 1] == '"'; at += 2) {
        cell.has_doubled_quotes = true;
      }
      if (at == kNowhere) return {.stop = Stop::kOpenQuote};
      cell.bytes = data.substr(start, at++ - start);
      if (data[at] != layout.separator && data[at] != '\n') return {.stop = Stop::kBadQuote};
      for (; line_end < at; line_end = data.find('\n', line_end + 1)) ++row.breaks;
    } else {
      const std::string_view rest = data.substr(at, line_end - at);
      cell.bytes = rest.substr(0, rest.find(layout.separator));
      at += cell.bytes.size();
    }
    if (row.count < cells.size()) {
      cells[row.count] = cell;
    } else if (!cell.bytes.empty()) {
      row.overflows = true;
    }
    ++row.count;
    // Giving up here keeps stray quotes from chaining every later line into this row.
    if (row.overflows && row.breaks) return {.stop = Stop::kBadQuote};
    if (at == line_end) break;
  }
  row.end = line_end + 1;
  return row;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Prose puts a space after a comma, or three digits; a table does not.
bool looks_like_a_row(std::string_view line, const TableLayout& layout) {
  const auto separators = static_cast<std::size_t>(std::ranges::count(line, layout.separator));
  if (layout.separator == '\t') return separators + 1 == layout.width;
  if (separators + 1 < layout.width) return false;
  const std::size_t first = line.find(layout.separator);
  const std::string_view after = line.substr(first + 1);
  const bool in_number = first > 0 && is_digit(line[first - 1]) &&
                         std::min(after.find_first_not_of("0123456789"), after.size()) == 3 &&
                         (after.size() == 3 || after[3] != layout.separator);
  return !after.empty() && after != "\"" && (after[0] == ' ') == layout.skips_spaces && !in_number;
}

bool joins_rows(std::string_view lines, const TableLayout& layout) {
  if (layout.width < 2) return false;
  for (std::size_t at = 0, end; at < lines.size(); at = end + 1) {
    end = lines.find('\n', at);
    if (end > at && !looks_like_a_row(lines.substr(at, end - at), layout)) return false;
  }
  return true;
}

bool is_blank(const Cell& cell) { return cell.bytes.find_first_not_of(" \t\n") == kNowhere; }

}  // namespace

SplitRows split_rows(std::string_view data, std::size_t offset, std::size_t line,
                     const TableLayout& layout, bool trust_first) {
  require(data.ends_with('\n') && offset <= data.size(), "the rows must end with a line feed");
  require(!layout.places.empty() && std::ranges::max(layout.places) < layout.width,
          "a place is outside the header");
  const std::size_t needed = std::ranges::max(layout.places) + 1;
  SplitRows rows;
  std::vector<Cell> cells(layout.width);
  for (bool trusted = trust_first; offset < data.size(); trusted = false) {
    // Files that were joined end to end each bring their own.
    if (data.substr(offset).starts_with(kByteOrderMark)) offset += kByteOrderMark.size();
    const Row row = read_row(data, offset, layout, cells);
    if ((rows.stop = row.stop) != Stop::kEnd) break;
    const std::string_view bytes = data.substr(offset, row.end - offset);
    const bool doubted = row.breaks && !trusted && layout.quoting == Quoting::kDoubted;
    if (doubted && bytes != layout.header && joins_rows(bytes, layout)) {
      rows.stop = Stop::kJoinedRows;
      rows.doubted_end = row.end;
      break;
    }
    const auto filled = cells.begin() + std::min(row.count, layout.width);
    if (bytes != layout.header &&
        (row.overflows || !std::all_of(cells.begin(), filled, is_blank))) {
      const bool fits = row.count >= needed && !row.overflows;
      if (!fits) rows.misfits.emplace_back(rows.lines.size(), row.count);
      for (const std::size_t place : layout.places) {
        rows.cells.push_back(fits ? cells[place] : Cell{});
      }
      rows.lines.push_back(line);
    }
    offset = row.end;
    line += row.breaks + 1;
  }
  rows.offset = offset;
  rows.line = line;
  return rows;
}

std::string undoubled(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at; (at = bytes.find('"')) != kNowhere; bytes.remove_prefix(at + 2)) {
    text.append(bytes.substr(0, at + 1));
  }
  return text.append(bytes);
}

}  // namespace whowrote
