// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

namespace oprt::cli {

struct Feature {
  std::string name;  ///< The CMake option.
  bool enabled;
  std::string version;  ///< Of the library behind it. Empty if not enabled, or there is none.
  std::string value{};  ///< Of an option that is more than on or off.
};

struct BackendStatus {
  std::string name;
  std::string unavailable;  ///< The reason. Empty if it can run.
};

struct Features {
  std::vector<Feature> options;
  std::vector<BackendStatus> backends;
  std::string default_backend;
  bool onednn_debug = false;  ///< Asked for, and on the default back end.
};

/// Of this build, machine and environment. Throws Error for a bad setting.
Features find_features();

std::string format_text(const Features& features);
std::string format_json(const Features& features);

}  // namespace oprt::cli
