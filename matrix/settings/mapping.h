// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "matrix/selection.h"
#include "matrix/settings/makefile.h"

namespace assay::matrix {

/// The cell that is nearest to a user's settings, and how it differs from them.
struct Mapping {
  struct Unmapped {
    std::string name;
    std::string reason;     ///< Such as "not used by the project file".
    bool is_alien = false;  ///< The project file has no use for it, so its value plays no part.
    std::string value;      ///< Empty if alien or unknown, and masked if secret.
  };

  Cell cell;
  Strings mapped;  ///< Such as "USE_CUDA=1 gives cuda=on".
  std::vector<Unmapped> unmapped;
  AxisValues defaults;  ///< The axes that nothing decided.
};

/// The `--cell` terms of `request` win over the settings, and its plan limits the choice. Throws
/// UserError if no setting maps, or if the matrix has no such cell.
Mapping map_settings(const Project& project, const Settings& settings, const Request& request);

}  // namespace assay::matrix
