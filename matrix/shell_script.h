// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "matrix/template.h"

namespace assay::matrix {

/// The script for `sh -c`, with each reference giving its value as text.
///
/// Values are assigned to variables in front of the script, and references become expansions of
/// those, which a shell never parses again. So even where the script's quoting is misjudged, a
/// value cannot become a command.
std::string shell_script(const Template& script, const Lookup& lookup);

}  // namespace assay::matrix
