#include "linking/blocking.hpp"

#include <utility>

namespace whowrote {
namespace {

// One thread's search.
class CandidateFinder {
 public:
  explicit CandidateFinder(const Blocking& blocking)
      : blocking_(blocking), sums_(blocking.by_account.size()), met_(sums_.size() + 1) {}

  void find(std::size_t account, std::span<std::int32_t> best) {
    std::size_t met = meet(account);
    // An account that shares hardly anything is compared with those that follow it.
    for (std::size_t other = account; met < best.size();) {
      other = (other + 1) % sums_.size();
      if (sums_[other] == 0) met_[met++] = static_cast<std::int32_t>(other);
    }
    sums_[account] = 0;

    kept_.clear();
    float floor = -1;
    const auto keep_best = [&] {
      std::ranges::nth_element(kept_, kept_.begin() + best.size() - 1, std::greater());
      kept_.resize(best.size());
      floor = kept_.back().first;
    };
    for (const std::int32_t other : std::span(met_).first(met)) {
      const float worth = std::exchange(sums_[other], 0.0f) * blocking_.scales[other] *
                          (blocking_.gains[account] + blocking_.gains[other]);
      if (worth <= floor) continue;
      kept_.emplace_back(worth, other);
      if (kept_.size() == 3 * best.size()) keep_best();
    }
    keep_best();
    for (std::size_t i = 0; i < best.size(); ++i) best[i] = kept_[i].second;
    std::ranges::sort(best);
  }

 private:
  // Adds up the products on the account's rarest features, and counts the others that it met.
  std::size_t meet(std::size_t account) {
    const SparseRows &own = blocking_.by_account, &users = blocking_.by_feature;
    const auto first = own.starts[account], end = own.starts[account + 1];
    std::int64_t room = blocking_.visits * (end - first);
    std::size_t met = 0;
    float* sums = sums_.data();
    sums[account] = 1;
    for (auto i = first; i < end && room > 0; ++i) {
      __builtin_prefetch(&users.starts[own.columns[std::min(i + 12, end - 1)]]);
      users.prefetch(own.columns[std::min(i + 4, end - 1)]);
      const auto begin = users.starts[own.columns[i]], stop = users.starts[own.columns[i] + 1];
      const float value = own.values[i];
      for (auto j = begin; j < stop; ++j) {
        const std::int32_t other = met_[met] = users.columns[j];
        const float before = sums[other], after = before + value * users.values[j];
        met += (before == 0) & (after > 0);
        sums[other] = std::max(before, after);
      }
      room -= stop - begin;
    }
    return met;
  }

  const Blocking& blocking_;
  std::vector<float> sums_;
  std::vector<std::int32_t> met_;
  std::vector<std::pair<float, std::int32_t>> kept_;
};

}  // namespace

std::vector<std::int32_t> find_candidates(const Blocking& blocking, std::size_t count,
                                          const Workers& workers) {
  std::vector<std::int32_t> candidates(blocking.by_account.size() * count);
  workers.for_each(blocking.by_account.size(), 16, [&] {
    return [&, finder = CandidateFinder(blocking)](std::size_t account) mutable {
      finder.find(account, std::span(candidates).subspan(account * count, count));
    };
  });
  return candidates;
}

}  // namespace whowrote
