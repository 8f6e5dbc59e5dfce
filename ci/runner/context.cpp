// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/context.h"

#include <span>

#include "ci/record/verdict.h"
#include "ci/triage/cause.h"
#include "support/digest.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

void scrub_values(FrameLocals& locals, const RunContext& context) {
  for (auto& [name, value] : locals.variables)
    value = context.masker().is_secret(name, value) ? "***" : context.scrub(value);
}

}  // namespace

RunContext::RunContext(const RunStart& start, const WorkList& work, const Workspace& workspace,
                       const Masker& masker, const Snapshot& snapshot, const Past& past)
    : start_(start),
      work_(work),
      workspace_(workspace),
      masker_(masker),
      snapshot_(snapshot),
      past_(past),
      filter_(work.tests),
      scheduler_({.cpus = workspace.jobs,
                  .memory = workspace.machine.memory,
                  .gpus = static_cast<int>(workspace.machine.gpus.size())}),
      batches_(past.batches),
      failure_ids_(past.failures),
      failed_suites_(past.failed_suites) {}

std::string RunContext::scrub(std::string_view text) const {
  return masker_.mask(printable(text));
}

std::string RunContext::report(Failure failure, const fs::path& build_dir) {
  // Programs out of a pack name their source files as the machine that built them did.
  const Unpacked* pack = unpacked(build_dir);
  const auto portable = [&](std::string_view text) {
    std::string result = pack ? scrub(pack->relocation.apply(text)) : scrub(text);
    result = replace_all(result, build_dir.native(), "<build>");
    result = replace_all(result, workspace_.state.scratch().native(), "<tmp>");
    return workspace_.source.has_relative_path()
               ? replace_all(result, workspace_.source.native() + "/", "")
               : result;
  };
  const auto make_portable = [&](std::span<Frame> frames) {
    for (auto& frame : frames) {
      frame.function = scrub(frame.function);
      frame.file = portable(fs::path(frame.file).lexically_normal().native());
    }
  };
  failure.message = shorten(trim(portable(failure.message)), 8000);
  failure.note = portable(failure.note);
  failure.output = scrub(failure.output);
  make_portable(failure.frames);
  for (auto& thread : failure.threads) {
    thread.name = scrub(thread.name);
    make_portable(thread.frames);
  }
  for (auto& locals : failure.locals) {
    make_portable({&locals.frame, 1});
    scrub_values(locals, *this);
  }
  failure.infrastructure = blames_the_machine(first_line(failure.message));
  failure.group = cause_of(failure).id;

  std::string id = short_id({start_.id, failure.cell, subject_of(failure)});
  if (!failure.run_seed.empty()) id = short_id({id, std::to_string(++failed_rounds_)});
  const bool is_repeated = failure.stage != Stage::test && failure.stage != Stage::program;
  const bool is_known = is_repeated && past_.failures.contains(id);
  {  // One program can fail outside its tests once for each of its batches.
    const std::scoped_lock lock(mutex_);
    while (!is_known && !failure_ids_.insert(id).second) id = short_id({id});
    for (const auto& job : work_.jobs) {
      if (!job.is_gate || !counts_against(failure, start_)) continue;
      const bool is_its_build = failure.stage == Stage::build && job.suite.build == failure.build &&
                                job.cell.id() == failure.cell;
      if (is_its_build || job.suite.name == failure.suite) failed_suites_.insert(job.suite.name);
    }
  }
  if (is_known) return id;
  failure.id = id;
  const bool stops = work_.tests.fail_fast && counts_against(failure, start_);
  scheduler_.emit(std::move(failure));
  if (stops) {
    failed_fast_ = true;
    scheduler_.stop();
  }
  return id;
}

int RunContext::report(Batch batch) {
  const int id = batch.id = ++batches_;
  scheduler_.emit(std::move(batch));
  return id;
}

void RunContext::report(Stage stage, const Command& command) {
  if (work_.tests.by_hand) scheduler_.emit(ByHand{.stage = stage, .command = command});
}

void RunContext::note_unpacked(const fs::path& tree, Unpacked unpacked) {
  const std::scoped_lock lock(mutex_);
  unpacked_.emplace(tree, std::move(unpacked));
}

const Unpacked* RunContext::unpacked(const fs::path& tree) {
  const std::scoped_lock lock(mutex_);
  const auto found = unpacked_.find(tree);
  return found == unpacked_.end() ? nullptr : &found->second;
}

std::string RunContext::why_stopped() const {
  return failed_fast_ ? "--fail-fast stopped the run" : "the run was interrupted";
}

std::string RunContext::why_gate_is_closed() {
  const std::scoped_lock lock(mutex_);
  for (const auto& gate : start_.gates) {
    if (failed_suites_.contains(gate)) return "suite " + gate + ", which runs first, did not pass";
  }
  return {};
}

void RunContext::warn(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  warnings_.insert(scrub(text));
}

Strings RunContext::warnings() {
  const std::scoped_lock lock(mutex_);
  return {warnings_.begin(), warnings_.end()};
}

}  // namespace assay::ci
