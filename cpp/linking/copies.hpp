#pragma once

#include <array>
#include <vector>

#include "evidence/screen.hpp"
#include "support/key_counter.hpp"

namespace whowrote {

// For each text, another account that also posted it or most of it, or -1.
inline std::vector<std::int32_t> find_copies(Texts texts, std::span<const std::int32_t> accounts) {
  KeyCounter passages;
  std::vector<std::array<std::int32_t, 2>> posters;  // The first two.
  std::vector<std::uint32_t> ids;
  std::vector<std::size_t> starts{0};
  TextProbe probe;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    probe.read(texts[text]);
    for (const std::uint64_t passage : probe.passages) {
      const auto seen = passages.add(passage * 0x9E3779B97F4A7C15, 0);
      if (seen.first_ever) posters.push_back({accounts[text], -1});
      auto& [first, second] = posters[seen.id];
      if (second < 0 && first != accounts[text]) second = accounts[text];
      ids.push_back(seen.id);
    }
    starts.push_back(ids.size());
  }

  std::vector<std::int32_t> others(texts.size(), -1);
  for (std::size_t text = 0; text < texts.size(); ++text) {
    std::size_t shared = 0;
    std::int32_t other = -1, latest = -1;
    for (std::size_t at = starts[text]; at < starts[text + 1]; ++at) {
      const auto [first, second] = posters[ids[at]];
      latest = first == accounts[text] ? second : first;
      if (latest < 0) continue;
      other = latest;
      ++shared;
    }
    if (is_copy(latest >= 0, shared, starts[text + 1] - starts[text])) others[text] = other;
  }
  return others;
}

}  // namespace whowrote
