// SPDX-License-Identifier: Apache-2.0
#include "reports/terminal.h"

#include <fmt/format.h>

#include <algorithm>

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"
#include "ci/record/verdict.h"
#include "release/votes/suggestion.h"
#include "reports/candidate/reply.h"
#include "reports/cells.h"
#include "reports/failure_text.h"
#include "reports/gaps.h"
#include "reports/investigate/history.h"
#include "reports/phrases.h"
#include "reports/timings.h"

namespace assay::reports {
namespace {

constexpr std::size_t most_groups = 20;
constexpr std::size_t most_timings = 40;

std::string group_block(const ci::Group& group, std::size_t number, const ci::Run& run,
                        const Style& style) {
  const ci::Failure& failure = *ci::find_failure(run, group.failures.front());
  std::string text =
      style.paint(fmt::format("Group {} of {}: {}", number, run.groups.size(), group.title),
                  Tone::bad) +
      "\n";
  text += labelled(failure.test.empty() ? "in" : "test", list_some(subjects_of(group, run), 4));
  text += labelled("fails", blame_phrase(group, run));
  text += labelled("history", history_phrase(group));
  text += labelled("baseline", baseline_phrase(group, run));
  text += labelled("before", regression_phrase(failure, run));
  text += failure_outline(failure, run);
  text += labelled("more", "assay show " + failure.id + style.location_flags);
  text += labelled("repro", repro_command(failure) + style.location_flags);
  return text + labelled("or", portable_command(failure, run)) + "\n";
}

std::string timing_lines(const ci::Run& run, const Style& style) {
  if (run.end.timings.empty()) return {};
  const auto timings = timings_with_ratios(run);
  std::string text;
  for (std::size_t i = 0; i < std::min(most_timings, timings.size()); ++i) {
    const bool is_slower = timings[i]->pace == ci::Pace::slower;
    text +=
        style.status("Timed", timing_line(*timings[i], run), is_slower ? Tone::bad : Tone::plain);
  }
  if (timings.size() > most_timings) {
    text += style.status("Timed",
                         fmt::format("{} more: see the reports", timings.size() - most_timings),
                         Tone::plain);
  }
  return text + style.status("Compared", ci::tally_of_timings(run), Tone::plain);
}

std::string verdict_lines(const ci::Run& run, const Style& style) {
  const auto [verdict, reason] = ci::judge(run);
  const std::string counts = totals_phrase(run);
  if (verdict == ci::Verdict::passed) {
    return style.status("Passed", run.results.empty() ? reason : counts, Tone::good);
  }
  if (verdict == ci::Verdict::incomplete) {
    return style.status("Incomplete", reason + " (" + counts + ")", Tone::warning);
  }
  const bool only_tests = !run.start.validation && ci::slowdowns_in(run).empty() &&
                          std::ranges::all_of(run.failures, [](const ci::Failure& failure) {
                            return failure.stage == ci::Stage::test;
                          });
  return style.status("Failed", only_tests ? counts : reason + " (" + counts + ")", Tone::bad);
}

}  // namespace

std::string group_blocks(const ci::Run& run, const Style& style) {
  std::string text = run.groups.empty() ? "" : "\n";
  for (std::size_t i = 0; i < std::min(most_groups, run.groups.size()); ++i) {
    text += group_block(run.groups[i], i + 1, run, style);
  }
  if (run.groups.size() > most_groups) {
    text += fmt::format("The reports have {}.\n\n",
                        count_of(run.groups.size() - most_groups, "more group"));
  }
  return text;
}

std::string summary(const ci::Run& run, const Style& style) {
  std::string text = group_blocks(run, style) + timing_lines(run, style);
  for (const auto& line : warnings(run)) text += style.status("Warning", line, Tone::warning);
  for (const auto& line : gaps_in_run(run))
    text += style.status("Not checked", line, Tone::warning);
  for (const auto& line : gaps_by_choice(run))
    text += style.status("Not checked", line, Tone::plain);
  if (!run.end.source_changes.empty()) {
    text += style.status("Warning",
                         list_some(run.end.source_changes, 3) +
                             " changed during the run; keep logs and "
                             "tests' files out of the project, or have git ignore them",
                         Tone::warning);
  }
  if (!run.start.baseline.empty() && !run.groups.empty()) {
    const auto shared = std::ranges::count_if(run.groups, [](const ci::Group& group) {
      return group.history.baseline == ci::Standing::fails;
    });
    text += style.status("Baseline",
                         fmt::format("run {} has {} of {}", run.start.baseline, shared,
                                     count_of(run.groups.size(), "group")),
                         Tone::plain);
  }
  const auto [vote, reason] = release::suggest_vote(run);
  text += style.status("Vote", fmt::format("{} ({})", release::name_of(vote), reason), Tone::plain);
  return text + verdict_lines(run, style);
}

std::string run_details(const ci::Run& run, const Style& style) {
  const ci::RunStart& start = run.start;
  std::string text =
      style.paint("Run " + start.id + ": " + source_phrase(start), Tone::plain) + "\n";
  text +=
      labelled("started",
               start.started +
                   (run.end.finished.empty() ? "" : ", took " + format_duration(run.end.duration)));
  text += labelled("plan", start.plan);
  text += labelled("seed", start.seed);
  text += labelled("machine", start.machine.host + ": " + machine_phrase(start.machine));
  text += labelled("tools", join(toolchain_of(run), "\n"));
  text += labelled("changed", list_some(start.source.modified, 10));
  text += labelled("cells", join(cell_lines(run), "\n"));
  text += labelled("pairs", pairs_phrase(run));
  Strings failures;
  for (const auto& failure : run.failures) {
    failures.push_back(
        fmt::format("{}  {} in {}", failure.id, ci::subject_of(failure), failure.cell));
  }
  text += labelled("failures", list_some(failures, 100, "\n"));
  return text + (run.groups.empty() ? "\n" : "") + summary(run, style);
}

std::string failure_details(const ci::Failure& failure, const ci::Run& run, const Style& style,
                            const fs::path& report_dir) {
  std::string text =
      style.paint(fmt::format("Failure {}: {} {}", failure.id, ci::subject_of(failure),
                              replace_all(ci::name_of(failure.outcome), "_", " ")),
                  Tone::bad) +
      "\n";
  text +=
      labelled("run", run.start.id + " of " + source_phrase(run.start) + ", " + run.start.started);
  text += labelled("machine", run.start.machine.host + ": " + machine_phrase(run.start.machine));
  if (const ci::Group* group = ci::find_group(run, failure.group)) {
    text += labelled("group", group->id + ": " + group->title);
    text += labelled("fails", blame_phrase(*group, run));
    text += labelled("history", history_phrase(*group));
    text += labelled("baseline", baseline_phrase(*group, run));
  }
  text += failure_in_full(failure, run);
  text += labelled("locals", locals_text(failure));
  text += labelled("output", failure.output);
  if (!failure.log.empty()) text += labelled("log", (report_dir / failure.log).native());
  for (const auto& result : run.results) {
    if (result.failure != failure.id) continue;
    for (const auto& path : result.artifacts)
      text += labelled("kept", (report_dir / path).native());
  }
  text += labelled("repro", repro_command(failure) + style.location_flags);
  return text + labelled("or", portable_command(failure, run));
}

std::string repro_summary(const ci::Reproduction& reproduction, const ci::Failure& original,
                          const Style& style) {
  const ci::Run& run = reproduction.run;
  std::string text;
  for (const auto& failure : run.failures) {
    text += "\n" + style.paint(ci::subject_of(failure), Tone::bad) + "\n" +
            failure_outline(failure, run) + labelled("locals", locals_text(failure));
    text += labelled("more", "assay show " + failure.id + style.location_flags) + "\n";
  }
  for (const auto& [what, there, here] : reproduction.differences)
    text += style.status("Differs", fmt::format("{}: {} there, {} here", what, there, here),
                         Tone::plain);
  for (const auto& caveat : reproduction.caveats) {
    if (reproduction.finding != ci::Reproduction::Finding::same_failure)
      text += style.status("Warning", caveat, Tone::warning);
  }
  const std::string subject = ci::subject_of(original);
  switch (reproduction.finding) {
    case ci::Reproduction::Finding::same_failure:
      return text + style.status("Reproduced", subject + " failed the same way", Tone::bad);
    case ci::Reproduction::Finding::other_failure:
      return text + style.status("Failed",
                                 subject + " failed again, but in another way than: " +
                                     std::string(first_line(original.message)),
                                 Tone::bad);
    case ci::Reproduction::Finding::failed_again:
      return text +
             style.status("Failed",
                          subject + " failed here too; the log does not say how it failed there",
                          Tone::bad);
    case ci::Reproduction::Finding::passed:
      return text + style.status("Passed", subject + " did not fail this time", Tone::good);
    case ci::Reproduction::Finding::not_run:
      break;
  }
  return text + style.status("Not run", subject + ": " + reproduction.reason, Tone::warning);
}

}  // namespace assay::reports
