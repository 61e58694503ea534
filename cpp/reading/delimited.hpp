// Cuts CSV and TSV into cells. What to make of a doubtful quote is left to the caller.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace whowrote {

enum class Quoting {
  kNone,     // A quote is a character like any other.
  kDoubted,  // Stop at a quoted cell whose lines look like rows.
  kTrusted,
};

struct TableLayout {
  char separator;
  bool skips_spaces;  // After a separator.
  Quoting quoting;
  std::string header;               // Its own bytes, so that a repeat can be passed over.
  std::size_t width;                // The header's cells.
  std::vector<std::size_t> places;  // The cells to keep of each row.
};

struct Cell {
  std::string_view bytes;
  bool has_doubled_quotes = false;
};

enum class Stop {
  kEnd,
  kOpenQuote,   // The data ends inside a quoted cell.
  kBadQuote,    // A quote closes in the middle of a cell, or of a row that is too wide.
  kJoinedRows,  // Every line of a quoted cell looks like a row of its own.
};

struct SplitRows {
  std::vector<Cell> cells;         // Row by row, one for each place.
  std::vector<std::size_t> lines;  // Where each row starts.
  // The rows with too few or too many cells, and how many.
  std::vector<std::pair<std::size_t, std::size_t>> misfits;
  Stop stop = Stop::kEnd;
  std::size_t offset = 0, line = 0;  // Of the first row that was not taken.
  std::size_t doubted_end = 0;       // Where that row ends, if it looks like joined rows.
};

// The rows from `offset`, which is on `line`, less blank ones. `data` ends with a line feed.
// With `trust_first`, the first row is not taken for joined rows.
SplitRows split_rows(std::string_view data, std::size_t offset, std::size_t line,
                     const TableLayout& layout, bool trust_first);

// A cell's text, with each pair of quotes as one.
std::string undoubled(std::string_view bytes);

}  // namespace whowrote
