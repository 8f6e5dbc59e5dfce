// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/store/bundle.h"
#include "ci/store/state_dir.h"
#include "ci/store/store.h"

// Between bundles and a state folder.
namespace assay::ci {

/// What leaves the machine only when it is asked for.
struct ExportChoice {
  bool diff = false;  ///< With the content of uncommitted files, untracked ones too.
  bool locals = false;
};

/// A stored run, finished or not. Its warnings name the files that were too large to go along.
Bundle export_run(Store& store, const StateDir& state, const std::string& id,
                  const ExportChoice& choice);

/// Whether this store made the bundle's run. If so, the bundle gets back its diff.
bool reclaim(Bundle& bundle, Store& store);

/// Stores the bundle's run, whose id must be new, as the latest.
void import_run(const Bundle& bundle, Store& store, const StateDir& state);

}  // namespace assay::ci
