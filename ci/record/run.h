// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ci/record/failure.h"
#include "ci/record/result.h"
#include "ci/record/source.h"
#include "ci/record/timing.h"
#include "support/environment.h"

namespace assay::ci {

struct Validation;

struct Machine {
  std::string host;
  std::string system;  ///< Such as "Debian GNU/Linux 12 (bookworm)".
  std::string kernel;
  std::string architecture;
  std::string cpu;
  int cpus = 1;              ///< Within the affinity mask and the container's quota.
  std::uint64_t memory = 0;  ///< Bytes, within the container's limit.
  Strings gpus;
  std::string gpu_driver;
  Strings cpu_features;  ///< Those by which numeric libraries choose their code.
};

enum class BuildStatus { built, reused, failed, unavailable, not_run };

inline constexpr std::array<std::string_view, 5> build_status_names = {"built", "reused", "failed",
                                                                       "unavailable", "not_run"};

inline std::string_view name_of(BuildStatus status) {
  return build_status_names.at(static_cast<std::size_t>(status));
}

inline bool is_usable(BuildStatus status) {
  return status == BuildStatus::built || status == BuildStatus::reused;
}

/// One build tree, and what became of it in a run.
struct Build {
  std::string id;  ///< Also the name of its folder.
  std::string name;
  std::string source;  ///< Its source folder, if that lies outside the project's files.
  Strings cells;
  BuildStatus status = BuildStatus::not_run;
  std::string reason;  ///< Why it is not usable.
  Duration duration{};
  std::map<std::string, std::string> toolchain;  ///< Each tool's own words for its version.
  Strings unused_defines;
  std::string log;  ///< Relative to the run's report folder.
};

/// A cell that a run set out to check.
struct RunCell {
  matrix::Cell cell;
  bool experimental = false;
  Strings suites;      ///< Those selected that apply to it.
  Strings gpu_suites;  ///< Those of the project, selected or not, that apply and need a GPU.
};

/// One of the runs or files that a merged run was made of.
struct RunPart {
  std::string run;
  std::string name;  ///< Of its file or task.
  std::string shard;
  bool foreign = false;  ///< It came from elsewhere, so its commands are not the user's own.
  bool junit = false;
  Machine machine;
  Environment environment;  ///< Only if it has failures.
  Strings failures;
};

/// What a run set out to do. Stored before any of it is done.
struct RunStart {
  std::string id;
  std::string project;
  std::string version;  ///< Of assay.
  std::string started;
  std::string seed;
  std::string test_seed;  ///< If one was forced on every test.
  std::string plan;
  Strings test_filter;
  std::string shard;  ///< "2/4", or empty for all tests.
  bool strict = false;
  bool list_only = false;
  bool failed_only = false;  ///< It has only what failed in the run before.
  int retries = -1;          ///< In place of each suite's own, unless negative.
  std::string build_dir;     ///< A tree that was built outside assay, and tested as it was.
  std::string pack_dir;      ///< Where the builds were packed, in place of being tested.
  std::string packed_dir;    ///< Where the packs were that it tested.
  Strings gates;             ///< Suites that gate the rest.
  Strings unmapped;          ///< Pasted settings that the cell does not stand for.
  std::string repro_of;      ///< A failure's id, if this run reproduces one.
  /// The command that made the run to investigate something, such as "bisect". Such a run is never
  /// the last run, and no part of history.
  std::string purpose;
  std::string baseline;  ///< The run that its failures are held against, if any.
  std::string against;   ///< The revision that its benchmarks are held against, as typed, if any.
  std::string against_commit;
  std::string config_path;  ///< From the project's root.
  std::string config;       ///< The project file's text, with secrets masked.
  std::string config_digest;
  Source source;
  Machine machine;
  Environment environment;  ///< Inherited variables, but for secrets and those of a login session.
  Strings secret_names;     ///< Variables that were set, but not recorded.
  Strings referenced;       ///< Variables that the project file refers to.
  std::vector<RunCell> cells;
  std::uint64_t matrix_cells = 0;
  Strings other_suites;   ///< Suites of the project that were not selected.
  Strings other_builds;   ///< Likewise.
  Strings idle_suites;    ///< Selected suites that apply to none of the cells.
  Strings shared_suites;  ///< Suites that run once, for all cells.
  std::string release_policy;
  std::shared_ptr<const Validation> validation;  ///< Null unless `validate` started it.
  std::vector<RunPart> parts;                    ///< Empty unless it was merged.
};

/// What is known only when a run is over.
struct RunEnd {
  std::string finished;  ///< Empty if assay was killed, or is still at work.
  Duration duration{};
  bool interrupted = false;
  Strings source_changes;           ///< Paths that changed while it ran.
  Strings unmatched_tests;          ///< Patterns of the test filter that no listed test matched.
  std::uint64_t pairs_covered = 0;  ///< Pairs of axis values, over the cells that ran.
  std::uint64_t pairs_possible = 0;
  Strings warnings;
  Strings gaps;  ///< Parts of a merged run that are missing, repeated, damaged or of another run.
  Environment images;           ///< The digest of each image that work ran in, by its name.
  std::vector<Timing> timings;  ///< Empty unless it has `against`.
};

/// One invocation.
struct Run {
  RunStart start;
  RunEnd end;
  std::vector<Build> builds;
  std::vector<Batch> batches;
  std::vector<Result> results;
  std::vector<Failure> failures;
  std::vector<Group> groups;
};

}  // namespace assay::ci
