// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace oprt::tutorial {

using Colour = std::array<std::uint8_t, 3>;  ///< Red, green, blue.

/// Just enough of an image library for the tutorials.
class Picture {
 public:
  Picture(int width, int height, Colour background = {});

  /// Reads PNG, JPEG, BMP or GIF. Throws std::runtime_error with the file and the cause.
  static Picture load(const std::filesystem::path& file);
  /// Throws std::runtime_error with the file and the cause.
  void save_png(const std::filesystem::path& file) const;

  int width() const { return width_; }
  int height() const { return height_; }
  Colour at(int x, int y) const { return pixels_[static_cast<std::size_t>(y) * width_ + x]; }

  /// The largest square in the middle, scaled to `side`.
  Picture square(int side) const;
  /// All of it, scaled to this size.
  Picture stretched(int width, int height) const;

  // Drawing ignores what falls outside the picture.
  void fill(int x, int y, int width, int height, Colour colour);
  void paste(int x, int y, const Picture& other);
  void write(int x, int y, std::string ascii, Colour colour);

 private:
  /// The middle part of the size that is kept, scaled to `width` and `height`.
  Picture scaled(int kept_width, int kept_height, int width, int height) const;

  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace oprt::tutorial
