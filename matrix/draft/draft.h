// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/text.h"

namespace assay::matrix {

/// A first project file for a project.
struct Draft {
  struct Found {
    std::string tool;  ///< "cmake", "meson", "autotools", "make" or "pytest".
    std::string file;
    bool has_tests = false;
    bool is_used = false;  ///< Of several ways to build, one is.
  };

  std::string text;
  std::vector<Found> found;
  Strings axes;  ///< Those that `text` offers in comments.
  Strings notes;
};

/// Reads the project's files and runs none of them. `works` says whether a command, such as
/// `pytest --version`, succeeds here. Throws UserError if nothing is recognised.
Draft draft_project(const fs::path& root, const std::function<bool(const Strings& argv)>& works);

}  // namespace assay::matrix
