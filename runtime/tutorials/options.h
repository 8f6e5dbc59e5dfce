// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tutorials/picture.h"

namespace oprt::tutorial {

/// What follows a flag. It is checked before the tutorial starts.
enum class Value {
  file,      ///< One that exists.
  folder,    ///< One that exists.
  new_file,  ///< One to write, in a folder that exists.
  count,     ///< A whole number from 1 to a million.
};

/// A flag that only some tutorials have.
struct Flag {
  const char* name;  ///< Such as "--weights".
  Value value;
  const char* help;
};

struct Options {
  bool quick = false;
  std::filesystem::path out = ".";                        ///< Exists by the time the tutorial runs.
  std::optional<Picture> image;                           ///< The user's own.
  std::map<std::string, std::string, std::less<>> given;  ///< The value of each Flag that was used.

  // The value of a Flag, if it was used.
  std::optional<std::filesystem::path> path(std::string_view flag) const;
  std::optional<int> count(std::string_view flag) const;

  /// Writes `picture` into `out` as a PNG file, and says so.
  void save(std::string_view name, const Picture& picture) const;
};

/// Nothing if help was asked for. Throws std::runtime_error for wrong usage.
std::optional<Options> parse_options(const std::vector<std::string_view>& words,
                                     const std::vector<Flag>& flags, bool takes_image);

/// A line for each option. `image` describes IMAGE, or is null if the tutorial takes none.
std::string describe_options(const std::vector<Flag>& flags, const char* image);

}  // namespace oprt::tutorial
