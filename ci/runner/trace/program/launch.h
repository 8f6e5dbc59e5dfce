// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>

#include "ci/runner/trace/protocol.h"
#include "support/handle.h"

namespace assay::ci::trace {

/// An attempt's first process, from fork to exec. It waits for `release`, so that a tracer can
/// take hold of it first.
class Launch {
 public:
  /// `request` must outlive this. Throws WorkError if no process can be made.
  explicit Launch(Request& request);

  pid_t process() const { return process_; }

  /// Lets the process go on, and gives the reading end of its stdout and stderr.
  Fd release();

  /// Why the program did not start, if so. Known once the process has ended.
  std::optional<std::string> failure() const;

 private:
  const Request& request_;
  pid_t process_ = 0;
  Fd output_;
  Fd line_;  ///< A byte sent releases the child; what comes back says what failed.
};

}  // namespace assay::ci::trace
