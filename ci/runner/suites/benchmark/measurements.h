// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ci/record/result.h"

namespace assay::ci {

/// What one process said of one benchmark.
struct Measurement {
  std::string name;      ///< Unique: a second benchmark of the same name ends in " #2".
  std::string own_name;  ///< As its program's filter knows it.
  Outcome outcome = Outcome::passed;  ///< Or `failed`, or `skipped`.
  std::string message;
  double nanoseconds = 0;  ///< Of one iteration: the median of its repetitions. 0 unless it passed.
};

/// The benchmarks of every document of Google Benchmark's JSON in `bytes`, which may hold other
/// text too. Throws UserError, with `file` and the line, if there is no document or a broken one.
std::vector<Measurement> read_measurements(std::string_view bytes, const std::string& file,
                                           bool cpu_time);

}  // namespace assay::ci
