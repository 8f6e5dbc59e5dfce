// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "matrix/draft/tree.h"

namespace assay::matrix::draft {

/// An option of the project's own that has two values.
struct Switch {
  std::string name;
  std::string help;
  std::string off = "off";
  std::string on = "on";
  std::optional<bool> is_on;  ///< By default. Nothing if that is computed.
};

/// What one tool's files say. Of the project's text only plain words and `Switch::help` get here.
struct Part {
  std::string tool;
  std::string file;  ///< That gave it away.
  std::string name;  ///< The project's. May be empty.
  Strings build;     ///< Lines of YAML. None if the tool builds nothing.
  std::vector<std::pair<std::string, std::string>> define;
  Strings suite;  ///< Lines of YAML. None if no tests were found.
  std::vector<Switch> switches;
  /// If not empty, a switch is no `define`: this and NAME=VALUE extend a list that ends `build`.
  std::string switch_prefix;
  bool suite_takes_switches = false;  ///< As further items of a list that ends `suite`.
  Strings notes;
};

/// Whether a command succeeds on this machine.
using Probe = std::function<bool(const Strings& argv)>;

std::optional<Part> find_cmake(const Tree& tree);
std::optional<Part> find_meson(const Tree& tree);
std::optional<Part> find_autotools(const Tree& tree);
std::optional<Part> find_make(const Tree& tree);
/// `beside_build` asks for more than files named like tests, which that build may run itself.
std::optional<Part> find_pytest(const Tree& tree, bool beside_build, const Probe& works);

/// The lines that start a build whose files are in `folder`.
Strings build_in(const std::string& system, const std::string& folder);

/// The lines of a suite that makes `target` in the build tree.
Strings make_suite(const std::string& target, bool as_list);

/// Whether YAML, a shell and assay all take the text for one word with no other meaning.
bool is_plain(std::string_view text);

}  // namespace assay::matrix::draft
