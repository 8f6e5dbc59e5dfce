// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "cli/bench/timing.h"

namespace oprt::cli {

/// How the timings were taken, such as {"backend", "onednn"}.
using BenchContext = std::map<std::string, std::string>;

void print_markdown(const BenchContext& context, const std::vector<Timing>& timings,
                    std::ostream& out);

/// In Google Benchmark's format. `real_time` is the median.
void print_benchmark_json(const BenchContext& context, const std::vector<Timing>& timings,
                          std::ostream& out);

}  // namespace oprt::cli
