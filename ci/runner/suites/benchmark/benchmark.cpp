// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "ci/runner/suites/benchmark/program.h"

namespace assay::ci {
namespace {

Observation observation_of(const Measurement& measurement) {
  return {.test = measurement.name,
          .outcome = measurement.outcome,
          .message = measurement.message,
          .nanoseconds = measurement.nanoseconds};
}

/// A program that gives Google Benchmark's JSON. Its benchmarks are known only once it has run.
class BenchmarkKind final : public SuiteKind {
 public:
  std::string_view id() const override { return "benchmark"; }

  Observation attempt(const Launch& launch, std::span<const std::string> tests,
                      const OnObservation& on_test) const override {
    auto [process, measurements] = measure(launch);
    if (measurements.empty()) {
      process.test = tests[0];
      on_test(std::move(process));
      return {};
    }
    if (tests[0].empty()) {
      for (const auto& measurement : measurements) on_test(observation_of(measurement));
      return process;
    }
    const auto retried = std::ranges::find(measurements, tests[0], &Measurement::name);
    if (retried != measurements.end()) on_test(observation_of(*retried));
    return {};
  }
};

}  // namespace

const SuiteKind& benchmark_kind() {
  static const BenchmarkKind kind;
  return kind;
}

}  // namespace assay::ci
