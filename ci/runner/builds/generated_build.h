// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <set>

#include "ci/runner/builds/build_system.h"
#include "ci/runner/builds/tree_stamp.h"

namespace assay::ci {

/// One build by a tool that first writes rules and then has them run, as CMake and Meson do. If
/// they are Ninja's, which can say what it reads, the tree is kept across edits that Ninja sees.
class GeneratedBuild {
 public:
  virtual ~GeneratedBuild() = default;
  BuildReport run();

 protected:
  /// The rules go into `dir`, which is the tree or lies in it.
  GeneratedBuild(const BuildSession& session, Environment environment, fs::path dir);

  virtual bool configure() const = 0;
  virtual bool compile() const = 0;
  /// Makes the next `configure` decide everything anew, and leaves the objects.
  virtual void forget_answers() const = 0;
  /// Whether the project looked for a file or package in vain, which may be there by now.
  virtual bool has_missed_something() const = 0;
  /// Differs whenever the commands of a build from nothing would.
  virtual std::string rules_digest() const = 0;
  /// Asked right after the first `configure`.
  virtual Strings unused_defines() const { return {}; }
  /// The words after `ninja` that choose the rules which `compile` runs.
  virtual Strings ninja_options() const { return {}; }
  /// Watches the tools, and what else `configure` reads beside `scripts`. Gives the toolchain.
  virtual std::map<std::string, std::string> watch_setting(TreeStamp& stamp,
                                                           std::set<fs::path> scripts) const = 0;

  const BuildSession& session() const { return session_; }
  const BuildWork& work() const { return session_.work; }
  const Environment& environment() const { return environment_; }
  const fs::path& dir() const { return dir_; }
  bool uses_ninja() const { return fs::exists(dir_ / "build.ninja"); }
  bool step(Strings argv) const;
  /// Runs one of Ninja's tools on the rules that `compile` runs.
  Captured ninja_tool(const Strings& tool) const;
  /// Watches a compiler, and whichever of its name comes first on PATH. Gives its version.
  std::string watch_compiler(TreeStamp& stamp, const fs::path& compiler) const;

 private:
  bool can_keep(const TreeStamp& previous) const;
  std::optional<std::set<fs::path>> paths_in(const Captured& answer, std::string_view prefix) const;
  bool watch_inputs(TreeStamp& stamp, BuildReport& report) const;

  const BuildSession& session_;
  Environment environment_;
  fs::path dir_;
  GitTree files_;
};

}  // namespace assay::ci
