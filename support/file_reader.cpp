// SPDX-License-Identifier: Apache-2.0
#include "support/file_reader.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "support/errors.h"

namespace assay {

FileReader::FileReader(fs::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (!file_.is_open() || fstat(file_.get(), &status) != 0) throw_errno("read", path_.native());
  size_ = static_cast<std::uint64_t>(status.st_size);
}

std::string FileReader::next() {
  constexpr std::uint64_t piece_bytes = std::uint64_t{1} << 20U;
  std::string piece(std::min(piece_bytes, size_ - position_), '\0');
  for (std::size_t filled = 0; filled < piece.size();) {
    const ssize_t got = pread(file_.get(), piece.data() + filled, piece.size() - filled,
                              static_cast<off_t>(position_));
    if (got == 0)
      throw WorkError({.cause = path_.string() + " shrank while it was read",
                       .hint = "wait until nothing writes to it, and try again"});
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw_errno("read", path_.native());
    filled += static_cast<std::size_t>(got);
    position_ += static_cast<std::uint64_t>(got);
  }
  return piece;
}

Read FileReader::as_read() {
  return [this] { return std::string_view(piece_ = next()); };
}

}  // namespace assay
