// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "support/text.h"

// The command line as data, from which the man page, the completions and docs/commands.md are made.
namespace assay::cli {

struct FlagDescription {
  Strings names;     ///< With their dashes; or for a positional argument, one in capitals.
  std::string kind;  ///< Of its value, such as FILE or "asf|basic". Empty if it takes none.
  std::string help;
  bool is_repeated = false;
  bool is_required = false;
  bool is_common = false;  ///< Every command has it.

  bool is_positional() const { return !names.front().starts_with('-'); }
};

struct CommandDescription {
  Strings words;  ///< After "assay", so empty for the program itself.
  std::string summary;
  std::string example;
  std::vector<FlagDescription> flags;
  std::vector<CommandDescription> commands;
};

}  // namespace assay::cli
