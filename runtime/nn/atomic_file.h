// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

namespace oprt::nn {

/// Writes beside a file, and takes its place only at commit(). Errors give the cause alone.
class AtomicFile {
 public:
  /// Follows a link to a file, and keeps the permissions of a file that it replaces.
  explicit AtomicFile(const std::filesystem::path& file);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty once it is committed.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

}  // namespace oprt::nn
