// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "ci/runner/suites/pytest/plugin_files.h"
#include "ci/runner/suites/pytest/session.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

struct Finding {
  Observation outside;
  Strings listed;
  Strings missing;
};

/// Makes pytest load the plugin, through the environment alone, so that any command that ends up
/// starting pytest will do. Gives the variables as they were.
nlohmann::json add_plugin(Environment& env, const fs::path& folder) {
  for (const auto& [name, text] : pytest_plugin_files()) {
    if (!fs::exists(folder / name)) write_file(folder / name, text);
  }
  nlohmann::json before;
  const auto extend = [&](const std::string& name, const std::string& more, const char* separator) {
    before[name] = env.contains(name) ? nlohmann::json(env[name]) : nlohmann::json();
    env[name] += (env[name].empty() ? "" : separator) + more;
  };
  extend("PYTHONPATH", folder, ":");
  extend("PYTEST_ADDOPTS", "-p assay_pytest", " ");
  // Else what Python or an extension has buffered is lost in a crash, or lands in a later test.
  extend("PYTHONUNBUFFERED", "1", "");
  return before;
}

/// Gives the seed for pytest's plugins.
std::uint32_t set_up_python(Launch& launch) {
  Environment& env = launch.command.env;
  const std::uint32_t seed = number_from({launch.seed, "pytest"});
  if (value_of(env, "PYTHONHASHSEED").empty()) env["PYTHONHASHSEED"] = std::to_string(seed);
  env["PYTHONDONTWRITEBYTECODE"] = "1";
  return seed;
}

/// Takes the files and folders out of pytest's arguments, and gives them.
std::vector<fs::path> take_paths(Command& command, Strings::iterator pytest) {
  static const Regex takes_value(
      R"(\A(-[ckmopW]|--(rootdir|confcutdir|basetemp|ignore|deselect|config-file))\z)");
  std::vector<fs::path> paths;
  for (auto word = pytest + 1; word != command.argv.end();) {
    const fs::path path = (command.cwd / word->substr(0, word->find("::"))).lexically_normal();
    std::error_code error;
    if (word->empty() || takes_value.found_in(*(word - 1)) || !fs::exists(path, error)) {
      ++word;
    } else {
      paths.push_back(path);
      word = command.argv.erase(word);
    }
  }
  return paths;
}

/// A node id starts at pytest's root folder, which lies at or above one of these.
std::string argument_for(const std::string& test, const std::vector<fs::path>& starts,
                         const fs::path& cwd) {
  for (fs::path dir : starts) {
    for (std::error_code error; dir.has_relative_path(); dir = dir.parent_path()) {
      if (!fs::exists(dir / test.substr(0, test.find("::")), error)) continue;
      return dir == cwd ? test : dir.lexically_relative(cwd).string().append("/").append(test);
    }
  }
  return test;
}

/// One pytest process. `request` says which tests; assay_pytest/channel.py has its keys.
Finding run_pytest(Launch launch, nlohmann::json request, const OnObservation& on_test) {
  const fs::path& scratch = launch.slot.scratch;
  Environment& env = launch.command.env;
  const std::uint32_t seed = set_up_python(launch);
  env["ASSAY_PYTEST_REQUEST"] = scratch / "pytest-request.json";

  PytestSession session(launch, {{"PYTHONHASHSEED", env["PYTHONHASHSEED"]}}, on_test);
  request.update({{"seed", seed},
                  {"timeout", seconds_in(launch.timeout)},
                  {"patience", seconds_in(launch.list_timeout)},
                  {"events", session.events_file()},
                  {"marker", session.marker()},
                  {"stacks", session.stacks_file()},
                  {"scratch", scratch},
                  // The run's slots share it, so that the listing compiles for all of them.
                  {"bytecode", scratch.parent_path() / "bytecode"},
                  {"restore", add_plugin(env, scratch / "python")}});
  write_file(env["ASSAY_PYTEST_REQUEST"],
             request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  const auto started = Clock::now();
  Observation outside = session.finish(launch.run({}, session));
  outside.duration = since(started);
  return {.outside = std::move(outside), .listed = session.listed(), .missing = session.missing()};
}

class PytestKind final : public SuiteKind {
 public:
  std::string_view id() const override { return "pytest"; }

  Listing list(const Launch& launch) const override {
    Finding found = run_pytest(launch, {{"tests", nullptr}, {"narrow", false}}, [](const auto&) {});
    return {.tests = std::move(found.listed),
            .is_slow_to_start = true,
            .process = std::move(found.outside)};
  }

  Observation attempt(const Launch& launch, std::span<const std::string> tests,
                      const OnObservation& on_test) const override {
    std::set<std::string> untold(tests.begin(), tests.end());
    const auto tell = [&](Observation seen) {
      if (untold.erase(seen.test) > 0) on_test(std::move(seen));
    };
    Finding found = run_pytest(launch, {{"tests", tests}, {"narrow", true}}, tell);
    // A plugin may name tests freely, and a module may need another one to be imported first.
    if (!found.missing.empty() && found.outside.outcome == Outcome::passed) {
      const std::string output = found.outside.output;
      found = run_pytest(launch, {{"tests", found.missing}, {"narrow", false}}, tell);
      found.outside.output.insert(0, output);
      for (const auto& test : found.missing) {
        tell({.test = test,
              .outcome = Outcome::not_run,
              .message = "pytest listed it, but did not collect it again; does its id vary?"});
      }
    }
    if (tests.size() > 1 || untold.empty()) return std::move(found.outside);
    if (found.outside.outcome == Outcome::passed) {
      found.outside = {.outcome = Outcome::not_run,
                       .message = "pytest collected it, but did not run it"};
    }
    found.outside.test = tests.front();
    tell(std::move(found.outside));
    return {};
  }

  Command by_hand(const Launch& given, std::span<const std::string> tests) const override {
    Launch launch = given;
    set_up_python(launch);
    Command& command = launch.command;
    const auto pytest = std::ranges::find_if(command.argv, [](const fs::path& word) {
      return word.filename().string().starts_with("pytest");
    });
    Strings words;
    if (pytest == command.argv.end()) {
      // A script starts pytest, and may pass it no arguments.
      static const Regex function(R"((\w+)(?:\[.*)?\z)");
      for (const auto& test : tests) {
        if (const auto name = function.first(test)) words.emplace_back((*name)[1]);
      }
      command.env["PYTEST_ADDOPTS"] += " -k " + shell_quote(join(words, " or "));
      return launch.whole({});
    }
    std::vector<fs::path> starts = take_paths(command, pytest);
    starts.push_back(command.cwd);
    for (const auto& test : tests) words.push_back(argument_for(test, starts, command.cwd));
    return launch.whole(words);
  }
};

}  // namespace

const SuiteKind& pytest_kind() {
  static const PytestKind kind;
  return kind;
}

}  // namespace assay::ci
