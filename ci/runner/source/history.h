// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/source/snapshot.h"
#include "ci/store/store.h"
#include "support/secrets.h"

namespace assay::ci {

/// Stores the uncommitted files of a snapshot, and fills in its diff. A file that holds a secret,
/// or that is past the limits in docs/storage.md, is not stored.
void save_uncommitted(Snapshot& snapshot, Store& store, const Masker& masker);

/// Makes `destination` hold exactly the files of `source`, from the repositories below `top` and
/// from the store. Files that are already right keep their time stamps, so builds stay warm.
/// Throws WorkError, naming what is missing, if it cannot.
void restore_source(const Source& source, const fs::path& top, Store& store,
                    const fs::path& destination);

}  // namespace assay::ci
