// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::matrix {

/// A variable as a file leaves it.
struct Setting {
  std::string name;
  std::string value;
  std::string unknown;  ///< What the value depends on, such as "$(shell ...)", if it is not known.
  int line = 0;         ///< Of its last assignment.
};

struct Settings {
  std::string file;
  std::vector<Setting> values;    ///< By line.
  std::vector<int> not_followed;  ///< Lines that bring in other text, as `include` does.
  std::vector<int> skipped;       ///< Lines with a `=` that set no variable: prose, rules, recipes.
};

/// Reads a makefile such as config.mk, which may be pasted into other text, as GNU make would with
/// no environment and no built-in variables. Runs nothing and opens no file. Throws UserError for
/// a conditional or `define` that is not whole, and past the limits.
Settings read_settings(std::string_view bytes, const std::string& file_name);

}  // namespace assay::matrix
