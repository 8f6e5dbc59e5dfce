// SPDX-License-Identifier: Apache-2.0
#include <charconv>

#include "matrix/limits.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

/// A bare number is refused, since 0.5 could mean a half or half a percent.
double read_threshold(const yaml::Node& node) {
  const std::string_view text = node.scalar;
  double percent = 0;
  const char* end =
      std::from_chars(text.begin(), text.end(), percent, std::chars_format::fixed).ptr;
  const bool is_in_range = percent > 0 && percent <= 1000;
  if (!is_in_range || trim({end, text.end()}) != "%")
    node.fail_type("a percentage above 0% and up to 1000%", "write it as 10% or 2.5%");
  return percent / 100;
}

}  // namespace

Benchmarking read_benchmarking(const yaml::Node& suite) {
  Benchmarking settings;
  if (const auto* value = suite.find("threshold")) settings.threshold = read_threshold(*value);
  if (const auto* value = suite.find("clock"))
    settings.cpu_time = value->word({"real", "cpu"}) == "cpu";
  if (const auto* value = suite.find("rounds")) {
    settings.rounds = value->integer(limits::fewest_rounds, limits::most_rounds);
    if (settings.rounds % 2 != 0)
      value->fail("'rounds' must be even", "each side goes first in half of them");
  }
  return settings;
}

}  // namespace assay::matrix
