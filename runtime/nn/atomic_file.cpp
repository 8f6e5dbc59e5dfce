// SPDX-License-Identifier: Apache-2.0
#include "nn/atomic_file.h"

#include <unistd.h>

#include <cerrno>
#include <random>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::nn {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() {
  throw Error(std::generic_category().message(errno));
}

fs::path resolve(const fs::path& file) {
  std::error_code error;
  if (!fs::exists(file, error)) return file;
  if (!fs::is_regular_file(file, error)) throw Error("it exists, and is not a regular file");
  fs::path target = fs::canonical(file, error);
  if (error) throw Error(error.message());
  return target;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& file)
    : target_(resolve(file)),
      temporary_(target_.parent_path() / concat(".oprt-", std::random_device()(), ".tmp")),
      stream_(std::fopen(temporary_.c_str(), "wbxe"), std::fclose) {
  if (!stream_) throw_errno();
  std::error_code ignored;
  const fs::file_status old = fs::status(target_, ignored);
  if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), ignored);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) throw_errno();
}

void AtomicFile::commit() {
  if (std::fflush(stream_.get()) != 0 || fsync(fileno(stream_.get())) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw_errno();
  }
  temporary_.clear();
}

}  // namespace oprt::nn
