// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "matrix/draft/part.h"

namespace assay::matrix::draft {
namespace {

/// The file that configures pytest in `folder`, or nothing.
std::string configuration_in(const Tree& tree, const std::string& folder) {
  static const Regex section(R"(^\s*\[(?:tool[.:])?pytest[\].])");
  if (tree.has(folder + "pytest.ini")) return folder + "pytest.ini";
  for (const std::string name : {"pyproject.toml", "pytest.toml", "tox.ini", "setup.cfg"}) {
    if (section.found_in(tree.read(folder + name))) return folder + name;
  }
  return {};
}

bool is_python_project(const Tree& tree, const std::string& folder) {
  return !configuration_in(tree, folder).empty() || tree.has(folder + "setup.py") ||
         tree.has(folder + "pyproject.toml");
}

/// A virtual environment is only looked at: nothing of the project's is run.
std::string find_command(const Tree& tree, const Probe& works) {
  for (const std::string environment : {".venv", "venv"}) {
    const std::string program = environment + "/bin/pytest";
    if (is_executable(tree.root() / program)) return "${{ source.dir }}/" + program;
  }
  for (const Strings& words : {Strings{"pytest"}, {"python3", "-m", "pytest"}, {"pytest-3"}}) {
    Strings argv = words;
    argv.emplace_back("--version");
    if (works(argv)) return join(words, " ");
  }
  return {};
}

}  // namespace

std::optional<Part> find_pytest(const Tree& tree, bool beside_build, const Probe& works) {
  static const Regex test_names(R"(\A(?:test_.*|.*_test)\.py\z)");
  static const Regex modules(R"(\.py\z)");
  static const Regex for_pytest(R"(^(?:import pytest|from pytest |(?:async )?def test_))");
  const bool is_below = !is_python_project(tree, "") && is_python_project(tree, "python/");
  const std::string folder = is_below ? "python/" : "";
  const Strings tests = tree.files(folder, test_names);
  Part part{.tool = "pytest", .file = configuration_in(tree, folder)};
  if (part.file.empty()) {
    const auto found = std::ranges::find_if(tests, [&](const std::string& file) {
      return !beside_build || for_pytest.found_in(tree.read(file));
    });
    if (found == tests.end()) return std::nullopt;
    part.file = *found;
  }

  std::string command = find_command(tree, works);
  if (command.empty()) {
    command = "pytest";
    part.notes.emplace_back("pytest is not installed; the suite needs it");
  }
  for (const std::string& other : tree.vendored()) {
    const std::string name = other.substr(0, other.size() - 1);
    if (folder.empty() && is_plain(name)) command += " --ignore=" + name;
  }
  part.suite = {"kind: pytest"};
  if (command != "pytest") part.suite.push_back("run: " + command);
  if (beside_build)
    part.suite.emplace_back("build: none  # Remove this if the tests use the build.");
  if (is_below) part.suite.emplace_back("cwd: python");
  std::string path = is_below ? "/python" : "";
  if (!tree.files(folder + "src/", modules).empty() && !tree.has(folder + "src/__init__.py")) {
    path += "/src";
  }
  part.suite.insert(part.suite.end(),
                    {"env:", "  PYTHONPATH: ${{ source.dir }}" + path +
                                 "  # Tests this source, not an installed copy."});
  return part;
}

}  // namespace assay::matrix::draft
