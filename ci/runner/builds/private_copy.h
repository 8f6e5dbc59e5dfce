// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/source/snapshot.h"

namespace assay::ci {

/// Fills the empty folder `copy` with the files that `snapshot` has below `source`, with their
/// modes and times, and with its empty folders. Links lead where they led, or to the copy of that.
/// Compiled files that no commit has are dated before all others, so that Make makes them again.
/// In git, the copy is a repository of its own at the same commit.
void make_private_copy(const Snapshot& snapshot, const fs::path& source, const fs::path& copy);

}  // namespace assay::ci
