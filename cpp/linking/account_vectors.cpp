#include "linking/account_vectors.hpp"

#include <cmath>

namespace whowrote {
namespace {

// Chosen on twins planted in known text, where they matter little.
constexpr float kCountPower = 0.8f, kRarityPower = 0.7f;

}  // namespace

AccountVectors account_vectors(const NgramIndex& index,
                               std::span<const std::int32_t> account_of_text,
                               std::size_t account_count, std::array<float, kViews> view_weights) {
  std::vector<std::int32_t> account_of_piece;
  std::vector<float> damped{0};
  for (const std::uint32_t text : index.text_of_piece) {
    account_of_piece.push_back(account_of_text[text]);
    damped.push_back(std::pow(static_cast<float>(damped.size()), kCountPower));
  }

  AccountVectors vectors;
  vectors.accounts.reserve(index.holders.size());
  vectors.values.reserve(index.holders.size());
  std::vector<std::uint8_t> views;
  std::vector<std::array<float, kViews>> norms(account_count);
  std::vector<std::pair<std::int32_t, std::uint32_t>> counts(account_count + 1);
  for (std::size_t feature = 0; feature < index.size(); ++feature) {
    const std::size_t view = kLevels[index.levels[feature]].view;
    if (view_weights[view] == 0) continue;
    std::size_t users = 0;
    counts[0] = {-1, 0};
    for (const std::uint32_t piece : index.pieces_with(feature)) {
      const bool is_new = account_of_piece[piece] != counts[users].first;
      const std::uint32_t before = is_new ? 0 : counts[users].second;
      counts[users += is_new] = {account_of_piece[piece], before + 1};
    }
    if (users < 2) continue;
    const float rarity =
        std::pow(1 + std::log(static_cast<float>(account_count) / users), kRarityPower);
    for (const auto& [account, count] : std::span(counts).subspan(1, users)) {
      const float value = damped[count] * rarity;
      vectors.accounts.push_back(account);
      vectors.values.push_back(value);
      norms[account][view] += value * value;
    }
    vectors.keys.push_back(index.keys[feature]);
    vectors.starts.push_back(std::ssize(vectors.values));
    views.push_back(static_cast<std::uint8_t>(view));
  }

  for (auto& scales : norms) {
    for (std::size_t view = 0; view < kViews; ++view) {
      scales[view] = view_weights[view] / std::sqrt(std::max(scales[view], 1.0f));
    }
  }
  for (std::size_t feature = 0; feature < views.size(); ++feature) {
    for (auto at = vectors.starts[feature]; at < vectors.starts[feature + 1]; ++at) {
      vectors.values[at] *= norms[vectors.accounts[at]][views[feature]];
    }
  }
  return vectors;
}

}  // namespace whowrote
