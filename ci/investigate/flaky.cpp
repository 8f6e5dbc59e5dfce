// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/flaky.h"

#include <algorithm>

#include "ci/investigate/sampler.h"
#include "ci/investigate/touched_tests.h"

namespace assay::ci {
namespace {

using Kind = Flakiness::Kind;

/// A test that ignores its seed fails so often with one and then passes so often with another at
/// most once in a million studies.
constexpr int replays = 10;
constexpr int runs_in_company = 3;

/// One test's results in the order of the rounds, which a stored run does not keep.
class Rounds final : public EventSink {
 public:
  explicit Rounds(std::string test) : test_(std::move(test)) {}
  void accept(const Event& event) override {
    const auto* result = std::get_if<Result>(&event);
    if (result != nullptr && result->test == test_) results.push_back(*result);
  }
  std::vector<Result> results;

 private:
  std::string test_;
};

class Examiner {
 public:
  Examiner(Session& session, Experiment base, const std::string& cell, const TestName& name)
      : session_(session), base_(std::move(base)), cell_(cell), result_{.name = name} {
    auto& project = base_.file.project;
    narrow(project,
           std::string(std::ranges::find(project.suites, name.suite, &matrix::Suite::name)->build),
           name.suite);
    base_.aim_at(cell, name.suite, {name.test});
  }

  Flakiness examine(const FlakyOrder& order, const std::vector<TestName>& listed) {
    const Strings seeds = seeds_from(base_.order.tests.seed, 0, order.trials);
    Rounds rounds(result_.name.test);
    Experiment experiment = base_;
    experiment.order.tests.rounds = seeds;
    if (needs_seeds_given(seeds.front()))
      experiment.file.project.suites.at(0).test_seed->match.reset();
    const Evidence evidence = run(experiment, result_.alone, true, &rounds);
    const Rate alone = result_.alone;
    if (alone.trials == 0) {
      result_.reason = evidence.reason;
    } else if (alone.failures > 0 && alone.passes() > 0) {
      result_.kind = follows_seed(seeds, rounds.results) ? Kind::depends_on_seed : Kind::random;
    } else {
      result_.kind = alone.failures == 0 ? Kind::passes : Kind::always_fails;
      if (!order.alone) try_in_company(order, listed);
    }
    return std::move(result_);
  }

 private:
  const matrix::Suite& suite() const { return base_.file.project.suites.at(0); }

  Evidence run(const Experiment& experiment, Rate& rate, bool keeps_failures,
               EventSink* listener = nullptr) {
    if (session_.is_stopped()) return {.reason = "the study was interrupted"};
    const Run run = experiment.perform(session_, listener);
    const std::string& test = result_.name.test;
    Evidence evidence = weigh(run, {.test = test}, true);
    rate.failures += evidence.same;
    rate.trials += evidence.same + evidence.passed;
    for (Failure failure : run.failures) {
      if (!keeps_failures || failure.test != test || failure.infrastructure) continue;
      if (failure.run_seed.empty()) failure.run_seed = run.start.seed;
      result_.failures.push_back(std::move(failure));
    }
    return evidence;
  }

  /// With no module seed to draw from, a test that names no seed of its own is the same every time.
  bool needs_seeds_given(const std::string& seed) {
    const auto& own = suite().test_seed;
    if (!own || !own->match || suite().module_seed) return false;
    Experiment probe = base_;
    probe.order.tests.rounds = {seed};
    Rounds rounds(result_.name.test);
    Rate unused;
    run(probe, unused, false, &rounds);
    return std::ranges::any_of(rounds.results, [&](const Result& result) {
      return !result.attempts.empty() && !result.attempts.front().seeds.contains(own->name);
    });
  }

  Rate replay(const std::string& seed, const std::string& test_seed) {
    Experiment experiment = base_;
    experiment.order.tests.rounds.assign(replays, seed);
    experiment.order.tests.test_seed = test_seed;
    Rate rate;
    run(experiment, rate, false);
    return rate;
  }

  bool follows_seed(const Strings& seeds, const std::vector<Result>& rounds) {
    result_.same_seed = replay(result_.failures.at(0).run_seed, result_.failures[0].test_seed);
    if (result_.same_seed.passes() > 0) return false;
    const auto pass = std::ranges::find_if(rounds, [](const Result& result) {
      return result.outcome == Outcome::passed && result.failure.empty();
    });
    if (pass == rounds.end()) return true;
    Seeds own = pass->attempts.at(0).seeds;
    const auto round = std::min(static_cast<std::size_t>(pass - rounds.begin()), seeds.size() - 1);
    return replay(seeds[round], own[suite().test_seed ? suite().test_seed->name : "test"])
               .failures == 0;
  }

  /// The tests of its program. Empty if there are no others, or each has a process to itself.
  Strings company(const std::vector<TestName>& listed) const {
    const std::string& own = result_.name.test;
    const std::string program = suite().each ? own.substr(0, own.find('/') + 1) : "";
    Strings tests;
    for (const auto& other : listed) {
      if (other.suite == suite().name && other.test.starts_with(program))
        tests.push_back(other.test);
    }
    return tests.size() > 1 && suite().kind != "command" && suite().batch ? tests : Strings();
  }

  void try_in_company(const FlakyOrder& order, const std::vector<TestName>& listed) {
    const Strings tests = company(listed);
    const bool runs_whole = suite().is_open() && !suite().select.empty();
    if (tests.empty() && !runs_whole) return;
    Experiment experiment = base_;
    experiment.aim_at(cell_, suite().name, tests);
    const bool passed_alone = result_.kind == Kind::passes;
    Strings seeds = seeds_from(base_.order.tests.seed, 0, std::min(runs_in_company, order.trials));
    if (!order.known_seed.empty()) seeds.insert(seeds.begin(), order.known_seed);
    for (const auto& seed : seeds) {
      experiment.order.tests.seed = seed;
      run(experiment, result_.in_company, passed_alone);
    }
    const Rate& rate = result_.in_company;
    if ((passed_alone ? rate.failures : rate.passes()) == 0) return;
    result_.kind = Kind::depends_on_order;
    // A rare failure may simply have come up now.
    if (passed_alone && rate.failures < rate.trials) {
      const Failure& failure = result_.failures.at(0);
      result_.same_seed = replay(failure.run_seed, failure.test_seed);
      if (result_.same_seed.failures > 0)
        result_.kind = result_.same_seed.passes() == 0 ? Kind::depends_on_seed : Kind::random;
    }
  }

  Session& session_;
  Experiment base_;
  std::string cell_;
  Flakiness result_;
};

std::string first_cell(const matrix::Project& project, const matrix::Request& request) {
  const matrix::Selection selection = matrix::select(project, request);
  const auto has_a_suite = [&](const matrix::Cell& cell) {
    return std::ranges::any_of(project.suites, [&](const matrix::Suite& suite) {
      return contains(selection.suites, suite.name) && suite.condition.holds(cell);
    });
  };
  const auto cell = std::ranges::find_if(selection.cells, has_a_suite);
  return (cell == selection.cells.end() ? selection.cells.front() : *cell).id();
}

}  // namespace

FlakyStudy study_flakiness(Session& session, Experiment base, const FlakyOrder& order) {
  matrix::Project& project = base.file.project;
  TestChoice& choice = base.order.tests;
  if (choice.seed.empty()) choice.seed = random_seed();
  choice.retries = 0;
  FlakyStudy study{.cell = first_cell(project, base.order.request), .seed = choice.seed};
  const auto files = order.changed.empty() ? std::vector<TouchedFile>()
                                           : touched_files(base.workspace, order.changed);
  if (files.empty() && order.tests.empty()) return study;

  if (!base.order.request.plan.empty()) {
    const Strings suites = matrix::select(project, base.order.request).suites;
    std::erase_if(project.suites,
                  [&](const matrix::Suite& suite) { return !contains(suites, suite.name); });
  }
  project.plans.clear();
  base.order.request.plan.clear();
  base.order.request.cells = {study.cell};
  base.order.purpose = "flaky";
  const auto listed = list_tests(session, base, study.gaps);
  std::set<TestName> names;
  for (const auto& name : order.tests) {
    const auto found = find_tests(listed, name);
    if (found.empty()) refuse_unknown_test(listed, name, study.cell, study.gaps);
    names.insert(found.begin(), found.end());
  }
  for (const auto& file : files) {
    const auto found = tests_touched_by(file, listed, project);
    if (found.empty()) study.unmapped.push_back(file.path);
    names.insert(found.begin(), found.end());
  }
  for (const auto& name : names) {
    session.tell(
        {.text = name.test + " with " + count_of(static_cast<std::size_t>(order.trials), "seed"),
         .verb = "Trying"});
    study.tests.push_back(Examiner(session, base, study.cell, name).examine(order, listed));
  }
  study.interrupted = session.is_stopped();
  return study;
}

}  // namespace assay::ci
