#include "models/ngram/scorer.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "kernels/lanes.hpp"
#include "kernels/rows.hpp"
#include "support/errors.hpp"
#include "text/pieces.hpp"

namespace whowrote {
namespace {

// Room for every place of every view of one piece.
constexpr std::size_t kPlaces = kViews * (kLongestPiece + 2 + MessageViews::kPadding) + 8;
constexpr std::size_t kNgrams = kPlaces * kMaxOrder;
constexpr std::size_t kPostingBatch = 2048;

// References are checked as they are read, so that opening a model need not read all of it.
void require_intact(bool intact) { require(intact, "the model's n-gram table is damaged"); }

std::span<const Bucket> buckets_of(const NgramTable& table) {
  return {reinterpret_cast<const Bucket*>(table.buckets.data()),
          table.buckets.size_bytes() / sizeof(Bucket)};
}

template <class Isa>
std::uint32_t find(Isa isa, std::span<const Bucket> buckets, std::uint64_t key) {
  std::size_t at = Bucket::home(key, buckets.size());
  for (std::size_t probes = 0;; ++probes) {
    const Bucket& bucket = buckets[at];
    const unsigned hits = equal_bits(isa, bucket.checks, Bucket::check(key));
    // One rarely taken branch, since hit or miss cannot be predicted.
    const std::uint32_t missed = -std::uint32_t{hits == 0};
    if ((bucket.checks[Bucket::kSlots - 1] & missed) == 0) [[likely]] {
      return bucket.references[std::countr_zero(hits | 0x80)] & ~missed;
    }
    require_intact(probes < buckets.size());
    at = at + 1 == buckets.size() ? 0 : at + 1;
  }
}

std::size_t unit_count(const NgramTable& table) {
  return (table.records.size() - kCopyWords) / kRecordUnit;
}

// The record that starts `unit` units in.
RecordHeader header_at(const NgramTable& table, std::size_t unit) {
  require_intact(unit < unit_count(table));
  const auto header = load<RecordHeader>(&table.records[unit * kRecordUnit]);
  require_intact(unit + record_units(header.count) <= unit_count(table));
  return header;
}

template <class T>
auto scratch(std::size_t size) {
  return std::make_unique_for_overwrite<T[]>(size);
}

}  // namespace

// Each stage first asks for the memory that the next will read, and appends to its lists without
// branching: it writes always, and advances only if the entry is wanted.
class NgramScorer::NgramSession final : public Scorer::Session {
 public:
  explicit NgramSession(const NgramScorer& scorer)
      : table_(scorer.table_),
        common_(scorer.common_),
        row_count_(table_.row_suffixes.size()),
        width_(row_width(scorer.authors())),
        row_stamps_(row_count_),
        records_seen_(unit_count(table_) / 64 + 1),
        row_totals_(width_),
        posting_totals_(std::bit_ceil(width_)) {}

  void score(Texts query, float* scores) override {
    vectorised([&](auto isa) {
      const std::size_t authors = table_.exposures.size();
      std::fill_n(scores, authors, 0.0f);
      float shares = 0;
      for (const Text& text : query) {
        if (text.size == 0) continue;
        for_each_piece(decode_(text),
                       [&](std::u32string_view piece) { shares += add_piece(isa, piece, scores); });
      }
      const float per_share = shares > 0 ? 1 / shares : 0;
      for (std::size_t a = 0; a < authors; ++a) scores[a] *= per_share;
    });
  }

 private:
  template <class Isa>
  float add_piece(Isa isa, std::u32string_view piece, float* __restrict scores) {
    message_.read(piece, common_);
    std::ranges::fill(row_totals_, 0);
    std::fill_n(posting_totals_.data(), width_, 0);
    const std::size_t longest = find_longest(isa, hash_ngrams(isa));
    const Records records = visit_records(longest);
    const Rows rows = visit_rows(records.row_entries);
    add_postings(records.postings);
    add_rows<isa.bytes>(table_.rows.data(), width_, {subtracted_.get(), rows.subtracted}, -1,
                        kRowZero, row_totals_.data());
    add_rows<isa.bytes>(table_.rows.data(), width_, {added_.get(), rows.added}, 1, kRowZero,
                        row_totals_.data());

    const std::size_t ngrams = records.ngrams + rows.ngrams;
    if (ngrams == 0) return 0;
    const float scale = table_.unit / kPostingFineness * piece_share(ngrams) / piece_norm(ngrams);
    const float slope = records.exposure_slope;
    for (std::size_t a = 0; a < table_.exposures.size(); ++a) {
      const std::int32_t total = row_totals_[a] * kPostingFineness + posting_totals_[a];
      scores[a] += (total + slope * table_.exposures[a]) * scale;
    }
    return piece_share(ngrams);
  }

  // Fills keys_[(order - 1) * kPlaces + place], and pending_ with each place's longest n-gram.
  template <class Isa>
  std::size_t hash_ngrams(Isa isa) {
    using Keys = Vector<std::uint64_t, isa.bytes>;
    constexpr std::size_t kLanes = isa.bytes / sizeof(std::uint64_t);
    using Symbols = Vector<Symbol, kLanes * sizeof(Symbol)>;
    std::uint64_t* keys = keys_.get();
    std::int32_t* pending = pending_.get();
    std::size_t first = 0;
#pragma GCC unroll 4
    for (std::size_t view = 0; view < kViews; ++view) {
      if (!is_used(view, table_.topic_blind)) continue;
      const auto symbols = message_.symbols(view);
      for (std::size_t at = 0; at < symbols.size(); at += kLanes) {
        Keys key = Keys{} + empty_key(view);
        for (std::size_t back = 0; back < kOrders[view]; ++back) {
          const auto earlier = load<Symbols>(symbols.data() + at - back);
          key = extend_key(key, __builtin_convertvector(earlier, Keys));
          store(keys + back * kPlaces + first + at, key);
        }
      }
      const std::int32_t size = symbols.size(), deepest = kOrders[view] - 1, base = first;
      for (std::int32_t at = 0; at < size; ++at) {
        pending[first + at] = std::min(at, deepest) * std::int32_t{kPlaces} + base + at;
      }
      first += size;
    }
    return first;
  }

  // Shortens each place's n-gram until the table knows it. Fills references_.
  template <class Isa>
  std::size_t find_longest(Isa isa, std::size_t waiting) {
    const auto buckets = buckets_of(table_);
    const std::uint64_t* keys = keys_.get();
    std::int32_t* pending = pending_.get();
    std::uint32_t* references = references_.get();
    std::size_t found = 0;
    while (waiting > 0) {
      for (std::size_t i = 0; i < waiting; ++i) {
        __builtin_prefetch(&buckets[Bucket::home(keys[pending[i]], buckets.size())]);
      }
      std::size_t missed = 0;
      for (std::size_t i = 0; i < waiting; ++i) {
        const std::int32_t shorter = pending[i] - std::int32_t{kPlaces};
        const std::uint32_t reference = find(isa, buckets, keys[pending[i]]);
        references[found] = reference;
        found += reference != 0;
        pending[missed] = shorter;
        missed += (reference == 0) & (shorter >= 0);
      }
      waiting = missed;
    }
    return found;
  }

  struct Records {
    std::size_t ngrams = 0, row_entries = 0, postings = 0;
    std::int32_t exposure_slope = 0;
  };

  // Follows the sparse references down to their first dense suffixes, which go to row_queue_, and
  // gathers the postings of each record once.
  Records visit_records(std::size_t reference_count) {
    Records result;
    std::uint32_t *queue = record_queue_.get(), *rows = row_queue_.get();
    std::uint64_t* seen = records_seen_.data();
    const std::uint32_t* records = table_.records.data();
    const std::uint32_t row_count = row_count_;
    std::size_t queued = 0;
    const auto route = [&](std::uint32_t reference) {
      const bool is_row = reference < row_count;
      rows[result.row_entries] = reference;
      result.row_entries += is_row;
      queue[queued] = reference - row_count;
      queued += !is_row;
    };
    for (std::size_t i = 0; i < reference_count; ++i) route(references_[i]);
    for (std::size_t done = 0; done < queued;) {
      const std::size_t wave_end = queued;
      require_intact(wave_end <= kNgrams);
      for (std::size_t i = done; i < wave_end; ++i) {
        const std::uintptr_t address =
            reinterpret_cast<std::uintptr_t>(records) + std::size_t{queue[i]} * kRecordUnit * 4;
        __builtin_prefetch(reinterpret_cast<const void*>(address));
        __builtin_prefetch(reinterpret_cast<const void*>(address + 48));
      }
      for (; done < wave_end; ++done) {
        const std::size_t unit = queue[done];
        const RecordHeader header = header_at(table_, unit);
        const std::uint64_t bit = std::uint64_t{1} << unit % 64;
        if (seen[unit / 64] & bit) continue;
        seen[unit / 64] |= bit;
        ++result.ngrams;
        result.exposure_slope += header.exposure_slope;
        route(header.suffix);
        const std::uint32_t* postings = records + unit * kRecordUnit + kHeaderWords;
        std::size_t copied = 0;
        do {
          std::memcpy(&postings_[result.postings + copied], postings + copied, kCopyWords * 4);
        } while ((copied += kCopyWords) < header.count);
        result.postings += header.count;
        if (result.postings > kPostingBatch) add_postings(std::exchange(result.postings, 0));
      }
    }
    for (std::size_t i = 0; i < queued; ++i) seen[queue[i] / 64] = 0;
    return result;
  }

  void add_postings(std::size_t count) {
    const Posting* postings = postings_.get();
    std::int32_t* totals = posting_totals_.data();
    const std::size_t mask = posting_totals_.size() - 1;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) totals[postings[i].author & mask] += postings[i].weight;
  }

  struct Rows {
    std::size_t ngrams = 0, added = 0, subtracted = 0;
  };

  // A row includes its suffixes, so the first of those that is already counted is subtracted.
  Rows visit_rows(std::size_t entries) {
    if (++stamp_ == 0) {
      std::ranges::fill(row_stamps_, Stamp{});
      stamp_ = 1;
    }
    const Stamp stamp{stamp_};
    Stamp* stamps = row_stamps_.data();
    const std::uint32_t* suffixes = table_.row_suffixes.data();
    std::uint32_t *queue = row_queue_.get(), *added = added_.get(), *subtracted = subtracted_.get();
    const std::uint8_t* rows = table_.rows.data();
    const std::size_t width = width_, prefetched = std::min<std::size_t>(width, 256);
    Rows result;
    stamps[0] = stamp;
    for (std::size_t i = 0; i < entries; ++i) {
      added[result.added] = queue[i];
      result.added += std::exchange(stamps[queue[i]], stamp) != stamp;
    }
    for (std::size_t i = 0; i < result.added; ++i) {
      queue[i] = suffixes[added[i]];
      for (std::size_t line = 0; line < prefetched; line += 64) {
        __builtin_prefetch(rows + added[i] * width + line, 0, 2);
      }
    }
    for (std::size_t waiting = result.added; waiting > 0;) {
      result.ngrams += waiting;
      std::size_t fresh = 0;
      for (std::size_t i = 0; i < waiting; ++i) {
        const std::uint32_t row = queue[i];
        const bool counted = std::exchange(stamps[row], stamp) == stamp;
        subtracted[result.subtracted] = row;
        result.subtracted += counted;
        queue[fresh] = suffixes[row];
        fresh += !counted;
      }
      waiting = fresh;
    }
    return result;
  }

  // Not a character type, so that the compiler knows a write to one changes nothing else.
  enum class Stamp : std::uint8_t {};

  const NgramTable& table_;
  const CommonTokens& common_;
  const std::size_t row_count_, width_;
  Decoder decode_;
  MessageViews message_;
  std::uint8_t stamp_ = 0;
  std::vector<Stamp> row_stamps_;
  std::vector<std::uint64_t> records_seen_;
  LargeVector<std::int32_t> row_totals_, posting_totals_;
  std::unique_ptr<std::uint64_t[]> keys_ = scratch<std::uint64_t>(kNgrams);
  std::unique_ptr<std::int32_t[]> pending_ = scratch<std::int32_t>(kPlaces);
  std::unique_ptr<std::uint32_t[]> references_ = scratch<std::uint32_t>(kPlaces),
                                   record_queue_ = scratch<std::uint32_t>(kNgrams + 2 * kPlaces),
                                   row_queue_ = scratch<std::uint32_t>(kPlaces),
                                   added_ = scratch<std::uint32_t>(kPlaces),
                                   subtracted_ = scratch<std::uint32_t>(kPlaces);
  std::unique_ptr<Posting[]> postings_ = scratch<Posting>(kPostingBatch + 65536 + kCopyWords);
};

NgramScorer::NgramScorer(const NgramTable& table) : table_(table), common_(table.common_tokens) {
  validate(table);
}

std::unique_ptr<Scorer::Session> NgramScorer::session() const {
  return std::make_unique<NgramSession>(*this);
}

float NgramScorer::weight(std::uint64_t key, std::size_t author) const {
  const std::size_t reference = find(Isa<16>(), buckets_of(table_), key);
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
