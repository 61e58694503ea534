// Adds up the sparse records and dense rows of a batch of pieces.
#pragma once

#include <bit>

#include "kernels/rows.hpp"
#include "models/ngram/table.hpp"
#include "support/fetch.hpp"
#include "support/uninitialised.hpp"

namespace whowrote {

using References = std::span<const std::uint32_t>;

// Totals are in the steps of a posting.
class Sums {
 public:
  static constexpr std::size_t kMostPieces = 32;

  explicit Sums(const NgramTable& table)
      : table_(table), width_(row_width(table.exposures.size())) {}

  void start(std::size_t pieces) {
    // A damaged posting may name any author, so places are masked.
    totals_.resize(std::max(totals_.size(), std::bit_ceil(pieces * width_)));
    std::fill_n(totals_.data(), pieces * width_, 0);
    slopes_.fill(0);
  }

  void prefetch(std::size_t unit) const {
    const std::uint32_t* words = &table_.records[std::min(unit, unit_count_) * kRecordUnit];
    fetch(words);
    // A record of format 1 may lie across two lines.
    if (table_.counts_once) fetch(words + kLineWords);
  }

  // Calls each(add), where add(unit, piece) takes one record and returns its suffix. Short records
  // are gathered into one list, so that no loop has an unpredictable length.
  template <class Each>
  void add_records(Each&& each) {
    using Unit = Vector<std::uint32_t, kRecordUnit * sizeof(std::uint32_t)>;
    const NgramTable table = table_;
    const std::size_t longest_gathered =
        kMostPieces * width_ <= 1 << 16 ? kLineWords - kHeaderWords : 0;
    std::uint32_t* gathered = gathered_.get();
    std::size_t count = 0;
    each([&](std::size_t unit, std::size_t piece) {
      const RecordHeader header = table.header_at(unit);
      const std::uint32_t* words = &table.records[unit * kRecordUnit];
      slopes_[piece] += header.exposure_slope;
      if (header.count > longest_gathered) {
        long_records_[piece].emplace_back(words + kHeaderWords, header.count);
        return header.suffix;
      }
      const auto offset = std::bit_cast<std::uint32_t>(Posting{std::uint16_t(piece * width_), 0});
      for (std::size_t at = 0; at < kRecordUnit - kHeaderWords; ++at)
        gathered[count + at] = words[kHeaderWords + at] + offset;
      // Reading past the record's end would wait for another line of memory.
      const std::size_t last = record_units(header.count) - 1;
#pragma GCC unroll 3
      for (std::size_t part = 1; part < kLineWords / kRecordUnit; ++part) {
        store(gathered + count + part * kRecordUnit - kHeaderWords,
              Unit(load<Unit>(words + std::min(part, last) * kRecordUnit) + offset));
      }
      if ((count += header.count) > kMostGathered) scatter(gathered, std::exchange(count, 0), 0);
      return header.suffix;
    });
    scatter(gathered, count, 0);
    for (std::size_t piece = 0; piece < kMostPieces; ++piece) add_long_records(piece);
  }

  // The rows of several pieces from `first` on. Columns go outermost, so that a wide row that the
  // pieces share comes from memory once.
  template <class Isa>
  void add_rows(Isa isa, std::span<const References> chosen, std::size_t first, int sign) {
    for_each_tile<isa.bytes>(width_, [&]<std::size_t Blocks>(std::size_t column) {
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        add_row_tile<Isa::bytes, Blocks>(table_.rows.data() + column, width_, chosen[i],
                                         sign * kPostingFineness, kRowZero,
                                         &totals_[(first + i) * width_ + column]);
      }
    });
  }

  const std::int32_t* totals(std::size_t piece) const { return &totals_[piece * width_]; }
  std::int32_t slope(std::size_t piece) const { return slopes_[piece]; }

 private:
  static constexpr std::size_t kMostGathered = 1024;  // Sized for the first level of cache.

  void scatter(const std::uint32_t* postings, std::size_t count, std::size_t offset) {
    std::int32_t* __restrict totals = totals_.data();
    const std::size_t mask = totals_.size() - 1;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const auto posting = load<Posting>(postings + i);
      totals[(offset + posting.author) & mask] += posting.weight;
    }
  }

  // A piece at a time, since many authors' totals fill the cache.
  void add_long_records(std::size_t piece) {
    constexpr std::size_t kPostingsAhead = 1024;
    auto& records = long_records_[piece];
    if (records.empty()) return;
    for (std::size_t at = 0; at < width_; at += kLineWords) fetch<2>(&totals_[piece * width_ + at]);
    std::size_t next = 0, fetched = 0;
    for (const References record : records) {
      for (; next < records.size() && fetched < record.size() + kPostingsAhead; ++next) {
        for (std::size_t at = 0; at < records[next].size(); at += kLineWords)
          fetch<2>(&records[next][at]);
        fetched += records[next].size();
      }
      scatter(record.data(), record.size(), piece * width_);
      fetched -= record.size();
    }
    records.clear();
  }

  const NgramTable& table_;
  const std::size_t width_, unit_count_ = table_.unit_count();
  std::array<std::int32_t, kMostPieces> slopes_;
  std::array<std::vector<References>, kMostPieces> long_records_;
  LargeVector<std::int32_t> totals_;
  std::unique_ptr<std::uint32_t[]> gathered_ =
      uninitialised<std::uint32_t>(kMostGathered + 2 * kLineWords);
};

}  // namespace whowrote
