// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "matrix/draft/cmake_script.h"
#include "matrix/draft/switches.h"

namespace assay::matrix::draft {
namespace {

std::optional<bool> truth_of(const std::string& text) {
  if (contains(text, "$")) return std::nullopt;
  return contains(Strings{"on", "yes", "true", "y", "1"}, to_lower(text));
}

std::string project_name(const std::vector<CMakeCall>& calls) {
  const auto call = std::ranges::find(calls, "project", &CMakeCall::command);
  return call == calls.end() ? "" : call->argument(0);
}

/// What some of a project's files declare.
struct Survey {
  std::vector<Switch> switches;
  std::set<std::string> known;  ///< The names of `switches`.
  std::set<std::string> assigned;
  Strings asked;  ///< Names like a test option's in conditions.
  bool adds_tests = false;
  bool includes_ctest = false;
  bool enables_testing = false;
  bool enables_at_top = false;

  void declare(const std::string& name, const std::string& help, const std::string& value) {
    if (!is_plain(name) || !known.insert(name).second) return;
    switches.push_back({.name = name, .help = help, .is_on = truth_of(value)});
  }

  void add(const CMakeCall& call, const std::string& project, bool may_be_top) {
    static const Regex test_command(R"(add_\w*tests?$|_discover_tests$|^\w+_test$)");
    const std::string name = replace_all(call.argument(0), "${PROJECT_NAME}", project);
    if (call.command == "option" || call.command == "cmake_dependent_option") {
      declare(name, call.argument(1), call.argument(2));
    } else if (call.command == "set" && call.argument(2) == "CACHE" && call.argument(3) == "BOOL") {
      if (call.argument(5) != "FORCE") declare(name, call.argument(4), call.argument(1));
    } else if (call.command == "if") {
      std::ranges::copy_if(call.arguments, std::back_inserter(asked), is_test_switch);
    } else if (call.command == "enable_testing" || (call.command == "include" && name == "CTest")) {
      includes_ctest = includes_ctest || name == "CTest";
      enables_testing = true;
      enables_at_top = enables_at_top || may_be_top;
    } else if (test_command.found_in(call.command)) {
      adds_tests = true;
    } else if (call.command == "set") {
      assigned.insert(name);
    }
  }

  /// Options work without being declared, and are then off.
  void declare_the_rest() {
    if (includes_ctest) declare("BUILD_TESTING", "", "on");
    for (const std::string& name : asked) {
      if (contains(to_lower(name), "build_") && !assigned.contains(name)) declare(name, "", "off");
    }
  }
};

/// A folder with a `project()` of its own is most likely someone else's, unless it is for tests.
Survey survey(const Tree& tree, const std::string& top, bool with_subprojects) {
  static const Regex scripts(R"(\ACMakeLists\.txt\z|\.cmake\z)");
  static const Regex test_folder(R"((?i)(?:\A|/)(?:unit_?)?test(?:s|ing)?/\z)");
  // A CMakeLists.txt in a folder for build files describes the sources around it.
  const Strings files = tree.files(contains(top, "cmake") ? "" : top, scripts);
  const std::string top_name = project_name(cmake_calls(tree.read(top + "CMakeLists.txt")));
  Survey found;
  Strings foreign;
  for (const std::string& file : files) {
    const std::string folder = file.substr(0, file.rfind('/') + 1);
    if (std::ranges::any_of(foreign, [&](const auto& other) { return file.starts_with(other); })) {
      continue;
    }
    const auto calls = cmake_calls(tree.read(file));
    const std::string own_name = project_name(calls);
    if (!own_name.empty() && !with_subprojects && !top.starts_with(folder) &&
        !test_folder.found_in(folder)) {
      foreign.push_back(folder);
      continue;
    }
    for (const CMakeCall& call : calls) {
      found.add(call, own_name.empty() ? top_name : own_name,
                folder == top || file.ends_with(".cmake"));
    }
  }
  found.declare_the_rest();
  return found;
}

Strings presets_in(const std::string& text) {
  const auto document = nlohmann::json::parse(text, nullptr, false, true);
  const auto presets = document.find("configurePresets");
  Strings names;
  if (presets == document.end()) return names;
  for (const auto& preset : *presets) {
    const auto name = preset.find("name");
    const auto hidden = preset.find("hidden");
    if (name == preset.end() || !name->is_string() || (hidden != preset.end() && *hidden == true)) {
      continue;
    }
    if (is_plain(name->get<std::string>())) names.push_back(name->get<std::string>());
  }
  return names;
}

}  // namespace

std::optional<Part> find_cmake(const Tree& tree) {
  static const Regex start(R"((?i)^\s*(?:project|cmake_minimum_required)\s*\()");
  auto folder = tree.folder_with("CMakeLists.txt", start);
  if (tree.has("CMakeLists.txt")) folder = "";
  if (!folder) return std::nullopt;
  Part part{
      .tool = "cmake", .file = *folder + "CMakeLists.txt", .build = build_in("cmake", *folder)};
  part.name = project_name(cmake_calls(tree.read(part.file)));

  const Strings presets = presets_in(tree.read(*folder + "CMakePresets.json"));
  const bool uses_preset = contains(presets, "default");
  if (uses_preset) {
    part.build.emplace_back("args: [--preset, default]");
  } else if (!presets.empty()) {
    part.build.push_back("# args: [--preset, " + presets[0] + "]");
    part.notes.push_back("no preset is named 'default', so none is used; there are: " +
                         list_some(presets, 6));
  }

  Survey found = survey(tree, *folder, false);
  if (!found.adds_tests && found.enables_testing) found = survey(tree, *folder, true);
  part.switches = found.switches;
  if (!found.adds_tests) return part;
  part.suite = {"kind: ctest"};
  turn_tests_on(part, uses_preset);
  // What enable_testing() sets. Without it in the top folder, ctest finds no test from there.
  if (!found.enables_at_top) part.define.emplace_back("CMAKE_TESTING_ENABLED", "on");
  return part;
}

}  // namespace assay::matrix::draft
