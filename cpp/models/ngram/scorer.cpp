#include "models/ngram/scorer.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "kernels/lanes.hpp"
#include "kernels/rows.hpp"
#include "models/ngram/lookup.hpp"
#include "support/errors.hpp"

namespace whowrote {
namespace {

constexpr std::size_t kPostingBatch = 2048;

// References are checked as they are read, so that opening a model need not read all of it.
void require_intact(bool intact) { require(intact, "the model's n-gram table is damaged"); }

std::size_t unit_count(const NgramTable& table) {
  return (table.records.size() - kSpareWords) / kRecordUnit;
}

// The record that starts `unit` units in.
RecordHeader header_at(const NgramTable& table, std::size_t unit) {
  require_intact(unit < unit_count(table));
  const auto header = load<RecordHeader>(&table.records[unit * kRecordUnit]);
  require_intact(unit + record_units(header.count) <= unit_count(table));
  return header;
}

}  // namespace

// Scoring waits on memory, so each stage runs over a batch of pieces and asks for what it will
// read well ahead. No loop over n-grams branches on what it finds.
class NgramScorer::NgramSession final : public Scorer::Session {
 public:
  explicit NgramSession(const NgramScorer& scorer)
      : table_(scorer.table_),
        common_(scorer.common_),
        authors_(scorer.authors()),
        width_(row_width(authors_)),
        row_count_(table_.row_suffixes.size()),
        lookup_(table_),
        row_stamps_(row_count_),
        records_seen_(unit_count(table_) / 64 + 1),
        row_totals_(width_),
        posting_totals_(std::bit_ceil(width_)) {}

  void score(std::span<const Texts> queries, float* scores, std::size_t stride) override {
    vectorised([&](auto isa) {
      shares_.assign(queries.size(), 0);
      for (std::size_t query = 0; query < queries.size(); ++query) {
        float* row = scores + query * stride;
        std::fill_n(row, authors_, 0.0f);
        for (const Text& text : queries[query]) {
          if (text.size == 0) continue;
          for_each_piece(decode_(text), [&](std::u32string_view piece) {
            if (lookup_.places() >= kBatchPlaces) score_batch();
            const std::size_t before = lookup_.places();
            message_.read(piece, common_);
            lookup_.add(isa, message_);
            pieces_.push_back({row, &shares_[query], lookup_.places() - before});
          });
        }
      }
      score_batch();
      for (std::size_t query = 0; query < queries.size(); ++query) {
        const float per_share = shares_[query] > 0 ? 1 / shares_[query] : 0;
        float* row = scores + query * stride;
        for (std::size_t a = 0, end = authors_; a < end; ++a) row[a] *= per_share;
      }
    });
  }

 private:
  using References = std::span<const std::uint32_t>;

  struct Piece {
    float *scores, *shares;
    std::size_t places, ngrams = 0;
    References records{}, added{}, subtracted{};
  };

  [[gnu::noinline]] void score_batch() {
    vectorised([&](auto isa) {
      const std::size_t places = lookup_.places();
      const std::uint32_t* references = lookup_.find(isa);
      fetch_records(isa, {references, places});
      std::uint32_t *records = records_.get(), *added = added_.get(),
                    *subtracted = subtracted_.get();
      for (Piece& piece : pieces_) {
        const auto entries = visit_records(isa, piece, {references, piece.places}, records);
        visit_rows(isa, piece, entries, added, subtracted);
        references += piece.places;
        records += piece.records.size();
        added += piece.added.size();
        subtracted += piece.subtracted.size();
      }
      std::fill_n(added, kRowsAhead, 0);
      std::fill_n(subtracted, kRowsAhead, 0);
      for (const Piece& piece : pieces_) add_up(isa, piece);
    });
    pieces_.clear();
  }

  template <class Isa>
  std::uint32_t* keep_sparse(Isa isa, References references, bool wanted,
                             std::uint32_t* out) const {
    return keep(isa, references.data(), references.data(), references.size(), row_count_, !wanted,
                out);
  }

  // Brings the batch's sparse records, and those of their suffixes, into the cache, and checks
  // them.
  template <class Isa>
  void fetch_records(Isa isa, References references) {
    std::uint32_t *wave = wave_.get(), *suffixes = next_.get();
    for (std::size_t depth = 0;
         const std::size_t size = keep_sparse(isa, references, true, wave) - wave; ++depth) {
      require_intact(depth < kMaxOrder);
      for (std::size_t i = 0; i < size; ++i) {
        const std::size_t unit = wave[i] - row_count_;
        require_intact(unit < unit_count(table_));
        __builtin_prefetch(&table_.records[unit * kRecordUnit]);
        __builtin_prefetch(&table_.records[unit * kRecordUnit + kCopyWords]);
      }
      for (std::size_t i = 0; i < size; ++i)
        suffixes[i] = header_at(table_, wave[i] - row_count_).suffix;
      references = {suffixes, size};
    }
  }

  // Lists the piece's distinct sparse records, and returns each place's longest dense n-gram.
  template <class Isa>
  References visit_records(Isa isa, Piece& piece, References references, std::uint32_t* records) {
    const std::uint32_t* words = table_.records.data();
    std::uint32_t *wave = wave_.get(), *suffixes = next_.get(), *rows = entries_.get();
    std::uint64_t* seen = records_seen_.data();
    std::size_t distinct = 0;
    while (!references.empty()) {
      rows = keep_sparse(isa, references, false, rows);
      const std::size_t size = keep_sparse(isa, references, true, wave) - wave;
      for (std::size_t i = 0; i < size; ++i) {
        const std::uint32_t unit = records[distinct] = wave[i] - row_count_;
        distinct += ~seen[unit / 64] >> unit % 64 & 1;
        seen[unit / 64] |= std::uint64_t{1} << unit % 64;
        suffixes[i] = load<RecordHeader>(words + unit * kRecordUnit).suffix;
      }
      references = {suffixes, size};
    }
    piece.records = {records, distinct};
    for (const std::uint32_t unit : piece.records) seen[unit / 64] = 0;
    return {entries_.get(), rows};
  }

  // A row includes its suffixes, so the first of those that is already counted is subtracted.
  template <class Isa>
  void visit_rows(Isa isa, Piece& piece, References entries, std::uint32_t* added,
                  std::uint32_t* subtracted) {
    // Stamps only rise, so a row is counted in this piece if its stamp is not below this one.
    if (++stamp_ == 0) {
      std::ranges::fill(row_stamps_, Stamp{});
      stamp_ = 1;
    }
    const std::uint8_t stamp = stamp_;
    Stamp* stamps = row_stamps_.data();
    const std::uint32_t* suffixes = table_.row_suffixes.data();
    std::uint32_t* __restrict rows = next_.get(), * __restrict before = stamps_before_.get(),
                              *end = subtracted;
    const auto mark = [&](const std::uint32_t* marked, std::size_t count) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        before[i] = static_cast<std::uint32_t>(std::exchange(stamps[marked[i]], Stamp{stamp}));
      }
    };
    stamps[0] = Stamp{stamp};
    mark(entries.data(), entries.size());
    piece.added = {added, keep(isa, entries.data(), before, entries.size(), stamp, true, added)};
    piece.ngrams = piece.records.size();
    std::uint32_t* __restrict wave = wave_.get();
    for (References longer = piece.added; !longer.empty();) {
      std::size_t count = longer.size();
      piece.ngrams += count;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) wave[i] = suffixes[longer[i]];
      count = keep(isa, wave, wave, count, 1, false, rows) - rows;
      mark(rows, count);
      end = keep(isa, rows, before, count, stamp, false, end);
      longer = {entries_.get(), keep(isa, rows, before, count, stamp, true, entries_.get())};
    }
    piece.subtracted = {subtracted, end};
  }

  template <class Isa>
  void add_up(Isa isa, const Piece& piece) {
    if (piece.ngrams == 0) return;
    std::int32_t* __restrict from_rows = row_totals_.data(), * __restrict from_postings =
                                                                 posting_totals_.data();
    std::fill_n(from_rows, width_, 0);
    std::fill_n(from_postings, width_, 0);
    add_rows<isa.bytes>(table_.rows.data(), width_, piece.added, 1, kRowZero, from_rows);
    const float slope = add_postings(piece.records, from_postings);
    add_rows<isa.bytes>(table_.rows.data(), width_, piece.subtracted, -1, kRowZero, from_rows);

    const float share = piece_share(piece.ngrams);
    const float scale = table_.unit / kPostingFineness * share / piece_norm(piece.ngrams);
    const float* __restrict exposures = table_.exposures.data();
    float* __restrict scores = piece.scores;
    for (std::size_t a = 0, end = authors_; a < end; ++a) {
      scores[a] +=
          (from_rows[a] * kPostingFineness + from_postings[a] + slope * exposures[a]) * scale;
    }
    *piece.shares += share;
  }

  // Gathers the postings into one list first, so that no loop has an unpredictable length.
  // Returns the sum of the records' exposure slopes.
  std::int32_t add_postings(std::span<const std::uint32_t> records, std::int32_t* totals) {
    Posting* postings = postings_.get();
    const std::size_t mask = posting_totals_.size() - 1;
    std::size_t count = 0;
    const auto flush = [&] {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i)
        totals[postings[i].author & mask] += postings[i].weight;
      count = 0;
    };
    std::int32_t slope = 0;
    for (const std::size_t unit : records) {
      const std::uint32_t* words = table_.records.data() + unit * kRecordUnit;
      const auto header = load<RecordHeader>(words);
      slope += header.exposure_slope;
      std::size_t copied = 0;
      do {
        std::memcpy(postings + count + copied, words + kHeaderWords + copied, kCopyWords * 4);
      } while ((copied += kCopyWords) < header.count);
      if ((count += header.count) > kPostingBatch) flush();
    }
    flush();
    return slope;
  }

  // Not a character type, so that the compiler knows a write to one changes nothing else.
  enum class Stamp : std::uint8_t {};

  const NgramTable& table_;
  const CommonTokens& common_;
  const std::size_t authors_, width_;
  const std::uint32_t row_count_;
  Lookup lookup_;
  Decoder decode_;
  MessageViews message_;
  std::vector<Piece> pieces_;
  std::vector<float> shares_;
  std::uint8_t stamp_ = 0;
  std::vector<Stamp> row_stamps_;
  std::vector<std::uint64_t> records_seen_;
  LargeVector<std::int32_t> row_totals_, posting_totals_;
  Numbers wave_ = scratch(), next_ = scratch(), entries_ = scratch(), stamps_before_ = scratch(),
          added_ = scratch(), subtracted_ = scratch(), records_ = scratch(kPlaces * kMaxOrder);
  std::unique_ptr<Posting[]> postings_ = uninitialised<Posting>(kPostingBatch + 65536 + kCopyWords);
};

NgramScorer::NgramScorer(const NgramTable& table) : table_(table), common_(table.common_tokens) {
  validate(table);
}

std::unique_ptr<Scorer::Session> NgramScorer::session() const {
  return std::make_unique<NgramSession>(*this);
}

float NgramScorer::weight(std::uint64_t key, std::size_t author) const {
  const std::size_t reference = find_reference(table_.bucket_span(), key);
  const std::size_t row_count = table_.row_suffixes.size();
  if (reference == 0) return std::numeric_limits<float>::quiet_NaN();
  if (reference < row_count) {
    const auto steps = [&](std::size_t row) {
      return table_.rows[row * row_width(authors()) + row_column(author)];
    };
    return (steps(reference) - steps(table_.row_suffixes[reference])) * table_.unit;
  }
  const std::size_t unit = reference - row_count;
  const RecordHeader header = header_at(table_, unit);
  float steps = header.exposure_slope * table_.exposures[author];
  for (std::size_t i = 0; i < header.count; ++i) {
    const auto posting = load<Posting>(&table_.records[unit * kRecordUnit + kHeaderWords + i]);
    if (posting.author == author) steps += posting.weight;
  }
  return steps * table_.unit / kPostingFineness;
}

}  // namespace whowrote
