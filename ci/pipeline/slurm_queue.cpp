// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/slurm_queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "ci/record/queries.h"
#include "ci/record/verdict.h"
#include "support/encoding.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

using Status = QueuedTask::Status;

constexpr int most_resubmissions = 2;
constexpr auto longest_silence = std::chrono::minutes(10);
/// For a file that a node wrote to show on a network file system.
constexpr auto longest_lag = std::chrono::seconds(60);

bool has_failed(const QueuedTask& queued) {
  return queued.bundle && judge(queued.bundle->run).verdict == Verdict::failed;
}

bool has_packed(const QueuedTask& queued) {
  return queued.status == Status::done &&
         std::ranges::all_of(queued.bundle->run.builds, is_usable, &Build::status);
}

std::optional<Bundle> bundle_left_by(const QueuedTask& queued) {
  const auto bytes = try_read_file(queued.bundle_file);
  if (!bytes) return std::nullopt;
  try {
    return read_bundle(*bytes, queued.bundle_file);
  } catch (const UserError&) {
    return std::nullopt;
  }
}

std::string last_error_in(const fs::path& log) {
  static const Regex error(R"(^.*\berror: .*$)");
  const std::string text = printable(try_read_file(log).value_or(""));
  const auto match = error.last(text);
  return match ? ": " + shorten((*match)[0], 300) : "";
}

}  // namespace

SlurmQueue::SlurmQueue(const Slurm& slurm, std::vector<QueuedTask>& tasks, fs::path folder,
                       EventSink& sink)
    : slurm_(slurm), tasks_(tasks), folder_(std::move(folder)), sink_(sink) {}

SlurmQueue::~SlurmQueue() {
  try {
    if (!sent_jobs().empty()) cancel();
    sink_.flush();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): another error is on its way.
  }
}

void SlurmQueue::tell(const std::string& verb, const std::string& text) {
  sink_.accept(Notice{.text = text, .verb = verb});
}

Strings SlurmQueue::sent_jobs() const {
  Strings jobs;
  for (const auto& queued : tasks_) {
    if (queued.status == Status::sent) jobs.push_back(queued.job);
  }
  return jobs;
}

void SlurmQueue::cancel() {
  is_cancelled_ = true;
  const Strings jobs = sent_jobs();
  if (slurm_.cancel(jobs)) {
    tell("Cancelled", count_of(jobs.size(), "job"));
  } else {
    tell("Warning", "scancel failed, so jobs may go on; run: scancel " + shell_join(jobs));
  }
}

bool SlurmQueue::advance() {
  if (!sent_jobs().empty()) poll();
  for (const Phase phase : {Phase::gate_build, Phase::gate, Phase::build, Phase::test}) {
    if (!is_cancelled_) submit_phase(phase);
  }
  const std::size_t sent = sent_jobs().size();
  const auto pending = static_cast<std::size_t>(std::ranges::count_if(
      tasks_, [](const auto& one) { return one.status == Status::sent && one.seen.is_pending(); }));
  const std::string tally = fmt::format("{} running, {} pending, {} of {} over", sent - pending,
                                        pending, tasks_.size() - sent, tasks_.size());
  if (sent > 0 && std::exchange(last_tally_, tally) != tally) tell("Jobs", tally);
  return sent > 0;
}

void SlurmQueue::poll() {
  std::string error;
  const auto states = slurm_.states(error);
  if (!states) {
    if (since(last_answer_) < longest_silence) return;
    throw WorkError(
        {.cause = "Slurm has not answered for " + format_duration(longest_silence) + ": " + error,
         .hint = "once 'squeue' answers, cancel the jobs that are left, and run again"});
  }
  last_answer_ = Clock::now();
  for (std::size_t i = 0; i < tasks_.size(); ++i) {
    if (tasks_[i].status != Status::sent) continue;
    const auto state = states->find(tasks_[i].job);
    tasks_[i].seen = state == states->end() ? JobState() : state->second;
    examine(i);
  }
}

void SlurmQueue::examine(std::size_t position) {
  QueuedTask& queued = tasks_[position];
  if (queued.seen.is_hopeless()) {
    slurm_.cancel({queued.job});
    queued.status = Status::refused;
    queued.why = "Slurm has no node for it: " + queued.seen.reason;
    tell("Unavailable", queued.task.title + ": " + queued.why);
    recall_dependents(position);
    return;
  }
  if (!queued.seen.state.empty() && !queued.seen.is_over()) return;
  const bool succeeded = queued.seen.state == "COMPLETED";
  auto bundle = bundle_left_by(queued);
  if (!queued.ended) queued.ended = Clock::now();
  if (!bundle && succeeded && since(*queued.ended) < longest_lag) return;
  const bool is_whole = bundle && !bundle->run.end.finished.empty() && !bundle->run.end.interrupted;
  if (bundle) queued.bundle = std::move(bundle);
  if (is_whole) {
    take_in(queued);
  } else {
    note_loss(queued);
  }
  if (!is_whole || (!succeeded && !queued.seen.state.empty())) recall_dependents(position);
}

void SlurmQueue::take_in(QueuedTask& queued) {
  queued.status = Status::done;
  const Run& run = queued.bundle->run;
  for (const auto& failure : run.failures) sink_.accept(failure);
  if (queued.task.builds()) {
    for (const auto& build : run.builds) sink_.accept(build);
    return;
  }
  sink_.accept(TestsListed{.count = run.results.size()});
  for (const auto& result : run.results) sink_.accept(result);
  tell("Tested", fmt::format("{} on {}: {}", queued.task.title, run.start.machine.host,
                             count_outcomes(run.results).text()));
}

void SlurmQueue::note_loss(QueuedTask& queued) {
  queued.status = Status::lost;
  if (is_cancelled_) return;
  queued.why = fmt::format(
      "job {} ({}) was lost, {}{}", queued.job, queued.task.title,
      queued.seen.state.empty() ? "and Slurm has forgotten it" : "in state " + queued.seen.state,
      last_error_in(queued.log_file));
  tell("Lost", queued.why);
  if (++queued.losses > most_resubmissions) return;
  queued.status = Status::unsent;
  if (!queued.bundle) return;
  std::ranges::move(queued.bundle->run.failures, std::back_inserter(queued.earlier_failures));
  queued.bundle.reset();
}

/// Slurm drops the jobs that waited for one which did not succeed. Those that can still run are
/// submitted anew, and that is no loss of theirs.
void SlurmQueue::recall_dependents(std::size_t position) {
  if (is_cancelled_) return;
  const Task& task = tasks_[position].task;
  Strings jobs;
  for (auto& other : tasks_) {
    const bool waits = other.task.pack == position || (task.is_gate() && !other.task.is_gate());
    if (!waits || other.status != Status::sent) continue;
    jobs.push_back(other.job);
    other.status = Status::unsent;
  }
  slurm_.cancel(jobs);
}

std::optional<Strings> SlurmQueue::prerequisites(const Task& task) const {
  Strings jobs;
  if (task.pack) {
    const QueuedTask& packer = tasks_[*task.pack];
    if (packer.status != Status::sent && !has_packed(packer)) return std::nullopt;
    if (packer.status == Status::sent) jobs.push_back(packer.job);
  }
  if (task.is_gate()) return jobs;
  for (const auto& gate : tasks_) {
    if (!gate.task.is_gate()) break;
    if (gate.status == Status::lost || has_failed(gate)) return std::nullopt;
    if (gate.status == Status::sent && !contains(jobs, gate.job)) jobs.push_back(gate.job);
  }
  return jobs;
}

void SlurmQueue::submit_phase(Phase phase) {
  using Needs = std::tuple<Strings, Strings, int, std::uint64_t, int>;
  std::map<Needs, std::vector<std::size_t>> arrays;
  for (std::size_t i = 0; i < tasks_.size(); ++i) {
    const Task& task = tasks_[i].task;
    if (task.phase != phase || tasks_[i].status != Status::unsent) continue;
    const auto& [cpus, memory, gpus] = task.resources;
    if (const auto after = prerequisites(task)) {
      arrays[{*after, task.labels, cpus, memory, gpus}].push_back(i);
    } else {
      tasks_[i].status = Status::skipped;
    }
  }
  for (const auto& [needs, positions] : arrays) {
    for (auto from = positions.begin(); from != positions.end();) {
      const auto to = std::ranges::next(from, Slurm::largest_array, positions.end());
      submit({std::exchange(from, to), to}, std::get<0>(needs));
    }
  }
}

void SlurmQueue::submit(const std::vector<std::size_t>& positions, const Strings& after) {
  std::string script = "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n";
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const QueuedTask& queued = tasks_[positions[i]];
    fs::remove(queued.bundle_file);
    script += fmt::format("  {}) exec {} >>{} 2>&1 ;;\n", i, shell_join(queued.argv),
                          shell_quote(queued.log_file.native()));
  }
  const Task& first = tasks_[positions[0]].task;
  const JobArray array{.script = folder_ / fmt::format("array-{}.sh", ++scripts_),
                       .size = positions.size(),
                       .resources = first.resources,
                       .constraints = first.labels,
                       .after = after};
  write_file(array.script, script + "esac\n");
  const Submission submission = slurm_.submit(array);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    QueuedTask& queued = tasks_[positions[i]];
    queued.status = submission.id.empty() ? Status::refused : Status::sent;
    queued.job = fmt::format("{}_{}", submission.id, i);
    queued.seen = {.state = "PENDING"};
    queued.ended.reset();
    if (submission.id.empty()) queued.why = submission.refusal;
  }
  const std::string what =
      fmt::format("{}{}{}", first.builds() ? "build " : "", first.title,
                  positions.size() == 1 ? "" : fmt::format(", and {} more", positions.size() - 1));
  if (submission.id.empty()) {
    tell("Unavailable", what + ": " + submission.refusal);
  } else {
    tell("Submitted", "job " + submission.id + ": " + what);
  }
}

}  // namespace assay::ci
