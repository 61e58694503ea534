// What the known texts say about each n-gram and each author's use of it. The weighting network
// (weighting.hpp) turns these figures into weights.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "features/ngram_index.hpp"
#include "models/linear_svm.hpp"
#include "models/ngram/inputs.hpp"

namespace whowrote {

inline constexpr std::size_t kMaxAuthors = 65535;
inline constexpr std::size_t kFeatureInputs = kInputCount<FeatureInputs>;
inline constexpr std::size_t kUseInputs = kInputCount<UseInputs>;

struct AuthorUse {
  std::uint32_t author;
  UseInputs inputs;
  float svm_weight;
};

struct FeatureEvidence {
  std::size_t level;
  bool is_dense;
  float factor;  // Of the network's weights: the n-gram's discount, and its emphasis.
  FeatureInputs inputs;
  // Every author for a dense feature; otherwise only those who used it.
  std::vector<AuthorUse> uses;
};

// What the size of the corpus decides, unless it is given: a model of part of a corpus can then be
// built as the whole's is.
struct SizeChoices {
  std::optional<bool> keeps_rare;
  std::optional<std::size_t> league_size;
};

class Evidence {
 public:
  Evidence(Texts texts, std::span<const std::int32_t> authors, std::size_t author_count,
           std::span<const std::int32_t> topics, bool topic_blind, std::uint64_t seed,
           const SizeChoices& choices, const Workers& workers);

  // One thread's way to the figures.
  class Reader {
   public:
    explicit Reader(const Evidence& evidence);
    const FeatureEvidence& operator()(std::size_t feature);

   private:
    struct Tally {
      std::uint32_t author = 0;
      float count = 0, threads = 0, brevity = 0, difficulty = 0, recency = 0;
      std::array<float, 4> by_quarter{};
    };

    const Evidence& evidence_;
    std::vector<Tally> tallies_;
    std::vector<std::uint64_t> topic_stamps_;
    std::uint64_t stamp_ = 0;
    FeatureEvidence result_;
  };

  NgramIndex index;
  std::size_t league_size;
  // Widely used features, commonest first. They get an SVM weight and a row for all authors.
  std::vector<std::uint32_t> dense_features;
  std::vector<std::uint32_t> dense_rows;  // The inverse, or NgramIndex::kNone.
  std::vector<std::uint32_t> user_counts;
  // A rare feature that an author never used counts against them in proportion to this.
  std::vector<float> exposures;

 private:
  struct Piece {
    std::uint32_t author, topic, quarter;
    float brevity, difficulty, recency;
  };

  // The frequency of an n-gram's commonest extension on each side.
  struct Extensions {
    std::uint32_t left, right;
  };

  void describe_pieces(std::span<const std::int32_t> authors, std::span<const std::int32_t> topics);
  void choose_dense_features(const Workers& workers);
  // The network knows of pieces that hold an n-gram, but scoring counts it once a context. Times
  // this, a weight adds as much to an average piece.
  float discount(std::size_t feature) const;
  void find_extensions();
  void train_svms(std::uint64_t seed, const Workers& workers);

  std::vector<Piece> pieces_;
  std::vector<float> sizes_;  // Each author's n-grams, summed over their pieces.
  float total_size_ = 0, cross_quarter_pairs_ = 0;
  std::size_t topic_count_ = 0;
  CorpusInputs corpus_inputs_{};
  std::vector<Extensions> extensions_;
  LinearSvms svms_;
};

}  // namespace whowrote
