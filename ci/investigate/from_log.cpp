// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/from_log.h"

#include <algorithm>

#include "ci/investigate/revisions.h"
#include "ci/investigate/test_search.h"
#include "ci/runner/source/history.h"
#include "matrix/settings/mapping.h"

namespace assay::ci {
namespace {

const Failure& choose_failure(Session& session, const Triage& log, const std::string& wanted) {
  const auto& failures = log.failures;
  if (failures.empty())
    throw UserError(
        {.cause = "the log holds no failure",
         .hint = "give the whole log of the job; 'assay triage' shows what is found in one"});
  Strings tests;
  for (const auto& failure : failures) {
    if (!failure.test.empty() && !contains(tests, failure.test)) tests.push_back(failure.test);
  }
  if (!wanted.empty()) {
    auto found = std::ranges::find(failures, wanted, &Failure::test);
    if (found == failures.end()) {
      found = std::ranges::find_if(failures, [&](const Failure& one) {
        return one.id.starts_with(wanted) || one.group.starts_with(wanted) ||
               one.test.ends_with(wanted);
      });
    }
    if (found != failures.end()) return *found;
    throw UserError(
        {.cause = "the log has no failure '" + wanted + "'", .hint = did_you_mean(wanted, tests)});
  }
  const auto rank = [](const Failure& one) {
    return std::pair(one.infrastructure, one.test.empty() && one.stage != Stage::build);
  };
  const Failure& first = *std::ranges::min_element(failures, {}, rank);
  std::erase(tests, first.test);
  if (!tests.empty())
    session.tell({.text = "to run another of the log's failures, name it: " + list_some(tests, 5)});
  return first;
}

/// The log's values count only where they spell something that the project file has.
matrix::Settings settings_in(const LogHints& hints) {
  matrix::Settings settings{.file = "the log"};
  for (const auto& [name, value] : hints.settings)
    settings.values.push_back({.name = name, .value = value});
  return settings;
}

Strings axis_values_in(const Failure& logged, const LogHints& hints, const matrix::Matrix& matrix) {
  const std::string id = "," + (logged.cell.empty() ? hints.cell : logged.cell) + ",";
  const std::string test =
      "," + logged.test;  // In assay's own JUnit, it starts with the cell's id.
  Strings terms;
  for (const auto& axis : matrix.axes) {
    const auto setting = hints.settings.find(axis.name);
    for (const auto& value : axis.values) {
      const std::string term = axis.name + "=" + value.name;
      const std::string start = "," + term;
      if (id.size() == 2 && (contains(test, start + ",") || contains(test, start + "."))) {
        terms.push_back(term);
        break;
      }
      if (id.size() > 2 ? contains(id, std::string(",").append(term).append(","))
                        : setting != hints.settings.end() && setting->second == value.name)
        terms.push_back(term);
    }
  }
  return terms;
}

std::string choose_cell(const Failure& logged, const LogHints& hints,
                        const matrix::Project& project, Strings terms, Strings& caveats) {
  const auto& axes = project.matrix.axes;
  const std::string given = "," + join(terms, ",");
  for (const auto& term : axis_values_in(logged, hints, project.matrix)) {
    if (!contains(given, std::string(",").append(term, 0, term.find('=') + 1)))
      terms.push_back(term);
  }
  if (matrix::count_cells(project.matrix) == 1 || terms.size() >= axes.size()) {
    if (const auto cells = matrix::list_cells(project, {.cells = terms}); cells.size() == 1)
      return cells[0].id();
  }
  matrix::Cell cell;
  matrix::AxisValues guessed;
  try {
    matrix::Mapping mapping = matrix::map_settings(project, settings_in(hints), {.cells = terms});
    cell = std::move(mapping.cell);
    guessed = std::move(mapping.defaults);
  } catch (const UserError&) {
    if (terms.empty()) {
      throw UserError({.cause = "the log does not say in which cell it failed",
                       .hint = "name it with --cell AXIS=VALUE; 'assay matrix' lists the cells"});
    }
    const auto cells = matrix::list_cells(project, {.cells = terms});
    cell = cells.front();
    std::ranges::copy_if(cell.values, std::back_inserter(guessed), [&](const auto& value) {
      return std::ranges::any_of(
          cells, [&](const auto& other) { return other.value_of(value.first) != value.second; });
    });
  }
  if (!guessed.empty())
    caveats.push_back(matrix::to_string(guessed) + " is a guess; --cell says otherwise");
  return cell.id();
}

/// Moves `workspace` to the work tree, unless the user's source is just that commit.
void choose_source(Session& session, const LogHints& hints, const std::string& given,
                   Workspace& workspace, Strings& caveats) {
  static const Regex is_id(R"(\A[0-9a-fA-F]{7,64}\z)");
  if (given.empty() && !is_id.found_in(hints.commit)) {
    caveats.emplace_back(
        "the log names no commit, so the present source ran; --commit says otherwise");
    return;
  }
  const Snapshot now = take_snapshot(workspace.source, excluded_paths(workspace));
  const auto repository = Repository::discover(workspace.source);
  std::optional<std::string> commit;
  if (!given.empty()) {
    commit = commit_named(repository_of(workspace.source), given, "--commit");
  } else if (repository) {
    commit = resolve_commit(*repository, hints.commit);
  }
  if (!commit) {
    throw WorkError({.cause = "the log's source cannot be restored: commit " + hints.commit +
                              " is not in this repository",
                     .hint = "fetch it, or name another with --commit"});
  }
  if (now.source.commit == *commit && now.source.modified.empty()) return;
  session.tell({.text = "checking out " + commit->substr(0, 10) + " in " +
                        workspace.state.work_tree().string()});
  workspace.source = fill_work_tree(
      session, workspace, source_at(now.top, now.source.prefix, {{"", *commit}}), now.top);
  caveats.emplace_back("it ran in a work tree, which lacks the files that git ignores");
}

void take_seeds(const Failure& logged, const LogHints& hints, const matrix::Suite& suite,
                TestChoice& tests, Strings& caveats) {
  Seeds seeds = logged.seeds;
  const auto take = [&](const std::string& name, bool may_be_shared) {
    std::string value;
    if (may_be_shared && hints.seeds.contains(name)) value = hints.seeds.at(name);
    if (const auto own = seeds.extract(name)) value = own.mapped();
    return parse_integer<std::uint64_t>(value) ? value : "";
  };
  tests.seed = take(suite.module_seed ? suite.module_seed->name : "gtest_random_seed", true);
  tests.test_seed = take(suite.test_seed ? suite.test_seed->name : "test", false);
  if (tests.test_seed.empty() && suite.test_seed && suite.test_seed->match) {
    const auto match = suite.test_seed->match->last(logged.output);
    if (match && parse_integer<std::uint64_t>((*match)[1])) tests.test_seed = (*match)[1];
  }
  for (const auto& seed : seeds)
    caveats.push_back("suite " + suite.name + " has no seed " + seed.first);
  if (tests.test_seed.empty() && tests.seed.empty() && (suite.module_seed || suite.test_seed))
    caveats.emplace_back("the log has no seed for the test, so a new one was drawn");
}

TestName choose_test(Session& session, const Failure& logged, const Experiment& experiment) {
  const std::string& name = logged.test.empty() ? logged.suite : logged.test;
  if (name.empty() || logged.infrastructure) {
    throw UserError(
        {.cause = std::string(logged.infrastructure ? "the log's failure is its machine's: "
                                                    : "the log does not say which test failed: ") +
                  shorten(first_line(logged.message), 200),
         .hint = "'assay run' runs all tests"});
  }
  Strings gaps;
  const auto listed = list_tests(session, experiment, gaps);
  auto found = find_tests(listed, name);
  // CTest's entry may be the test that assay knows, with the failed case inside it.
  if (found.empty() && !logged.suite.empty()) found = find_tests(listed, logged.suite);
  if (found.empty()) {
    const std::string cell = experiment.order.request.cells.at(0);
    throw WorkError({.cause = "the log's test, '" + shorten(name, 200) + "', is not in cell " +
                              cell + (gaps.empty() ? "" : "; " + gaps.front()),
                     .hint = "check --cell and --commit; 'assay run --list' names the tests"});
  }
  const auto hinted = std::ranges::find(found, logged.suite, &TestName::suite);
  if (found.size() > 1 && std::ranges::count(found, logged.suite, &TestName::suite) == 1)
    return *hinted;
  if (found.size() == 1) return found[0];
  Strings names(found.size());
  std::ranges::transform(found, names.begin(),
                         [](const TestName& one) { return one.suite + "/" + one.test; });
  throw UserError({.cause = "the log's test, '" + name + "', may be " + list_some(names, 5, " or "),
                   .hint = "choose with --suite, or use 'assay run --test'"});
}

}  // namespace

Replay replay_from_log(Session& session, const Triage& log, const LogOrder& order,
                       Experiment base) {
  Replay replay{.experiment = std::move(base),
                .is_from_log = true,
                .machine = log.hints.machine,
                .tools = log.hints.tools};
  Experiment& experiment = replay.experiment;
  matrix::Project& project = experiment.file.project;
  Failure& failure = replay.original = choose_failure(session, log, order.failure);
  failure.cell = choose_cell(failure, log.hints, project, order.request.cells, replay.caveats);
  choose_source(session, log.hints, order.commit, experiment.workspace, replay.caveats);
  project.plans.clear();
  experiment.order.request = {.cells = {failure.cell}, .suites = order.request.suites};
  experiment.order.purpose = "repro";
  experiment.order.repro_of = failure.id;
  if (failure.stage == Stage::build) {
    project.suites.clear();
    failure.test.clear();
    failure.build = project.builds.empty() ? "" : project.builds[0].name;
    experiment.order.request.suites.clear();
    return replay;
  }

  const TestName test = choose_test(session, failure, experiment);
  narrow(project,
         std::string(std::ranges::find(project.suites, test.suite, &matrix::Suite::name)->build),
         test.suite);
  take_seeds(failure, log.hints, project.suites.at(0), experiment.order.tests, replay.caveats);
  experiment.order.tests.retries = 0;
  experiment.aim_at(failure.cell, test.suite, {test.test});
  failure.stage = Stage::test;
  failure.build = project.suites[0].build;
  failure.suite = test.suite;
  failure.test = test.test;
  return replay;
}

}  // namespace assay::ci
