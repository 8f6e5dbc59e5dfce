// SPDX-License-Identifier: Apache-2.0
#include "ci/record/slowdowns.h"

#include <algorithm>

namespace assay::ci {

std::vector<const Timing*> slowdowns_in(const Run& run) {
  std::vector<const Timing*> slowdowns;
  for (const auto& timing : run.end.timings) {
    if (timing.pace == Pace::slower && !timing.quarantined) slowdowns.push_back(&timing);
  }
  return slowdowns;
}

std::string reason_slower(const Run& run) {
  const std::size_t count = slowdowns_in(run).size();
  return count == 0 ? "" : count_of(count, "benchmark") + " slower than " + run.start.against;
}

std::string reason_not_compared(const Run& run) {
  const RunStart& start = run.start;
  const auto& timings = run.end.timings;
  if (start.against.empty()) return {};
  // The benchmarks may all belong to other shards.
  if (start.shard.empty() && std::ranges::none_of(timings, is_decided, &Timing::pace))
    return "no benchmark was decided against " + start.against;
  const auto open = std::ranges::count_if(timings, [](const Timing& timing) {
    return !timing.quarantined &&
           (timing.pace == Pace::undecided || timing.pace == Pace::not_compared);
  });
  if (open == 0 || !start.strict) return {};
  return count_of(static_cast<std::size_t>(open), "benchmark") + " not decided against " +
         start.against + ", under --strict";
}

std::string tally_of_timings(const Run& run) {
  Strings parts;
  for (std::size_t i = 0; i < pace_names.size(); ++i) {
    const auto pace = static_cast<Pace>(i);
    const auto count = std::ranges::count(run.end.timings, pace, &Timing::pace);
    if (count == 0) continue;
    parts.push_back(
        join({std::to_string(count),
              pace == Pace::within ? "within the threshold" : replace_all(name_of(pace), "_", " ")},
             " "));
  }
  return parts.empty() ? "" : "against " + run.start.against + ": " + join(parts, ", ");
}

}  // namespace assay::ci
