// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "cli/reference/description.h"

namespace assay::cli {

std::string man_page(const CommandDescription& program, const std::string& version);
std::string markdown_page(const CommandDescription& program);
std::string bash_completion(const CommandDescription& program);
std::string zsh_completion(const CommandDescription& program);

/// `program`, and all below it in the order of the help.
std::vector<CommandDescription> flattened(const CommandDescription& program);

/// "assay vote call".
std::string name_of(const CommandDescription& command);

}  // namespace assay::cli
