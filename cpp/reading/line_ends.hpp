// Line ends in bytes. Python's own bytes.replace and bytes.count take ten times as long.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "kernels/dispatch.hpp"

namespace whowrote {

// With CRLF as LF, and a lone CR too unless it is kept.
inline std::string with_line_feeds(std::string_view bytes, bool keep_lone) {
  std::string fed;
  fed.reserve(bytes.size());
  for (std::size_t at; (at = bytes.find('\r')) != std::string_view::npos;) {
    const bool paired = bytes.substr(at + 1).starts_with('\n');
    fed.append(bytes.substr(0, at)).push_back(keep_lone && !paired ? '\r' : '\n');
    bytes.remove_prefix(at + 1 + paired);
  }
  fed.append(bytes);
  return fed;
}

inline std::size_t count_lines(std::string_view bytes) {
  return vectorised([&](auto) {
    // Counting in bytes fills a vector register with eight times as many counters.
    constexpr std::size_t kRun = 192;
    std::size_t count = 0;
    for (std::size_t at = 0; at < bytes.size(); at += kRun) {
      unsigned char in_run = 0;
      for (const char c : bytes.substr(at, kRun)) in_run += c == '\n';
      count += in_run;
    }
    return count;
  });
}

}  // namespace whowrote
