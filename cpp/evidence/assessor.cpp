#include "evidence/assessor.hpp"

namespace whowrote {
namespace {

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

// The screen's finding, or what the calibration cannot support besides.
Status status_of(const Query& query, const Request& request) {
  if (query.status != Status::kAssessed) return query.status;
  if (!request.single) return Status::kUncalibrated;
  const bool too_short = query.length < std::exp(request.single->scale.span[0]) / 2;
  return too_short ? Status::kTooShort : Status::kAssessed;
}

}  // namespace

Assessor::Assessor(const Request& request, std::size_t authors)
    : request_(request), top_(authors), softmax_(authors) {}

void Assessor::assess(const Query& query, std::span<const float> row, const Answer& answer) {
  top_.select(row, answer.authors);
  for (std::size_t i = 0; i < answer.authors.size(); ++i) answer.scores[i] = row[answer.authors[i]];
  if (!answer.every_score.empty()) std::ranges::copy(row, answer.every_score.begin());
  const Status status = status_of(query, request_);
  Finding& found = answer.finding;
  found = {.length = static_cast<std::int64_t>(query.length),
           .unknown = kNotANumber,
           .log10_ratio = kNotANumber,
           .focus_score = row[request_.focus.value_or(answer.authors[0])],
           .shortlist = static_cast<std::int32_t>(row.size()),
           .status = static_cast<std::uint8_t>(status),
           .matched = false,
           .pooled = query.texts.size() > 1,
           .copied = query.copied};
  if (status != Status::kAssessed)
    return std::ranges::fill(answer.probabilities, kNotANumber), void();

  const Standard& standard = *request_.standard(found.pooled);
  const Scale& scale = standard.scale;
  const Summary summary = scale.summarise(row, answer.authors[0], query.length, softmax_);
  const Limits limits = standard.at(summary.amount);
  const float presence = scale.presence_odds(summary), total = 1 + summary.others;
  const float prior = request_.stranger_prior, limit = scale.presence_limit;
  found.unknown =
      prior / (prior + (1 - prior) * std::exp(std::min(std::max(presence, -limit), limit)));
  found.matched = match_strength(summary.others, presence) > limits.threshold;
  if (request_.focus)
    found.log10_ratio = scale.bounded(scale.log10_ratio(summary, found.focus_score));
  found.shortlist = static_cast<std::int32_t>(softmax_.count_at_least(
      std::min(exp_negative(-limits.shortlist_gap), request_.shortlist_probability * total)));
  for (std::size_t i = 0; i < answer.authors.size(); ++i) {
    answer.probabilities[i] = softmax_.odds()[answer.authors[i]] / total * (1 - found.unknown);
  }
}

}  // namespace whowrote
