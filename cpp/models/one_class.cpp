#include "models/one_class.hpp"

#include "kernels/exp.hpp"

namespace whowrote {
namespace {

class OneClassSession final : public SampleSession {
 public:
  explicit OneClassSession(const OneClassModel& model)
      : SampleSession(model.projection, false), model_(model), sums_(model.biases.size()) {
    for (std::size_t column = 0; column < model.means.size(); ++column) {
      blank_square_ += square(model.means[column] * model.inverse_deviations[column]);
    }
  }

 private:
  void take(std::span<const FeatureValue> sample, float* __restrict products) override {
    const float per_length = 1 / std::sqrt(std::max(squared_length(sample, products), 1e-12));
    vectorised([&](auto) {
      const float reach = 2 * model_.gamma, *__restrict alphas = model_.alphas.data();
      for (std::size_t i = 0, end = model_.alphas.size(); i < end; ++i) {
        products[i] = alphas[i] * exp_negative(reach * (products[i] * per_length - 1));
      }
    });
    for (std::size_t a = 0; a < sums_.size(); ++a) {
      float decision = -model_.biases[a];
      for (auto i = model_.support_starts[a]; i < model_.support_starts[a + 1]; ++i) {
        decision += products[i];
      }
      sums_[a] += model_.vote ? decision > 0 : decision;
    }
    ++samples_;
  }

  void write_scores(float* scores) override {
    const float samples = std::exchange(samples_, 0);
    for (std::size_t a = 0; a < sums_.size(); ++a) {
      const float sum = std::exchange(sums_[a], 0);
      scores[a] = model_.vote
                      ? sum
                      : (sum / samples - model_.outsider_means[a]) / model_.outsider_deviations[a];
    }
  }

  static double square(double x) { return x * x; }

  double squared_length(std::span<const FeatureValue> sample, const float* products) const {
    double sum = 0;
    for (std::size_t i = 0; i < model_.components; ++i) {
      sum += square(products[model_.alphas.size() + i]);
    }
    if (model_.components) return sum;
    for (const auto [column, value] : sample) {
      sum +=
          value * (value - 2.0 * model_.means[column]) * square(model_.inverse_deviations[column]);
    }
    return blank_square_ + sum;
  }

  const OneClassModel& model_;
  std::vector<float> sums_;
  std::size_t samples_ = 0;
  double blank_square_ = 0;
};

}  // namespace

OneClassScorer::OneClassScorer(OneClassModel model) : model_(std::move(model)) {
  const auto& m = model_;
  m.projection.validate(m.components);
  m.projection.validate(m.alphas.size() + m.components);
  const std::size_t features = m.projection.caps.size();
  require(m.means.size() == features && m.inverse_deviations.size() == features && authors() > 0 &&
              m.support_starts.size() == authors() + 1 && m.support_starts.front() == 0 &&
              std::ranges::is_sorted(m.support_starts) &&
              m.support_starts.back() == std::ssize(m.alphas) &&
              m.outsider_means.size() == authors() && m.outsider_deviations.size() == authors(),
          "the model's arrays do not fit together");
}

std::unique_ptr<SampleSession> OneClassScorer::sample_session() const {
  return std::make_unique<OneClassSession>(model_);
}

}  // namespace whowrote
