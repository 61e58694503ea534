#include "models/pairwise.hpp"

#include <numeric>
#include <tuple>

#include "kernels/reduce.hpp"

namespace whowrote {
namespace {

class PairwiseSession final : public SampleSession {
 public:
  PairwiseSession(const Projection& projection, std::size_t authors)
      : SampleSession(projection, true), votes_(authors), order_(authors), margin_sums_(authors) {}

 private:
  void take(std::span<const FeatureValue>, float* margins) override {
    vectorised([&](auto) { count_votes(margins); });
  }

  void write_scores(float* scores) override {
    require(std::isfinite(sum_of(std::span<const float>(margin_sums_))),
            "the model gave a score that is not a number");
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, std::greater(),
                      [&](std::int32_t a) { return std::tuple(votes_[a], margin_sums_[a], -a); });
    std::ranges::sort(margin_sums_, std::greater());
    for (std::size_t place = 0; place < order_.size(); ++place) {
      scores[order_[place]] = margin_sums_[place] / (order_.size() - 1);
    }
  }

  void count_votes(const float* __restrict margins) {
    std::ranges::fill(votes_, 0);
    std::ranges::fill(margin_sums_, 0);
    for (std::size_t first = 0; first < votes_.size(); ++first) {
      const std::size_t rivals = votes_.size() - first - 1;
      std::int32_t* __restrict rival_votes = votes_.data() + first + 1;
      float* __restrict rival_sums = margin_sums_.data() + first + 1;
      std::int32_t wins = 0;
      for (std::size_t i = 0; i < rivals; ++i) {
        wins += margins[i] > 0;
        rival_votes[i] += margins[i] < 0;
        rival_sums[i] -= margins[i];
      }
      votes_[first] += wins;
      margin_sums_[first] += sum_of(std::span(margins, rivals));
      margins += rivals;
    }
  }

  std::vector<std::int32_t> votes_, order_;
  std::vector<float> margin_sums_;
};

}  // namespace

PairwiseScorer::PairwiseScorer(Projection projection, std::size_t authors)
    : projection_(std::move(projection)), authors_(authors) {
  require(authors > 1 && authors < 65536, "the model's arrays do not fit together");
  projection_.validate(authors * (authors - 1) / 2);
}

std::unique_ptr<SampleSession> PairwiseScorer::sample_session() const {
  return std::make_unique<PairwiseSession>(projection_, authors_);
}

}  // namespace whowrote
