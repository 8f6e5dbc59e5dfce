// SPDX-License-Identifier: Apache-2.0
#include "matrix/draft/switches.h"

#include <algorithm>
#include <cstdint>

namespace assay::matrix::draft {
namespace {

constexpr std::size_t most_offers = 8;

/// "json_build_tests" for JSON_BuildTests.
std::string snake_case(const std::string& name) {
  static const Regex hump("([a-z])([A-Z][a-z])");
  static const Regex separators(R"([\W_]+)");
  return to_lower(separators.replace(hump.replace(name, R"(\1_\2)"), "_"));
}

/// The fewer words a test option has, the more tests it is about.
std::size_t qualifiers_in(const std::string& name) {
  static const Strings fillers = {"build", "enable", "with", "unit", "disable", "no", "skip"};
  const std::string words = snake_case(name);
  return std::ranges::count_if(split(words, '_'),
                               [](std::string_view word) { return !contains(fillers, word); });
}

bool is_about_something_else(const std::string& name) {
  static const Regex chores(
      "(?:^|_)(?:(?:un)?install|export|docs?|documentation|doxygen|man|html|examples?|samples?|"
      "bench(?:marks?)?$|fuzz[a-z]*|test[a-z]*|werror|verbose|v$|coverage|tidy|lint|package)"
      "(?:_|$)");
  return chores.found_in(snake_case(name));
}

std::string short_name(const std::string& option, const std::string& project) {
  std::string name = snake_case(option);
  const std::string own = snake_case(project) + "_";
  for (const auto& prefix : Strings{own, "use_", "enable_", "with_", "build_", own}) {
    if (name.starts_with(prefix) && name.size() > prefix.size()) name.erase(0, prefix.size());
  }
  return name;
}

}  // namespace

bool is_test_switch(const std::string& name) {
  static const Regex tests("(?:^|_)(?:unit)?test(?:s|ing|suite|_suite)?(?:_enabled?)?$");
  static const Regex special(
      "(?:^|_)(?:install|installed|fuzz[a-z]*|slow|long|perf|performance|stress|integration|"
      "network|online|cuda|gpu|mpi|valgrind|download|system|external|extra|extended)_");
  return tests.found_in(snake_case(name)) && !special.found_in(snake_case(name));
}

void turn_tests_on(Part& part, bool even_if_on) {
  static const Regex negative("(?:^|_)(?:disable|no|skip|without)_");
  // BUILD_TESTING is CTest's, and projects ask for it together with an option of their own.
  const auto is_own = [](const Switch& option) {
    return is_test_switch(option.name) && option.name != "BUILD_TESTING";
  };
  std::size_t fewest = SIZE_MAX;
  for (const Switch& option : part.switches) {
    if (is_own(option)) fewest = std::min(fewest, qualifiers_in(option.name));
  }
  for (const Switch& option : part.switches) {
    if (!is_test_switch(option.name) || (is_own(option) && qualifiers_in(option.name) > fewest)) {
      continue;
    }
    const bool wanted = !negative.found_in(snake_case(option.name));
    if (option.is_on == wanted && !even_if_on) continue;
    part.define.emplace_back(option.name, wanted ? option.on : option.off);
  }
}

std::vector<Offer> offered_axes(const Part& part) {
  std::vector<Offer> offers;
  Strings taken = {"exclude", "include", "cover"};
  for (const Switch& option : part.switches) {
    if (offers.size() == most_offers) break;
    if (is_about_something_else(option.name) || is_test_switch(option.name)) continue;
    std::string axis = short_name(option.name, part.name);
    while (contains(taken, axis)) axis += "_";
    taken.push_back(axis);
    offers.push_back({axis, option});
  }
  return offers;
}

}  // namespace assay::matrix::draft
