// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/batching.h"

#include <algorithm>

namespace assay::ci {
namespace {

/// GoogleTest copies its filter for every test, so a batch takes time quadratic in its size. Each
/// start, though, takes time for every test of the program. These balance the two at 100,000 tests.
constexpr std::size_t most_tests = 7000;
constexpr std::size_t most_bytes = 140'000;
constexpr Duration shortest_piece = std::chrono::seconds(1);

/// Below the least size, starting a process costs more than sharing out the work gains.
std::size_t size_wanted(std::size_t tests, Cut cut) {
  if (cut == Cut::fine) return tests / 32;
  return cut == Cut::few ? std::max<std::size_t>(100, tests / 4)
                         : std::max<std::size_t>(32, tests / 8);
}

std::string_view suite_of(std::string_view test) {
  return test.substr(0, test.find(contains(test, "::") ? "::" : "."));
}

}  // namespace

std::vector<Strings> cut_into_batches(const Strings& tests, Cut cut) {
  const std::size_t target = size_wanted(tests.size(), cut);
  std::vector<Strings> batches;
  std::size_t bytes = 0;
  for (const auto& test : tests) {
    const std::size_t size = batches.empty() ? 0 : batches.back().size();
    const bool is_boundary = size > 0 && suite_of(batches.back().back()) != suite_of(test);
    if (size == 0 || size >= (is_boundary ? target : 2 * target) || size >= most_tests ||
        bytes + test.size() > most_bytes) {
      batches.emplace_back();
      bytes = 0;
    }
    batches.back().push_back(test);
    bytes += test.size() + 1;
  }
  return batches;
}

std::vector<Strings> split_slow_batches(std::vector<Strings> batches, int workers,
                                        const TimeOf& time_of) {
  Duration total{};
  for (const auto& batch : batches) {
    for (const auto& test : batch) total += time_of(test);
  }
  if (workers == 1 || total <= shortest_piece) return batches;
  const Duration longest = std::max(shortest_piece, total / (4 * workers));
  std::vector<Strings> pieces;
  for (auto& batch : batches) {
    pieces.emplace_back();
    Duration taken{};
    for (auto& test : batch) {
      const Duration time = time_of(test);
      if (taken > Duration::zero() && time > Duration::zero() && taken + time > longest) {
        pieces.emplace_back();
        taken = {};
      }
      taken += time;
      pieces.back().push_back(std::move(test));
    }
  }
  return pieces;
}

bool fits_one_batch(const Strings& tests) {
  return tests.size() <= most_tests && join(tests, ":").size() <= most_bytes;
}

}  // namespace assay::ci
