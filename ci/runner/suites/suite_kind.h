// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "ci/runner/scheduler.h"
#include "ci/runner/suites/observation.h"

namespace assay::ci {

/// A suite's program, ready to start in a slot.
struct Launch {
  Command command;
  Slot& slot;
  Duration timeout{};
  bool trace = true;
  const Regex* notable = nullptr;  ///< As in BoundedText.

  /// Starts it with more arguments, and waits for its end.
  Ending run(const Strings& arguments, Watcher& watcher) const;

  /// As `run` under one time-out, judged by `observe_ending`, with its output and duration.
  Observation observe(const Strings& arguments) const;
};

struct Listing {
  Strings tests;        ///< In the order in which the program runs them.
  Strings disabled;     ///< Those of `tests` that the program would not run.
  Observation process;  ///< If that did not pass, the tests are unknown.
};

using OnObservation = std::function<void(Observation)>;

/// One way in which a program offers tests.
class SuiteKind {
 public:
  virtual ~SuiteKind() = default;
  virtual std::string_view id() const = 0;  ///< The value of `kind:`.

  /// A program that is one test lists one test, with an empty name.
  virtual Listing list(const Launch& launch) const = 0;

  /// Runs tests in one process, and tells of each as soon as its outcome is certain. Tests that it
  /// does not tell of were not reached. Gives what happened outside them.
  virtual Observation attempt(const Launch& launch, std::span<const std::string> tests,
                              const OnObservation& on_test) const = 0;
};

const SuiteKind& command_kind();
const SuiteKind& gtest_kind();

/// `id` has been checked by the reader of the project file.
const SuiteKind& find_suite_kind(std::string_view id);

}  // namespace assay::ci
