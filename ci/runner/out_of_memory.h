// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "support/files.h"
#include "support/units.h"

namespace assay::ci {

/// Tells an out-of-memory kill from any other SIGKILL, by the kernel's count of such kills in this
/// process's control group, or failing that on the machine. For one thread.
class OutOfMemoryWatch {
 public:
  OutOfMemoryWatch();

  /// Call before a program starts.
  void mark();

  /// Whether the kernel has killed anything for lack of memory since then.
  bool has_struck();

 private:
  std::uint64_t count() const;

  fs::path counter_;
  std::uint64_t seen_ = 0;
  Clock::time_point marked_;
};

}  // namespace assay::ci
