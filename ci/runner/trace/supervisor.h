// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "ci/record/frame.h"
#include "support/process.h"
#include "support/units.h"

namespace assay::ci {

/// Follows one process while it runs. Called on the thread that called `Supervisor::run`.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// The next bytes of stdout and stderr, which share one pipe.
  virtual void on_output(std::string_view bytes) = 0;

  /// The next bytes sent to `Supervisor::event_port` over one connection. Connections count from 0
  /// in the order made. All output written before these bytes were sent has been delivered already.
  virtual void on_events(int /*connection*/, std::string_view /*bytes*/) {}

  /// For a watcher that also follows a file. Called at the start, after every delivery, and at the
  /// time that it gives.
  virtual Clock::time_point look() { return Clock::time_point::max(); }

  /// When the process counts as hung. Asked again after every delivery.
  virtual Clock::time_point deadline() const = 0;
};

/// How a supervised process ended.
struct Ending {
  enum class Kind {
    exited,
    crashed,      ///< A signal ended it, even if a handler or a shell made an exit code of that.
    timed_out,    ///< Killed at the watcher's deadline.
    interrupted,  ///< Killed because a stop was requested.
    not_started,
  };
  Kind kind = Kind::not_started;
  std::optional<int> exit_code;      ///< If the first process exited, whatever the kind.
  std::string signal;                ///< For a crash, the signal that began it, such as "SIGSEGV".
  Frames frames;                     ///< For a crash, the stack of the thread that took the signal.
  std::vector<ThreadStack> threads;  ///< For a time-out, every thread of every process, main first.
  std::string detail;          ///< Why it did not start, or why frames or threads are missing.
  int leaked = 0;              ///< Processes that outlived the first one and were killed.
  bool out_of_memory = false;  ///< Left to the caller, who knows what the kernel has killed.
  /// If `frames` are a descendant's, how to start that by itself. Else it has no words.
  Command crashed_child;
};

namespace trace {
class Channel;
}

/// Processes that programs have left running on purpose, such as a server for later tests. They
/// are killed by `end`, or with the object. Safe to use from any thread.
class Services {
 public:
  void add(std::shared_ptr<trace::Channel> host);
  void end();

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<trace::Channel>> hosts_;
};

/// One `assay-trace` process, which starts programs one at a time, traces each with all its
/// descendants, and leaves none of them behind, even if assay itself is killed.
class Supervisor {
 public:
  /// `launcher` starts assay-trace, and may wrap it: they talk over its stdin and stdout alone.
  /// Throws WorkError if it cannot start.
  explicit Supervisor(Command launcher);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// A TCP port on 127.0.0.1 that the next program may connect to. 0 if there is no loopback.
  int event_port();

  /// Runs `command` in a session of its own with stdin from /dev/null, and returns when it and all
  /// its descendants are gone. With `trace` off a crash has no frames, and a debugger can attach.
  /// If assay-trace itself is killed, the program counts as crashed and the next call starts
  /// another. With `services`, what a program that exits with 0 leaves running goes there instead.
  Ending run(const Command& command, bool trace, Watcher& watcher, const std::stop_token& stop,
             Services* services = nullptr);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay::ci
