// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "support/process.h"

namespace assay::test {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::StartsWith;

/// What one call of assay with `--json` gave.
struct Answer {
  int status = 0;
  Json json;
  std::string log;  ///< Its stderr.

  std::string text(const std::string& pointer) const;
  /// By test name, for a run with one cell. A whole suite that did not run has an empty name.
  std::map<std::string, std::string> outcomes() const;
  /// The first entry of "failures", or of "results", for that test. Throws if there is none.
  Json failure(const std::string& test) const;
  Json result(const std::string& test) const;
};

/// A project in a temporary folder whose path has a space in it, and the real assay to run on it.
class Sandbox : public testing::Test {
 protected:
  Sandbox();

  fs::path root() const { return outside() / "my project"; }
  /// For files that are no part of the project.
  const fs::path& outside() const { return temp_.path(); }

  void write(const std::string& path, std::string_view content) const;
  void write_script(const std::string& path, const std::string& body) const;
  /// Writes assay.yaml, with the version line added.
  void project(const std::string& yaml) const;
  /// A `build:` section, and its CMakeLists.txt, that succeeds at once.
  std::string empty_build() const;
  void copy_example(const std::string& name) const;

  /// Runs a shell command in the project, expects it to succeed, and gives its output.
  std::string shell(const std::string& command) const;
  /// Commits everything, in a new repository if need be.
  void commit() const;

  Command command(const Strings& arguments) const;
  Captured assay(const Strings& arguments) const { return capture(command(arguments)); }
  Answer ask(Strings arguments) const;
  /// A report of the last run.
  std::string report(const std::string& file) const;

  /// What the real ctest says of each test in the project's only build tree, in assay's words.
  std::map<std::string, std::string> ctests_outcomes() const;

  Environment env;

 private:
  TempDir temp_;
};

fs::path source_root();

/// Polls for up to a minute.
bool eventually(const std::function<bool()>& condition);

/// Whether the process whose id stands in the file exists.
bool is_alive(const fs::path& pid_file);

/// A text with its line breaks and indentation turned into single spaces.
std::string unwrapped(const std::string& text);

}  // namespace assay::test
