// SPDX-License-Identifier: Apache-2.0
#include "oprt/profiler.h"

#include <cstdio>
#include <cstdlib>

#include "dispatch/hooks.h"
#include "oprt/error.h"

namespace oprt {
namespace {

constexpr const char* missing = "oprt was built without USE_PROFILER";

[[gnu::constructor]] void warn_if_asked_for() {
  const char* path = std::getenv("OPRT_PROFILE");
  if (path != nullptr && *path != '\0') {
    std::fprintf(stderr, "oprt: warning: OPRT_PROFILE is ignored: %s\n", missing);
  }
}

}  // namespace

bool is_profiling() {
  return false;
}

void record_event(const OperatorName& /*op*/, Backend /*backend*/,
                  std::chrono::steady_clock::time_point /*start*/) {}

bool has_profiler() {
  return false;
}

void start_profiler() {
  throw Error(missing);
}

std::vector<ProfileEvent> stop_profiler() {
  throw Error(missing);
}

void save_chrome_trace(const std::vector<ProfileEvent>& /*events*/, const std::string& /*path*/) {
  throw Error(missing);
}

}  // namespace oprt
