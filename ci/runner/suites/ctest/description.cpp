// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/ctest/description.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

namespace assay::ci {
namespace {

using Json = nlohmann::json;

Duration duration_of(const Json& seconds) {
  constexpr double year = 365.0 * 24 * 3600;
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double>(std::clamp(seconds.get<double>(), 0.0, year)));
}

void read_property(const std::string& name, const Json& value, CtestTest& test) {
  CtestRecipe& recipe = test.recipe;
  const std::initializer_list<std::pair<std::string_view, Strings*>> lists = {
      {"DEPENDS", &test.entry.after},
      {"ENVIRONMENT", &recipe.environment},
      {"ENVIRONMENT_MODIFICATION", &recipe.modifications},
      {"FAIL_REGULAR_EXPRESSION", &recipe.fail_patterns},
      {"FIXTURES_CLEANUP", &test.fixtures_cleaned},
      {"FIXTURES_REQUIRED", &test.fixtures_required},
      {"FIXTURES_SETUP", &test.fixtures_set_up},
      {"LABELS", &test.entry.labels},
      {"PASS_REGULAR_EXPRESSION", &recipe.pass_patterns},
      {"REQUIRED_FILES", &recipe.required_files},
      {"RESOURCE_LOCK", &test.entry.locks},
      {"SKIP_REGULAR_EXPRESSION", &recipe.skip_patterns}};
  for (const auto& [key, list] : lists) {
    if (name == key) value.get_to(*list);
  }
  if (name == "COST") test.entry.cost = duration_of(value);
  if (name == "DISABLED") value.get_to(test.entry.disabled);
  if (name == "PROCESSORS") value.get_to(test.entry.cpus);
  if (name == "RUN_SERIAL") value.get_to(test.entry.serial);
  if (name == "SKIP_RETURN_CODE") value.get_to(recipe.skip_code);
  if (name == "TIMEOUT") recipe.timeout = duration_of(value);
  if (name == "WILL_FAIL") value.get_to(recipe.will_fail);
  if (name == "WORKING_DIRECTORY") value.get_to(recipe.folder);
  if (name == "TIMEOUT_AFTER_MATCH") {
    recipe.timeout_after_match = duration_of(value.at("timeout"));
    value.at("regex").get_to(recipe.timeout_patterns);
  }
}

CtestTest read_test(const Json& json) {
  CtestTest test{.name = json.at("name").get<std::string>()};
  if (json.contains("command")) json.at("command").get_to(test.recipe.argv);
  if (!json.contains("properties")) return test;
  for (const auto& property : json.at("properties")) {
    read_property(property.at("name").get<std::string>(), property.at("value"), test);
  }
  return test;
}

/// Takes each test out of the document as soon as it is read, since all of it would be large.
void read_tests(const fs::path& file, const std::function<void(CtestTest)>& on_test) {
  std::ifstream stream(file);
  // A project's own scripts may have printed something first.
  for (std::string line; stream.peek() != '{' && std::getline(stream, line);) {
  }
  bool in_tests = false;
  const Json rest = Json::parse(stream, [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) in_tests = parsed == "tests";
    if (!in_tests || depth != 2 || event != Json::parse_event_t::object_end) return true;
    on_test(read_test(parsed));
    return false;
  });
  std::ignore = rest.at("tests");
}

bool has_flag(const Strings& argv, std::string_view flag) {
  return std::ranges::any_of(argv, [&](const auto& word) { return word.starts_with(flag); });
}

/// The configuration that a generator with several has built. Empty for any other generator.
std::string configuration_of(const fs::path& tree) {
  const std::string cache = try_read_file(tree / "CMakeCache.txt").value_or("");
  const auto value = [&](const std::string& name) {
    const auto match = Regex("^" + name + R"(:\w+=([^;\n]*))").first(cache);
    return match ? std::string((*match)[1]) : "";
  };
  if (!contains(value("CMAKE_GENERATOR"), "Multi-Config")) return {};
  for (const char* name : {"CMAKE_DEFAULT_BUILD_TYPE", "CMAKE_BUILD_TYPE"}) {
    if (!value(name).empty()) return value(name);
  }
  return value("CMAKE_CONFIGURATION_TYPES");
}

}  // namespace

Observation describe_ctests(const Launch& launch, Strings arguments,
                            const std::function<void(CtestTest)>& on_test) {
  const Strings& given = launch.command.argv;
  arguments.emplace_back("--show-only=json-v1");
  if (!launch.build_dir.empty() && !has_flag(given, "--test-dir")) {
    arguments.insert(arguments.end(), {"--test-dir", launch.build_dir});
  }
  if (const auto configuration = configuration_of(launch.build_dir);
      !configuration.empty() && !has_flag(given, "-C") && !has_flag(given, "--build-config")) {
    arguments.insert(arguments.end(), {"-C", configuration});
  }
  Launch lister = launch.for_listing();
  lister.wrap.clear();
  lister.seed_args.clear();
  lister.trace = false;
  const fs::path file = launch.slot.scratch / "ctest.json";
  Observation process = lister.observe_into(file, arguments);
  if (process.outcome != Outcome::passed) return process;
  try {
    read_tests(file, on_test);
  } catch (const Json::exception& error) {
    process.outcome = Outcome::failed;
    process.message = std::string("what ctest printed is no list of tests: ") + error.what();
  }
  return process;
}

}  // namespace assay::ci
