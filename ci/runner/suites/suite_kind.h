// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ci/runner/packs/unpacked.h"
#include "ci/runner/scheduler.h"
#include "ci/runner/suites/observation.h"
#include "support/streams.h"

namespace assay::ci {

/// A suite's program, ready to start in a slot.
struct Launch {
  Command command;
  Slot& slot;
  Strings wrap;       ///< Words in front of the command.
  Strings seed_args;  ///< Words after it, which carry the project's own seeds.
  Duration timeout{};
  bool timeout_is_given = false;  ///< Else it is only assay's default.
  Duration list_timeout{};
  bool trace = true;
  const Regex* notable = nullptr;      ///< As in BoundedText.
  std::string seed;                    ///< The run's. A kind derives its framework's seeds from it.
  fs::path build_dir;                  ///< Empty if the suite has no build.
  const Unpacked* unpacked = nullptr;  ///< Null unless that tree came out of a pack.
  std::optional<Command> lister;       ///< The suite's `list`.
  Strings select;                      ///< The suite's `select`, if there is one test to run.
  fs::path results;                    ///< The suite's file of results, if it has one.
  bool cpu_time = false;               ///< As in Benchmarking.
  Services* services = nullptr;        ///< As for Supervisor::run.

  /// The command with its wrapper, its seeds and more arguments.
  Command whole(const Strings& arguments) const;

  /// Starts it with more arguments, and waits for its end.
  Ending run(const Strings& arguments, Watcher& watcher) const;

  /// As `run` under one time-out, judged by `observe_ending`, with its output and duration.
  Observation observe(const Strings& arguments) const;

  /// As `observe`, but all of stdout goes to `file`.
  Observation observe_into(const fs::path& file, const Strings& arguments) const;

  /// A copy with time enough to list tests.
  Launch for_listing() const;
};

using OnObservation = std::function<void(Observation)>;

/// Knows how to run some tests.
class TestRunner {
 public:
  virtual ~TestRunner() = default;

  /// Runs tests in one process, and tells of each as soon as its outcome is certain. Tests that it
  /// does not tell of were not reached. Gives what happened outside them.
  virtual Observation attempt(const Launch& launch, std::span<const std::string> tests,
                              const OnObservation& on_test) const = 0;

  /// What a person would type to run them: without all that only serves assay to follow the tests.
  virtual Command by_hand(const Launch& launch, std::span<const std::string> tests) const;
};

/// What a build tree tells its own runner about a test, or about several that differ only in name.
struct Entry {
  Strings tests;
  std::shared_ptr<const TestRunner> runner;  ///< Null for the suite's kind.
  Strings labels;
  bool disabled = false;
  int cpus = 1;
  bool serial = false;  ///< Nothing runs beside it.
  Strings locks;        ///< No two tests hold one at a time.
  Duration cost{};      ///< Expected, until a run has shown better.
  // These are names of tests, and only an entry with one test has or is any of them.
  Strings after;     ///< Run before it, if they are chosen too.
  Strings set_ups;   ///< As `after`, but chosen with it, and it runs only if they do not fail.
  Strings cleanups;  ///< Chosen with it.
};

/// Has either `tests` or `entries`.
struct Listing {
  Strings tests;     ///< In the order in which the program runs them.
  Strings disabled;  ///< Those of `tests` that the program would not run.
  std::vector<Entry> entries;
  bool is_slow_to_start = false;  ///< A process costs as much as hundreds of quick tests.
  Observation process;            ///< If that did not pass, the tests are unknown.
};

/// One way in which a program offers tests.
class SuiteKind : public TestRunner {
 public:
  virtual std::string_view id() const = 0;  ///< The value of `kind:`.

  /// Not called for a `command` suite without `list`, or for a `benchmark` suite.
  virtual Listing list(const Launch& launch) const;

  /// For the `tests` of a listing. A kind that lists only entries need not override it.
  Observation attempt(const Launch& launch, std::span<const std::string> tests,
                      const OnObservation& on_test) const override;
};

const SuiteKind& benchmark_kind();
const SuiteKind& catch2_kind();
const SuiteKind& command_kind();
const SuiteKind& ctest_kind();
const SuiteKind& gtest_kind();
const SuiteKind& meson_kind();
const SuiteKind& pytest_kind();

/// `id` has been checked by the reader of the project file.
const SuiteKind& find_suite_kind(std::string_view id);

}  // namespace assay::ci
