// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <optional>

#include "oprt/random.h"
#include "tutorials/picture.h"

namespace oprt::tutorial {

struct Options {
  bool quick = false;
  std::filesystem::path out = ".";  ///< Exists by the time the tutorial runs.
  std::optional<Picture> image;     ///< The user's own.
};

struct Tutorial {
  const char* name;
  const char* summary;                                   ///< For --help.
  void (*body)(const Options& options, Random& random);  ///< Throws if its result is wrong.
};

/// The body of main(): reads the arguments, prints the seeds, and runs the tutorial. Returns 2 for
/// wrong usage; 1 if it threw, or if the back end or a requested debug check took no part; else 0.
int run(const Tutorial& tutorial, int argc, char** argv);

}  // namespace oprt::tutorial
