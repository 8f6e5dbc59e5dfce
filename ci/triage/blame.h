// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ci/record/failure.h"

namespace assay::ci {

struct Blame {
  std::vector<Explanation> explanations;
  bool confirmed = false;
};

/// Which axis values set the cells that failed apart from those that passed, as Group describes.
/// Cells with other axes take no part. Sets of up to three values are searched; if it takes more,
/// there is one explanation with every value that makes a difference.
Blame blame_axes(const std::vector<matrix::Cell>& failed, const std::vector<matrix::Cell>& passed);

}  // namespace assay::ci
