#include "evidence/pipeline.hpp"

#include "evidence/assessor.hpp"
#include "support/errors.hpp"

namespace whowrote {
namespace {

// One thread's way through the stages.
class Examiner {
 public:
  Examiner(const Pipeline& pipeline, const Request& request, std::size_t turn_size)
      : screener_(pipeline.screen),
        session_(pipeline.scorer.session()),
        assessor_(request, pipeline.scorer.authors()),
        queries_(turn_size),
        table_(turn_size, pipeline.scorer.authors()) {}

  template <class AnswerOf>
  void examine(const Queries& all, std::size_t first, std::size_t end, AnswerOf answer_of) {
    const auto queries = std::span(queries_).first(end - first);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      queries[i].texts.assign(all[first + i].begin(), all[first + i].end());
      if (!queries[i].texts.empty()) prefetch(queries[i].texts.front());
    }
    screener_.screen(queries);
    score(queries);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      assessor_.assess(queries[i], table_[i], answer_of(first + i));
    }
  }

 private:
  void score(std::span<const Query> queries) {
    texts_.clear();
    for (const Query& query : queries) texts_.push_back(query.texts);
    session_->score(texts_, table_[0].data(), table_.stride());
  }

  Screener screener_;
  std::unique_ptr<Scorer::Session> session_;
  Assessor assessor_;
  std::vector<Query> queries_;
  std::vector<Texts> texts_;
  ScoreTable table_;
};

}  // namespace

void Pipeline::examine(const Queries& queries, const Request& request, const Answers& answers,
                       const Workers& workers) const {
  const std::size_t authors = scorer.authors(), top = request.top;
  require(request.focus.value_or(0) < authors && top >= 1 && top <= authors, "no such author");
  const auto answer_of = [&](std::size_t i) {
    return Answer{answers.findings[i],
                  {answers.authors + i * top, top},
                  {answers.scores + i * top, top},
                  {answers.probabilities + i * top, top},
                  answers.every_score ? std::span(answers.every_score + i * authors, authors)
                                      : std::span<float>()};
  };
  const Turns turns(queries, authors);
  workers.for_each(turns.count(), 1, [&] {
    return [&, examiner = Examiner(*this, request, turns.size)](std::size_t turn) mutable {
      examiner.examine(queries, turns.first(turn), turns.end(turn), answer_of);
    };
  });
}

std::vector<std::u32string> Pipeline::judged_texts(Texts texts) const {
  Query query{{texts.begin(), texts.end()}};
  Screener(screen).screen({&query, 1});
  Decoder decode;
  std::vector<std::u32string> judged;
  for (const Text& text : query.texts) judged.emplace_back(decode(text));
  return judged;
}

void score_all(const Scorer& scorer, const Queries& queries, float* scores,
               const Workers& workers) {
  const std::size_t authors = scorer.authors();
  const Turns turns(queries, authors);
  workers.for_each(turns.count(), 1, [&] {
    return [&, session = scorer.session(), texts = std::vector<Texts>()](std::size_t turn) mutable {
      texts.clear();
      for (std::size_t i = turns.first(turn); i < turns.end(turn); ++i) texts.push_back(queries[i]);
      session->score(texts, scores + turns.first(turn) * authors, authors);
    };
  });
}

}  // namespace whowrote
