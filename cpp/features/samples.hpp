// Joins messages into the samples that the stylometric SVMs see.
#pragma once

#include <cmath>

#include "features/stylometry.hpp"
#include "text/pieces.hpp"
#include "text/text.hpp"

namespace whowrote {

// A sample's features are the square roots of its pieces' features averaged by length.
class Sampler {
 public:
  explicit Sampler(const FeatureSet& features) : count_(features), sums_(features.size()) {}

  // Calls visit(features) at least once, for runs of about `length` characters of equal size.
  // A length of 0 makes each piece a sample.
  template <class Visit>
  void for_each_sample(Texts texts, std::size_t length, Visit&& visit) {
    std::size_t total = 0, pieces = 0;
    for (const Text& text : texts) {
      for_each_piece(decode_(text), [&](std::u32string_view piece) {
        total += piece.size();
        pieces += !piece.empty();
      });
    }
    if (pieces == 0) return visit(std::span<FeatureValue>());
    const std::size_t samples =
        length ? std::max<std::size_t>(1, (total + length / 2) / length) : 0;
    std::size_t read = 0, finished = 0, held = 0;
    for (const Text& text : texts) {
      for_each_piece(decode_(text), [&](std::u32string_view piece) {
        if (piece.empty()) return;
        for (const auto& [column, value] : count_(piece)) sums_.add(column, value * piece.size());
        read += piece.size();
        held += piece.size();
        if (samples && read * samples / total == finished) return;
        finished = read * samples / total;
        const auto sample = sums_.drain();
        for (FeatureValue& feature : sample) feature.value = std::sqrt(feature.value / held);
        held = 0;
        visit(sample);
      });
    }
  }

 private:
  Decoder decode_;
  FeatureCounter count_;
  SparseSum sums_;
};

}  // namespace whowrote
