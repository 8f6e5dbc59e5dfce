// SPDX-License-Identifier: Apache-2.0
#include "core/settings.h"

#include "core/environment.h"

namespace oprt {
namespace {

// Kernels bring their own threads, and two teams of those would fight over the cores.
constexpr unsigned default_engine_threads = 1;

}  // namespace

Settings read_settings(const Environment& environment) {
  Settings result;
  if (const auto position = environment.choice({"OPRT_BACKEND"}, backend_names)) {
    result.backend = static_cast<Backend>(*position);
  }
  result.onednn_debug =
      environment.flag({"OPRT_ONEDNN_DEBUG", "MXNET_MKLDNN_DEBUG"}).value_or(false);
  result.cuda_debug = environment.flag({"OPRT_CUDA_DEBUG"}).value_or(false);
  result.engine_threads = static_cast<unsigned>(
      environment.number({"OPRT_ENGINE_THREADS"}, 0, 256).value_or(default_engine_threads));
  return result;
}

const Settings& settings() {
  static const Settings result = read_settings(Environment());
  return result;
}

}  // namespace oprt
