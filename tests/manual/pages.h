// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "support/files.h"
#include "support/text.h"

namespace assay::test {

struct CodeBlock {
  std::string language;
  Strings lines;
  /// The line before it is a comment that starts with "not run:", and gives the reason.
  bool is_excused = false;
};

/// Of the manual, from the top of the repository.
Strings page_names();

std::vector<CodeBlock> code_blocks(const std::string& page_name);

}  // namespace assay::test
