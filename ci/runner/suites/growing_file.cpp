// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/growing_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "support/errors.h"

namespace assay::ci {

GrowingFile::GrowingFile(const fs::path& path) {
  fs::remove(path);
  file_ = Fd(open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file_.is_open()) throw_errno("create", path.native());
}

std::string GrowingFile::read(std::size_t end) {
  constexpr std::size_t most_at_once = std::size_t{64} * 1024;
  if (end <= offset_) return {};
  std::string bytes(std::min(most_at_once, end - offset_), '\0');
  const auto count = ::read(file_.get(), bytes.data(), bytes.size());
  bytes.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
  offset_ += bytes.size();
  return bytes;
}

}  // namespace assay::ci
