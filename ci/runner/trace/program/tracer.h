// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ci/runner/trace/program/blame.h"
#include "ci/runner/trace/program/leak_checker.h"
#include "ci/runner/trace/supervisor.h"

namespace assay::ci::trace {

/// Waits on the processes of one attempt, passes their signals on, and keeps the evidence.
class Tracer {
 public:
  Tracer(pid_t first, LeakCheckerSearch& leak_checkers);

  /// Traces the first process, which has not executed its program yet, and all that it starts.
  /// Without this, or if the kernel refuses, only that process's exit status is seen.
  void seize();

  /// Deals with stops and deaths, and never waits. True if there may be more.
  bool handle_events();

  bool first_has_ended() const { return death_.has_value(); }

  /// Whether the last `handle_events` found no process left.
  bool is_alone() const { return alone_; }

  /// How the first process ended, with named frames.
  Ending ending() const;

 private:
  struct Thread {
    pid_t process = 0;
    std::vector<Fault> handled;  ///< The latest faults that went to a handler, oldest first.
  };
  struct Process {
    pid_t parent = 0;
    Life life;
  };

  Thread& meet(pid_t id);
  void on_stop(pid_t id, int status);
  void on_exec(pid_t id);
  void on_signal(pid_t id, int signal);
  void on_exit(pid_t id);
  void on_death(pid_t id, int status);

  pid_t first_;
  LeakCheckerSearch& leak_checkers_;
  std::map<pid_t, Thread> threads_;
  std::map<pid_t, Process> processes_;
  std::optional<Death> death_;
  std::string blind_because_ = "tracing is off";  ///< Empty while every process is traced.
  bool met_leak_checker_ = false;
  bool alone_ = false;
};

}  // namespace assay::ci::trace
