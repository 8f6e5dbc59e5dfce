// SPDX-License-Identifier: Apache-2.0
#include "tutorials/idx.h"

#include <zlib.h>
#include <utility>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <stdexcept>

#include "core/text.h"

namespace oprt::tutorial {
namespace {

/// Two zeros, 8 for bytes, the rank, each length in four bytes with the highest first, and the
/// data.
class IdxFile {
 public:
  IdxFile(std::filesystem::path file, std::uint8_t rank) : file_(std::move(file)) {
    if (std::error_code ignored; !std::filesystem::exists(file_, ignored)) file_ += ".gz";
    stream_.reset(gzopen(file_.c_str(), "rb"));
    if (!stream_) fail(std::generic_category().message(errno));
    if (read(4) != std::vector<std::uint8_t>{0, 0, 8, rank}) {
      fail(concat("it is not an IDX file of bytes with ", rank, " axes"));
    }
    for (int axis = 0; std::cmp_less(axis, rank); ++axis) {
      std::int64_t length = 0;
      for (const std::uint8_t byte : read(4)) length = 256 * length + byte;
      lengths_.push_back(length);
    }
  }

  std::int64_t length(std::size_t axis) const { return lengths_.at(axis); }

  /// Grows only as bytes arrive, since a length may be wrong.
  std::vector<std::uint8_t> read(std::int64_t count) {
    std::vector<std::uint8_t> bytes;
    while (std::ssize(bytes) < count) {
      const auto step =
          static_cast<int>(std::min<std::int64_t>(count - std::ssize(bytes), 1 << 20));
      bytes.resize(bytes.size() + step);
      if (gzread(stream_.get(), &bytes[bytes.size() - step], step) != step)
        fail("it is damaged or cut short");
    }
    return bytes;
  }

  /// Reaching the end also makes zlib verify its checksum.
  void require_end() {
    int status = Z_OK;
    const bool has_more = gzgetc(stream_.get()) != -1;
    gzerror(stream_.get(), &status);
    if (has_more || status != Z_OK) fail("it is damaged, or longer than it says");
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw std::runtime_error(concat("cannot read '", file_.string(), "': ", cause));
  }

 private:
  std::filesystem::path file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> stream_{nullptr, gzclose};
  std::vector<std::int64_t> lengths_;
};

}  // namespace

Tensor LabelledImages::images_at(std::span<const std::int64_t> rows) const {
  const std::int64_t area = height * width;
  std::vector<float> values;
  values.reserve(rows.size() * area);
  for (const std::int64_t row : rows) {
    for (std::int64_t i = 0; i < area; ++i)
      values.push_back(static_cast<float>(pixels.at(row * area + i)) / 255);
  }
  return Tensor::from({std::ssize(rows), 1, height, width}, values);
}

Tensor LabelledImages::labels_at(std::span<const std::int64_t> rows) const {
  std::vector<std::int64_t> values;
  for (const std::int64_t row : rows) values.push_back(labels.at(row));
  return Tensor::from({std::ssize(rows)}, values);
}

LabelledImages read_idx(const std::filesystem::path& folder, const std::string& part,
                        std::int64_t most) {
  IdxFile images(folder / (part + "-images-idx3-ubyte"), 3);
  IdxFile labels(folder / (part + "-labels-idx1-ubyte"), 1);
  const std::int64_t total = images.length(0);
  const std::int64_t height = images.length(1);
  const std::int64_t width = images.length(2);
  if (total == 0) images.fail("it has no images");
  if (std::min(height, width) < 4 || std::max(height, width) > 256) {
    images.fail(
        concat("its images are ", width, " by ", height, ", but a side must be from 4 to 256"));
  }
  if (labels.length(0) != total)
    labels.fail(concat("it has ", labels.length(0), " labels for ", total, " images"));
  const std::int64_t count = std::min(total, most);
  LabelledImages data{height, width, images.read(count * height * width), labels.read(count)};
  if (count == total) {
    images.require_end();
    labels.require_end();
  }
  return data;
}

}  // namespace oprt::tutorial
