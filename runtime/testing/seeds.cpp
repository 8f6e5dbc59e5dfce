// SPDX-License-Identifier: Apache-2.0
#include "testing/seeds.h"

#include <unistd.h>

#include <cstdio>

#include "core/environment.h"
#include "core/text.h"
#include "oprt/error.h"
#include "oprt/random.h"

namespace oprt::test {
namespace {

std::uint32_t fresh_seed() {
  std::uint32_t seed = 0;
  if (getentropy(&seed, sizeof seed) != 0) throw Error("cannot draw a seed: set OPRT_MODULE_SEED");
  return seed;
}

}  // namespace

std::uint64_t Seeds::for_test(std::string_view name, int round) const {
  if (forced) return *forced;
  std::uint64_t hash = Random(module).bits();
  for (const unsigned char letter : name) hash = Random(hash ^ letter).bits();
  return Random(hash + round).bits() >> 33U;  // Short enough to read out and type.
}

std::uint64_t Seeds::announce(std::string_view name, int round) const {
  const std::uint64_t seed = for_test(name, round);
  std::string line = concat("[   SEED   ] OPRT_MODULE_SEED=", module, " OPRT_TEST_SEED=", seed);
  if (rounds > 1) line += concat(" (round ", round + 1, " of ", rounds, ")");
  std::puts(line.c_str());
  std::fflush(stdout);
  return seed;
}

Seeds read_seeds(const Environment& environment) {
  const auto module = environment.number({"OPRT_MODULE_SEED", "MXNET_MODULE_SEED"}, 0, UINT64_MAX);
  const auto rounds = environment.number({"OPRT_TEST_COUNT", "MXNET_TEST_COUNT"}, 1, 1'000'000);
  return {.module = module ? *module : fresh_seed(),
          .forced = environment.number({"OPRT_TEST_SEED", "MXNET_TEST_SEED"}, 0, UINT64_MAX),
          .rounds = static_cast<int>(rounds.value_or(1))};
}

Seeds read_seeds() {
  return read_seeds(Environment());
}

}  // namespace oprt::test
