#pragma once

#include <cmath>

#include "models/ngram/table.hpp"
#include "models/scorer.hpp"

namespace whowrote {

// A piece's score is the sum of the weights of its known n-grams, each counted once for every
// context that it ends (features/contexts.hpp), over the square root of that count. A query's score
// is the mean of its pieces' scores, weighted by the fourth root.
inline float piece_norm(std::size_t ngrams) { return std::sqrt(static_cast<float>(ngrams)); }
inline float piece_share(std::size_t ngrams) { return std::sqrt(piece_norm(ngrams)); }

// What each weight in a piece of so many known n-grams is multiplied by in the query's score.
inline std::vector<float> piece_factors(std::span<const std::int64_t> sizes) {
  float shares = 0;
  for (const std::int64_t size : sizes) shares += piece_share(size);
  std::vector<float> factors;
  for (const std::int64_t size : sizes) {
    factors.push_back(size ? piece_share(size) / piece_norm(size) / shares : 0);
  }
  return factors;
}

class NgramScorer final : public Scorer {
 public:
  explicit NgramScorer(const NgramTable& table);

  std::size_t authors() const override { return table_.exposures.size(); }
  std::unique_ptr<Session> session() const override;

  void score_large(Texts query, float* scores, const Workers& workers, bool alone) const override;

  const CommonTokens& common_tokens() const { return common_; }
  // One n-gram's weight for one author, or NaN if the model does not know it.
  float weight(std::uint64_t key, std::size_t author) const;

 private:
  class NgramSession;

  NgramTable table_;
  CommonTokens common_;
};

}  // namespace whowrote
