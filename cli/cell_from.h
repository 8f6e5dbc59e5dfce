// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/locations.h"

namespace assay::cli {

/// The order of the command line. With `--cell-from` it asks for that file's cell and carries what
/// could not be mapped; both are then also printed on stderr.
ci::RunOrder order_with_cell_from(const Options& options, const Locations& locations,
                                  const matrix::Project& project);

}  // namespace assay::cli
