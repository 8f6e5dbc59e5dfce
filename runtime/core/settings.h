// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "oprt/backend.h"

namespace oprt {

class Environment;

/// In the order of Backend's enumerators.
inline constexpr std::array<std::string_view, 3> backend_names = {"reference", "onednn", "cuda"};

/// What the environment asks of the library.
struct Settings {
  std::optional<Backend> backend;  ///< OPRT_BACKEND
  bool onednn_debug = false;       ///< OPRT_ONEDNN_DEBUG or MXNET_MKLDNN_DEBUG
  bool cuda_debug = false;         ///< OPRT_CUDA_DEBUG
  unsigned engine_threads = 0;     ///< OPRT_ENGINE_THREADS. 0 is the serial engine.
};

/// Throws Error for a bad value.
Settings read_settings(const Environment& environment);

/// The settings of this process, read at the first call that succeeds.
const Settings& settings();

}  // namespace oprt
