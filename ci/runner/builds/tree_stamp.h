// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "support/environment.h"
#include "support/git.h"

namespace assay::ci {

/// What a build tree was made from, kept in the tree. A build tool notices only inputs whose time
/// stamps moved forward; the stamp notices the rest, and then the tree is started afresh.
class TreeStamp {
 public:
  /// Nanoseconds since 1970, by the clock that dates files in `dir`.
  static std::int64_t file_time_now(const fs::path& dir);

  /// The tree's stamp, if it still holds in this environment. Either way the file is removed, so a
  /// build that is killed leaves a tree that nobody trusts.
  static std::optional<TreeStamp> take(const fs::path& tree, const Environment& environment);

  /// Writes it, unless an input changed after `build_start`: the build may have read either
  /// version.
  void save(const fs::path& tree, std::int64_t build_start);

  /// A variable that the build reads. Those of `steers_builds` are always watched.
  void watch_variable(const std::string& name, const Environment& environment);
  /// A compiler or build tool, by name or path. Gives the line with its version.
  std::string watch_tool(const std::string& program, const Environment& environment);
  /// A file that decides what is built: any change of its content voids the stamp.
  void watch_configuration(const fs::path& path);
  /// A file that the build tool watches too: a change voids the stamp only if the tool would miss
  /// it.
  void watch_input(const fs::path& path);

  /// A digest of `files` that leaves out the content of the inputs. While it stays the same, the
  /// build tool sees every change; else a step may have read or copied a file behind its back.
  std::string digest_beside_inputs(const GitTree& files) const;

  /// A build system's own notes, which are not checked.
  std::string note(const std::string& name) const { return value_of(entries_, "note " + name); }
  void set_note(const std::string& name, std::string value) {
    entries_["note " + name] = std::move(value);
  }

 private:
  bool holds(const Environment& environment) const;

  Environment entries_;  ///< By "KIND NAME".
  std::int64_t last_change_ = 0;
};

}  // namespace assay::ci
