// SPDX-License-Identifier: Apache-2.0
#include "support/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <optional>

#include "support/advice.h"
#include "support/http.h"

namespace assay {
namespace {

class Gathering {
 public:
  Gathering(std::string name, const SizeLimit& limit) : name_(std::move(name)), limit_(limit) {}

  /// What the input will come to, where that is known.
  void expect(std::uint64_t size) { expected_ = size; }

  void add(std::string_view piece) {
    if (most_bytes_) require_fit(bytes_.size() + piece.size());
    try {
      bytes_ += piece;
      if (!most_bytes_ && bytes_.size() >= head_size) settle_limit();
    } catch (const std::bad_alloc&) {
      throw WorkError({.place = {.file = name_},
                       .cause = "out of memory, after " + format_size(bytes_.size()) + " of it",
                       .hint = "cut it down to the part that matters, or allow more memory"});
    }
  }

  std::string finish() {
    if (!most_bytes_) settle_limit();
    return std::move(bytes_);
  }

 private:
  static constexpr std::size_t head_size = 4096;

  void settle_limit() {
    most_bytes_ = limit_(std::string_view(bytes_).substr(0, head_size));
    require_fit(std::max<std::uint64_t>(expected_, bytes_.size()));
    bytes_.reserve(expected_);
  }

  void require_fit(std::uint64_t size) const {
    if (size <= most_bytes_) return;
    throw UserError(
        {.place = {.file = name_},
         .cause = "it is larger than " + format_size(most_bytes_.value_or(0)),
         .hint = "check that it is the right one, or cut it down to the part that matters"});
  }

  std::string name_;
  const SizeLimit& limit_;
  std::optional<std::uint64_t> most_bytes_;
  std::uint64_t expected_ = 0;
  std::string bytes_;
};

std::string read_whole(const Fd& file, const std::string& name, const SizeLimit& limit) {
  const auto refuse = [&](int error) {
    throw UserError({.place = {.file = name},
                     .cause = std::string("cannot read it: ") + std::strerror(error),
                     .hint = advice_for(error)});
  };
  if (!file.is_open()) refuse(errno);
  Gathering gathering(name, limit);
  if (struct stat status{}; fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode))
    gathering.expect(static_cast<std::uint64_t>(status.st_size));
  for (std::string piece; read_some(file.get(), piece); piece.clear()) gathering.add(piece);
  if (errno != 0) refuse(errno);
  return gathering.finish();
}

Fd open_to_read(const fs::path& path) {
  return Fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

SizeLimit fixed(std::uint64_t most_bytes) {
  return [most_bytes](std::string_view /*head*/) { return most_bytes; };
}

}  // namespace

std::string read_input(const fs::path& file, std::uint64_t most_bytes) {
  return read_whole(open_to_read(file), file, fixed(most_bytes));
}

std::string read_source(const std::string& name, const fs::path& base, const HttpSettings& settings,
                        const SizeLimit& limit) {
  if (name == "-") return read_whole(Fd(dup(STDIN_FILENO)), "standard input", limit);
  if (!is_url(name)) return read_whole(open_to_read(base / name), name, limit);
  Gathering gathering(without_credentials(name), limit);
  http_get(name, settings, [&](std::string_view piece) { gathering.add(piece); });
  return gathering.finish();
}

std::string read_source(const std::string& name, const fs::path& base, const HttpSettings& settings,
                        std::uint64_t most_bytes) {
  HttpSettings bounded = settings;
  bounded.most_bytes = most_bytes;  // So that a download is refused by the size that it announces.
  return read_source(name, base, bounded, fixed(most_bytes));
}

}  // namespace assay
