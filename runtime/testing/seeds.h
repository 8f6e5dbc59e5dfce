// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace oprt {
class Environment;
}

namespace oprt::test {

/// The seeds of one process, which runs each of its tests for `rounds` rounds.
struct Seeds {
  std::uint64_t module = 0;               ///< OPRT_MODULE_SEED, else drawn at random.
  std::optional<std::uint64_t> forced{};  ///< OPRT_TEST_SEED: for every test and round.
  int rounds = 1;                         ///< OPRT_TEST_COUNT

  /// Depends on nothing but the module seed and the arguments, so not on which other tests run.
  std::uint64_t for_test(std::string_view name, int round) const;

  /// for_test(), after printing both seeds and flushing them, so that a crash cannot lose them.
  std::uint64_t announce(std::string_view name, int round) const;
};

/// The variables also go by MXNET_ in place of OPRT_. Throws Error for a bad value.
Seeds read_seeds(const Environment& environment);
Seeds read_seeds();

}  // namespace oprt::test
