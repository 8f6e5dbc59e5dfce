// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay::matrix::draft {

/// The files near the top of a project, without hidden folders, build trees and vendored code.
/// Paths start at the root, and a folder is "" for the root or else ends with a slash.
class Tree {
 public:
  explicit Tree(fs::path root);

  const fs::path& root() const { return root_; }
  bool has(const std::string& path) const;
  /// As UTF-8. Empty if it is no plain file, or too large to have been written by hand.
  std::string read(const std::string& path) const;
  /// Those below `folder` whose names match, shallowest first.
  Strings files(const std::string& folder, const Regex& name) const;
  /// The folders of vendored code that were left out.
  const Strings& vendored() const { return vendored_; }
  /// The root or the first usual subfolder whose `file` has a match of `content`.
  std::optional<std::string> folder_with(const std::string& file, const Regex& content) const;

 private:
  fs::path root_;
  Strings files_;
  Strings vendored_;
};

/// Every match, in order. They point into `text`, and must not be empty.
std::vector<Regex::Match> all_matches(const Regex& pattern, std::string_view text);

}  // namespace assay::matrix::draft
