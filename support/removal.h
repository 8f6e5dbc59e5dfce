// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "support/errors.h"
#include "support/files.h"

namespace assay {

/// As `remove_tree`, but throws WorkError if something stays.
inline void remove_whole_tree(const fs::path& path) {
  if (remove_tree(path)) return;
  throw WorkError({.cause = "cannot remove " + path.string(),
                   .hint = "remove it as the user who owns its files"});
}

}  // namespace assay
