// SPDX-License-Identifier: Apache-2.0
#include "reports/investigate/flaky.h"

#include <algorithm>

#include "ci/record/queries.h"
#include "cli/cell_choice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/investigate/inquiry.h"
#include "matrix/named.h"
#include "reports/investigate/documents.h"

namespace assay::cli {
namespace {

struct FlakyFlags {
  ci::FlakyOrder order;
  matrix::Request request;
  std::string seed;
};

/// The failure that a name stands for: by its id, or as its test's in the last run.
std::optional<ci::Failure> stored_failure(ci::Store& store, const std::string& name,
                                          std::string& seed) {
  static const Regex is_id(R"(\A[0-9a-f]{6,8}\z)");
  const auto found = is_id.found_in(name) ? store.find(name) : std::nullopt;
  const auto id = found ? found->run : store.last_run();
  if (!id) return std::nullopt;
  const ci::Run run = store.load_records(*id);
  for (const auto& failure : run.failures) {
    if (failure.test.empty() || (found ? failure.id != found->failure
                                       : failure.test != name && ci::subject_of(failure) != name))
      continue;
    if (failure.needs_batch) seed = run.start.seed;
    return failure;
  }
  return std::nullopt;
}

/// A test that has failed is studied where it failed, unless the flags say otherwise.
void follow_failures(ci::Store& store, const matrix::Project& project, ci::FlakyOrder& order,
                     matrix::Request& request) {
  for (auto& name : order.tests) {
    const auto failure = stored_failure(store, name, order.known_seed);
    if (!failure) continue;
    // A suite that cannot list its tests is given the name as it stands.
    const matrix::Suite* suite = matrix::find_named(project.suites, failure->suite);
    const bool is_bare = name == failure->test || (suite != nullptr && suite->is_open());
    name = is_bare ? failure->test : ci::subject_of(*failure);
    if (!request.plan.empty()) continue;
    if (request.cells.empty()) request.cells = {failure->cell};
    if (request.suites.empty() && order.tests.size() == 1 && order.changed.empty())
      request.suites = {failure->suite};
  }
}

int exit_code_of(const ci::FlakyStudy& study) {
  const auto has_failed = [](const ci::Flakiness& test) { return !test.failures.empty(); };
  if (std::ranges::any_of(study.tests, has_failed)) return exit_subject_failed;
  const bool has_gap =
      std::ranges::count(study.tests, ci::Flakiness::Kind::not_run, &ci::Flakiness::kind) > 0 ||
      (!study.gaps.empty() && !study.unmapped.empty());
  return has_gap ? exit_incomplete : exit_ok;
}

int flaky_command(const Options& options, const FlakyFlags& flags) {
  if (flags.order.tests.empty() && flags.order.changed.empty())
    throw UserError({.cause = "flaky needs a TEST, or --changed REF",
                     .hint = "'assay run --list' names the tests"});
  const Locations locations = locate(options);
  ci::Experiment base = present_project(locations, options);
  base.order.request = flags.request;
  base.order.tests.seed = flags.seed;
  return in_session(options, locations, [&](ci::Session& session) {
    ci::FlakyOrder order = flags.order;
    follow_failures(session.store(), base.file.project, order, base.order.request);
    const ci::FlakyStudy study = ci::study_flakiness(session, base, order);
    print_either(
        options, [&] { print(reports::flaky_json(study)); },
        [&](const reports::Style& style) { return reports::flaky_text(study, style); });
    return exit_code_of(study);
  });
}

}  // namespace

void add_flaky(CommandLine& program) {
  const auto flags = std::make_shared<FlakyFlags>();
  auto command =
      program.command("flaky", "Measure how often a test fails, and on what that depends",
                      "assay flaky Conv.Padded -n 500", flags, flaky_command);
  command.list("TEST", "", flags->order.tests, "A test's name, a pattern, or a failure's id");
  command.text("--changed", "REF", flags->order.changed,
               "The tests that were touched since the branch left REF");
  command.number("-n,--trials", flags->order.trials, 1, 100'000, "Seeds to try (default: 100)");
  command.seed("--seed", flags->seed,
               "The seed that the others follow from (default: a random one)");
  command.flag("--alone", flags->order.alone,
               "Do not also run it among the other tests of its program");
  add_selection_flags(command, flags->request);
  command.list("--suite", "NAME", flags->request.suites, "Look only in this suite");
  command.jobs();
}

}  // namespace assay::cli
