// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ci/record/timing.h"

namespace assay::ci {

enum class Side { baseline, candidate };

/// What one process gave.
struct Lap {
  std::map<std::string, double> nanoseconds;  ///< By benchmark. Each is above zero.
  std::string failure;                        ///< If not empty, the program is not run again.
};

/// One program that both sides have.
struct Pairing {
  /// Runs one side's program for a benchmark. It may well give the times of others too.
  std::function<Lap(Side, const std::string& benchmark)> run;
  int most_rounds = 0;          ///< Even.
  std::vector<Timing> timings;  ///< One for each benchmark, with its `test` and `threshold`.
};

/// Told how many benchmarks go on after a round in which some were judged.
using OnCheckpoint = std::function<void(int round, std::size_t open)>;

/// Fills in the timings. In a round both sides run each benchmark, one right after the other; of
/// every two rounds each side leads one, and `seed` draws which. A benchmark is judged after 10,
/// 20, 40, ... rounds and after the last, and stops when it is decided. The risk of 5% is split
/// among all these judgements of all benchmarks.
void run_rounds(std::vector<Pairing>& pairings, std::uint64_t seed,
                const OnCheckpoint& on_checkpoint);

}  // namespace assay::ci
