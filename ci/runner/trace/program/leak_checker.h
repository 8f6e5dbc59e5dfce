// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>

#include "ci/runner/trace/program/procfs.h"

namespace assay::ci::trace {

/// Finds programs that hold LeakSanitizer, alone or inside AddressSanitizer. At exit it traces its
/// own process, so it fails if another tracer is there.
class LeakCheckerSearch {
 public:
  /// `process` has just executed `program`. Each program's file is read once.
  bool found_in(pid_t process, const ProgramId& program);

 private:
  std::map<ProgramId, bool> known_;
};

}  // namespace assay::ci::trace
