// SPDX-License-Identifier: Apache-2.0
#include "reports/phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ci/record/queries.h"
#include "ci/triage/cause.h"

namespace assay::reports {
namespace {

/// The fewest axis values, found greedily, that exactly these cells of the run have.
matrix::AxisValues values_that_pick(const Strings& cells, const ci::Run& run) {
  const ci::RunCell* first = ci::find_cell(run, cells.front());
  if (!first) return {};
  const std::set<std::string> wanted(cells.begin(), cells.end());
  std::vector<matrix::Cell> left;
  left.reserve(run.start.cells.size());
  for (const auto& entry : run.start.cells) left.push_back(entry.cell);
  matrix::AxisValues picked;
  for (const auto& value : first->cell.values) {
    const auto differs = [&](const auto& cell) {
      return cell.value_of(value.first) != value.second;
    };
    const auto would_be_lost = [&](const auto& cell) {
      return differs(cell) && wanted.contains(cell.id());
    };
    if (std::ranges::any_of(left, would_be_lost) || std::erase_if(left, differs) == 0) continue;
    picked.push_back(value);
    if (left.size() == wanted.size()) return picked;
  }
  return {};
}

}  // namespace

std::string source_phrase(const ci::RunStart& start, bool whole_commit) {
  const ci::Source& source = start.source;
  if (!source.git_error.empty()) return start.project + " (git could not be read)";
  if (!source.in_git) return start.project + " (not in git)";
  if (source.commit.empty()) return start.project + " (no commit yet)";
  std::string phrase =
      start.project + " at " + source.commit.substr(0, whole_commit ? std::string::npos : 10);
  if (source.modified.empty()) return phrase;
  return phrase + " with " + count_of(source.modified.size(), "uncommitted change");
}

std::string machine_phrase(const ci::Machine& machine) {
  if (machine.kernel.empty() && machine.system.empty()) return "an unknown machine";
  return fmt::format("{}, {} {}, {}{}, {}, {}", machine.system, machine.kernel,
                     machine.architecture, count_of(static_cast<std::size_t>(machine.cpus), "CPU"),
                     machine.cpu.empty() ? "" : " (" + machine.cpu + ")",
                     format_size(machine.memory),
                     machine.gpus.empty() ? "no GPU" : join(machine.gpus, ", "));
}

std::string blame_phrase(const ci::Group& group, const ci::Run& run) {
  if (run.start.cells.size() == 1) return {};
  if (group.explanations.empty()) {
    const auto failed = static_cast<std::size_t>(group.cells_failed);
    if (group.cells_passed == 0) return "in " + count_of(failed, "cell") + ", and passes in none";
    return fmt::format("in {} of {} cells, {}", failed, group.cells_failed + group.cells_passed,
                       group.passes_only_with.empty()
                           ? "which no one axis value sets apart"
                           : "and passes only with " + matrix::to_string(group.passes_only_with));
  }
  Strings choices;
  for (const auto& explanation : group.explanations) {
    choices.push_back(matrix::to_string(explanation.values));
  }
  const ci::Explanation& first = group.explanations.front();
  return fmt::format("{} with {}: {} of {} such cells, 0 of {} others",
                     group.confirmed ? "only" : "suspected", join(choices, " or "), first.failed,
                     first.with, first.without);
}

std::string cells_phrase(const Strings& cells, const ci::Run& run) {
  if (cells.empty()) return "no cell";
  if (cells.size() == 1) return "cell " + cells[0];
  const std::string count = count_of(cells.size(), "cell");
  if (cells.size() == run.start.cells.size()) return "all " + count;
  if (const auto values = values_that_pick(cells, run); !values.empty()) {
    return count + " with " + matrix::to_string(values);
  }
  return count + " (" + list_some(cells, 3, "; ") + ")";
}

std::string seeds_phrase(const ci::Seeds& seeds) {
  Strings parts;
  for (const auto& [name, value] : seeds) parts.push_back(fmt::format("{}={}", name, value));
  return join(parts, " ");
}

std::string frame_phrase(const ci::Frame& frame, bool full_name) {
  std::string place = frame.file.empty() ? frame.module : frame.file;
  if (frame.line > 0) place += ":" + std::to_string(frame.line);
  if (frame.function.empty()) return frame.file.empty() ? "??  " + place : place;
  return (full_name ? frame.function : ci::short_function_name(frame.function)) + "  " + place;
}

std::string batch_phrase(const ci::Failure& failure, const ci::Run& run) {
  if (!failure.needs_batch) return {};
  const std::size_t before = ci::tests_to_replay(run, failure).size() - 1;
  return std::string(failure.passes_alone ? "passes alone" : "fails in another way alone") +
         " with the same seed; it failed " +
         (before == 0 ? "in a batch"
                      : "after " + count_of(before, "other test") + " in one process") +
         ", which repro replays";
}

std::string excuse_phrase(const ci::Failure& failure) {
  if (failure.quarantined) return failure.flaky ? "flaky and quarantined" : "quarantined";
  if (failure.disputed) return "disputed: it fails --strict and the vote";
  return failure.flaky ? "flaky: it passed on a retry with the same seed" : "";
}

Strings notes_on(const ci::Failure& failure, const ci::Run& run) {
  Strings notes = {failure.note, excuse_phrase(failure), batch_phrase(failure, run),
                   failure.infrastructure ? "the machine seems to be at fault, not the code" : ""};
  std::erase(notes, "");
  return notes;
}

std::string variables_phrase(const ci::RunStart& start) {
  Strings variables;
  for (const auto& [name, value] : start.environment) {
    if (contains(start.referenced, name)) variables.push_back(name + "=" + shell_quote(value));
  }
  return join(variables, " ");
}

std::string repro_command(const ci::Failure& failure) {
  return "assay repro " + failure.id;
}

std::string portable_command(const ci::Failure& failure, const ci::Run& run) {
  const ci::RunStart& start = run.start;
  if (const ci::RunPart* file = ci::part_with(run, failure.id); file != nullptr && file->junit) {
    return shell_join({"assay", "repro", "--from", file->name});
  }
  Strings words = {"assay", "run"};
  if (start.config_path.starts_with("..")) words.insert(words.end(), {"-C", "."});
  if (start.config_path != "assay.yaml") words.insert(words.end(), {"--config", start.config_path});
  words.insert(words.end(), {"--cell", failure.cell});
  if (!start.build_dir.empty()) words.insert(words.end(), {"--build-dir", start.build_dir});
  if (failure.suite.empty()) return shell_join(words);

  words.insert(words.end(), {"--suite", failure.suite});
  const Strings tests = ci::tests_to_replay(run, failure);
  // The same filter cuts the same batches, so a long batch need not be spelt out.
  constexpr std::size_t most_named = 8;
  for (const auto& test : tests.size() <= most_named ? tests : start.test_filter) {
    words.insert(words.end(), {"--test", test});
  }
  const ci::RunPart* part = tests.size() > most_named ? ci::part_with(run, failure.id) : nullptr;
  const std::string& shard = part ? part->shard : start.shard;
  if (tests.size() > most_named && !shard.empty()) words.insert(words.end(), {"--shard", shard});
  words.insert(words.end(), {"--seed", failure.run_seed.empty() ? start.seed : failure.run_seed});
  const std::string& test_seed = tests.size() == 1 ? failure.test_seed : start.test_seed;
  if (!test_seed.empty()) words.insert(words.end(), {"--test-seed", test_seed});
  return shell_join(words);
}

std::vector<const ci::Failure*> failures_of(const ci::Group& group, const ci::Run& run) {
  std::vector<const ci::Failure*> failures;
  for (const auto& failure : run.failures) {
    if (failure.group == group.id) failures.push_back(&failure);
  }
  return failures;
}

Strings subjects_of(const ci::Group& group, const ci::Run& run) {
  std::set<std::string> subjects;
  for (const auto* failure : failures_of(group, run)) subjects.insert(ci::subject_of(*failure));
  return {subjects.begin(), subjects.end()};
}

ci::Frames telling_frames(const ci::Frames& frames, std::size_t most) {
  ci::Frames chosen;
  std::ranges::copy_if(frames, std::back_inserter(chosen), ci::is_own_frame);
  const auto body = std::ranges::find_if(
      chosen, [](auto& frame) { return contains(frame.function, "TestBody"); });
  if (body != chosen.end()) chosen.erase(body + 1, chosen.end());
  if (chosen.empty()) chosen = frames;
  if (chosen.size() > most) chosen.resize(most);
  return chosen;
}

}  // namespace assay::reports
