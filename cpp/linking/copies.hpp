#pragma once

#include <array>
#include <vector>

#include "support/key_counter.hpp"
#include "support/workers.hpp"
#include "text/probe.hpp"

namespace whowrote {

// For each text, another account that also posted it or most of it, or -1.
inline std::vector<std::int32_t> find_copies(Texts texts, std::span<const std::int32_t> accounts,
                                             const Workers& workers) {
  KeyCounter passages;
  std::vector<std::array<std::int32_t, 2>> posters;  // The first two.
  std::vector<std::uint32_t> ids;
  std::vector<std::size_t> starts{0};
  TextProbe probe;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    if (text % 1024 == 0) workers.check_interrupt();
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
    std::int32_t other = -1;
    const auto is_shared = [&](std::uint32_t id) {
      const auto [first, second] = posters[id];
      const std::int32_t poster = first == accounts[text] ? second : first;
      if (poster >= 0) other = poster;
      return poster >= 0;
    };
    const auto own = std::span(ids).subspan(starts[text], starts[text + 1] - starts[text]);
    if (is_copy(own, is_shared)) others[text] = other;
  }
  return others;
}

}  // namespace whowrote
