// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "support/files.h"

namespace assay::ci {

/// A file that a running program writes its results to, read as it grows.
class GrowingFile {
 public:
  /// Makes it anew, empty. Throws WorkError.
  explicit GrowingFile(const fs::path& path);

  /// Some of the bytes that are new and lie before the offset `end`. Empty if there are none.
  std::string read(std::size_t end = std::numeric_limits<std::size_t>::max());

 private:
  Fd file_;
  std::size_t offset_ = 0;
};

}  // namespace assay::ci
