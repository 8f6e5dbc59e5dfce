// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <concepts>
#include <type_traits>

#include "ci/record/run.h"

// The stored name of each member of each record, for reading and writing alike.
namespace assay::ci {

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

void visit_fields(Is<Frame> auto& frame, const auto& field) {
  field("function", frame.function);
  field("file", frame.file);
  field("line", frame.line);
  field("module", frame.module);
}

void visit_fields(Is<FrameLocals> auto& locals, const auto& field) {
  visit_fields(locals.frame, field);
  field("variables", locals.variables);
}

void visit_fields(Is<ThreadStack> auto& stack, const auto& field) {
  field("process", stack.process);
  field("thread", stack.thread);
  field("name", stack.name);
  field("frames", stack.frames);
}

void visit_fields(Is<Attempt> auto& attempt, const auto& field) {
  field("outcome", attempt.outcome);
  field("seeds", attempt.seeds);
  field("seconds", attempt.duration);
  field("batch", attempt.batch);
  field("machine", attempt.machine);
}

void visit_fields(Is<Result> auto& result, const auto& field) {
  field("cell", result.cell);
  field("suite", result.suite);
  field("test", result.test);
  field("outcome", result.outcome);
  field("reason", result.reason);
  field("unmet_needs", result.unmet_needs);
  field("expected_failure", result.expected_failure);
  field("quarantine", result.quarantine);
  field("failure", result.failure);
  field("artifacts", result.artifacts);
  field("labels", result.labels);
  field("attempts", result.attempts);
  field("nanoseconds", result.nanoseconds);
}

void visit_fields(Is<Timing> auto& timing, const auto& field) {
  field("cell", timing.cell);
  field("suite", timing.suite);
  field("test", timing.test);
  field("pace", timing.pace);
  field("reason", timing.reason);
  field("quarantined", timing.quarantined);
  field("clock", timing.clock);
  field("threshold", timing.threshold);
  field("rounds", timing.rounds);
  field("baseline_ns", timing.baseline_ns);
  field("candidate_ns", timing.candidate_ns);
  field("ratio", timing.ratio);
  field("low", timing.low);
  field("high", timing.high);
}

void visit_fields(Is<Batch> auto& batch, const auto& field) {
  field("id", batch.id);
  field("cell", batch.cell);
  field("suite", batch.suite);
  field("tests", batch.tests);
}

void visit_fields(Is<Failure> auto& failure, const auto& field) {
  field("id", failure.id);
  field("stage", failure.stage);
  field("cell", failure.cell);
  field("build", failure.build);
  field("suite", failure.suite);
  field("test", failure.test);
  field("outcome", failure.outcome);
  field("signal", failure.signal);
  field("message", failure.message);
  field("infrastructure", failure.infrastructure);
  field("seeds", failure.seeds);
  field("test_seed", failure.test_seed);
  field("run_seed", failure.run_seed);
  field("frames", failure.frames);
  field("threads", failure.threads);
  field("locals", failure.locals);
  field("note", failure.note);
  field("output", failure.output);
  field("log", failure.log);
  field("batch", failure.batch);
  field("after", failure.after);
  field("passes_alone", failure.passes_alone);
  field("needs_batch", failure.needs_batch);
  field("flaky", failure.flaky);
  field("quarantined", failure.quarantined);
  field("disputed", failure.disputed);
  field("group", failure.group);
}

void visit_fields(Is<Build> auto& build, const auto& field) {
  field("id", build.id);
  field("name", build.name);
  field("source", build.source);
  field("cells", build.cells);
  field("status", build.status);
  field("reason", build.reason);
  field("seconds", build.duration);
  field("toolchain", build.toolchain);
  field("unused_defines", build.unused_defines);
  field("log", build.log);
}

void visit_fields(Is<Machine> auto& machine, const auto& field) {
  field("host", machine.host);
  field("system", machine.system);
  field("kernel", machine.kernel);
  field("architecture", machine.architecture);
  field("cpu", machine.cpu);
  field("cpus", machine.cpus);
  field("memory", machine.memory);
  field("gpus", machine.gpus);
  field("gpu_driver", machine.gpu_driver);
  field("cpu_features", machine.cpu_features);
}

void visit_fields(Is<SourceChange> auto& change, const auto& field) {
  field("path", change.path);
  field("mode", change.entry.mode);
  field("blob", change.entry.id);
}

void visit_fields(Is<Source> auto& source, const auto& field) {
  field("digest", source.digest);
  field("prefix", source.prefix);
  field("in_git", source.in_git);
  field("commit", source.commit);
  field("git_error", source.git_error);
  field("modified", source.modified);
  field("submodules", source.submodules);
  field("changes", source.changes);
  field("diff", source.diff);
  field("outside", source.outside);
}

void visit_fields(Is<RunCell> auto& cell, const auto& field) {
  field("values", cell.cell.values);
  field("experimental", cell.experimental);
  field("suites", cell.suites);
  field("gpu_suites", cell.gpu_suites);
}

void visit_fields(Is<RunPart> auto& part, const auto& field) {
  field("run", part.run);
  field("name", part.name);
  field("shard", part.shard);
  field("foreign", part.foreign);
  field("junit", part.junit);
  field("machine", part.machine);
  field("environment", part.environment);
  field("failures", part.failures);
}

void visit_fields(Is<RunStart> auto& start, const auto& field) {
  field("id", start.id);
  field("project", start.project);
  field("version", start.version);
  field("started", start.started);
  field("seed", start.seed);
  field("test_seed", start.test_seed);
  field("plan", start.plan);
  field("test_filter", start.test_filter);
  field("shard", start.shard);
  field("list_only", start.list_only);
  field("failed_only", start.failed_only);
  field("retries", start.retries);
  field("build_dir", start.build_dir);
  field("pack_dir", start.pack_dir);
  field("packed_dir", start.packed_dir);
  field("gates", start.gates);
  field("unmapped", start.unmapped);
  field("strict", start.strict);
  field("repro_of", start.repro_of);
  field("purpose", start.purpose);
  field("baseline", start.baseline);
  field("against", start.against);
  field("against_commit", start.against_commit);
  field("config_path", start.config_path);
  field("config", start.config);
  field("config_digest", start.config_digest);
  field("source", start.source);
  field("machine", start.machine);
  field("environment", start.environment);
  field("secret_names", start.secret_names);
  field("referenced", start.referenced);
  field("cells", start.cells);
  field("matrix_cells", start.matrix_cells);
  field("other_suites", start.other_suites);
  field("other_builds", start.other_builds);
  field("idle_suites", start.idle_suites);
  field("shared_suites", start.shared_suites);
  field("release_policy", start.release_policy);
  field("validation", start.validation);
  field("parts", start.parts);
}

void visit_fields(Is<RunEnd> auto& end, const auto& field) {
  field("finished", end.finished);
  field("seconds", end.duration);
  field("interrupted", end.interrupted);
  field("source_changes", end.source_changes);
  field("unmatched_tests", end.unmatched_tests);
  field("pairs_covered", end.pairs_covered);
  field("pairs_possible", end.pairs_possible);
  field("warnings", end.warnings);
  field("images", end.images);
  field("gaps", end.gaps);
  field("timings", end.timings);
}

}  // namespace assay::ci
