// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <initializer_list>

#include "support/handle.h"

namespace assay::ci::trace {

/// A descriptor that is readable while one of some blocked signals is pending.
class SignalQueue {
 public:
  explicit SignalQueue(std::initializer_list<int> signals);

  int fd() const { return fd_.get(); }
  void clear() const;

 private:
  Fd fd_;
};

/// Kills and reaps every process below this one, which must be a subreaper with SIGCHLD blocked.
/// False if one is still there after some seconds.
bool kill_descendants();

}  // namespace assay::ci::trace
