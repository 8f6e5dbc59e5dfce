// SPDX-License-Identifier: Apache-2.0
#include "cli/features.h"

#include <gtest/gtest.h>

#include "oprt/backend.h"

namespace oprt::cli {
namespace {

Features example() {
  return {.options = {{"USE_ONEDNN", true, "2.6.3"},
                      {"USE_CUDA", false, ""},
                      {"USE_PROFILER", true, ""},
                      {"USE_SANITIZER", true, "", "thread"}},
          .backends = {{"onednn", ""}, {"cuda", R"(no "GPU")"}},
          .default_backend = "onednn",
          .onednn_debug = true};
}

TEST(Features, PrintAsATable) {
  EXPECT_EQ(format_text(example()), R"(Build options
  USE_ONEDNN          on, version 2.6.3
  USE_CUDA            off
  USE_PROFILER        on
  USE_SANITIZER       thread
Back ends
  onednn              available, the default
  cuda                unavailable: no "GPU"
Debug check           on
)");
}

TEST(Features, PrintAsJson) {
  EXPECT_EQ(format_json(example()),
            R"({"options": {"USE_ONEDNN": {"enabled": true, "version": "2.6.3"}, )"
            R"("USE_CUDA": {"enabled": false, "version": null}, )"
            R"("USE_PROFILER": {"enabled": true, "version": null}, )"
            R"("USE_SANITIZER": {"enabled": true, "version": null, "value": "thread"}}, )"
            R"("backends": {"onednn": {"available": true, "reason": null}, )"
            R"("cuda": {"available": false, "reason": "no \"GPU\""}}, )"
            R"("default_backend": "onednn", "onednn_debug": true})"
            "\n");
}

TEST(Features, DescribeThisBuild) {
  const Features features = find_features();
  EXPECT_EQ(features.options.at(0).enabled, is_available(Backend::onednn));
  EXPECT_EQ(features.backends.at(2).unavailable.empty(), is_available(Backend::cuda));
  EXPECT_EQ(features.default_backend, to_string(current_backend()));
}

}  // namespace
}  // namespace oprt::cli
