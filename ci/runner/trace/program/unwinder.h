// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ci/runner/trace/program/registers.h"
#include "support/handle.h"

struct Dwfl;

namespace assay::ci::trace {

/// A backtrace without names. It keeps its program's files open, so it can be named after the
/// process and even the files are gone.
struct Stack {
  std::shared_ptr<Dwfl> modules;
  std::vector<Address> addresses;  ///< Innermost first. Each lies inside its call instruction.
};

/// A signal and where it met its thread.
struct Fault {
  int signal = 0;
  Registers registers;
  bool is_bad_jump = false;  ///< The instruction itself could not be fetched.
};

/// Walks the stacks of one process, whose threads in question are stopped.
class Unwinder {
 public:
  /// Any living thread names the process.
  explicit Unwinder(pid_t thread);
  Unwinder(const Unwinder&) = delete;
  Unwinder& operator=(const Unwinder&) = delete;

  /// The innermost frames only, if there are very many.
  Stack stack_at(const Registers& registers);
  Stack stack_at(const Fault& fault);

  /// The earliest of `faults` whose handler a thread with these registers is still in, or null.
  const Fault* unfinished(std::span<const Fault> faults, const Registers& registers);

 private:
  struct Callbacks;
  struct Step {
    Address address = 0;
    Address stack_pointer = 0;
  };

  std::vector<Step> walk(const Registers& registers);
  ReadWord reader() const;

  pid_t thread_;
  Fd memory_;
  std::shared_ptr<Dwfl> modules_;     ///< Null if the process cannot be read.
  const Registers* start_ = nullptr;  ///< Of the walk in progress.
};

}  // namespace assay::ci::trace
