// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"

namespace oprt::cli {

/// A new command is one file, its declaration here, and its entry in `commands` (command.cpp).
struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view help;  ///< Usage, options and an example.
  /// Returns the exit code. Throws UsageError or Error for a user's mistake.
  int (*run)(Arguments& arguments, std::ostream& out);
};

extern const Command bench_command;
extern const Command check_command;
extern const Command features_command;

/// The body of main(). Returns the command's code, 2 for a user's mistake, or 3 for other trouble.
int run_command(const std::vector<std::string>& words, std::ostream& out, std::ostream& errors);

}  // namespace oprt::cli
