// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::ci {

/// A JSON object that stood among other output.
struct EmbeddedJson {
  std::string text;  ///< With null for NaN and Infinity. It may be cut short, or otherwise broken.
  int line = 1;      ///< Where it starts.
};

/// The objects in `output` that look like Google Benchmark's reports. Takes linear time.
std::vector<EmbeddedJson> find_benchmark_documents(std::string_view output);

}  // namespace assay::ci
