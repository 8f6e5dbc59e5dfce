// SPDX-License-Identifier: Apache-2.0
#include "tutorials/picture.h"

#include <stb/stb_easy_font.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <stdexcept>

namespace oprt::tutorial {
namespace {

constexpr int channels = sizeof(Colour);

}  // namespace

Picture::Picture(int width, int height, Colour background)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, background) {}

Picture Picture::load(const std::filesystem::path& file) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load(file.c_str(), &width, &height, nullptr, channels), stbi_image_free);
  if (!bytes || width < 1 || height < 1) {
    const char* cause = stbi_failure_reason();
    if (!std::filesystem::exists(file)) cause = "no such file";
    throw std::runtime_error("cannot read '" + file.string() +
                             "': " + (cause ? cause : "no pixels"));
  }
  Picture picture(width, height);
  std::memcpy(picture.pixels_.data(), bytes.get(), picture.pixels_.size() * channels);
  return picture;
}

void Picture::save_png(const std::filesystem::path& file) const {
  // stb's own file output does not notice a full disk.
  std::ofstream out(file, std::ios::binary);
  const auto append = [](void* stream, void* bytes, int size) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), size);
  };
  const int encoded = stbi_write_png_to_func(append, &out, width_, height_, channels,
                                             pixels_.data(), width_ * channels);
  if (encoded == 0 || !out.flush()) {
    throw std::runtime_error("cannot write '" + file.string() + "': " + std::strerror(errno));
  }
}

Picture Picture::square(int side) const {
  const int crop = std::min(width_, height_);
  return scaled(crop, crop, side, side);
}

Picture Picture::stretched(int width, int height) const {
  return scaled(width_, height_, width, height);
}

Picture Picture::scaled(int kept_width, int kept_height, int width, int height) const {
  const std::size_t corner =
      static_cast<std::size_t>((height_ - kept_height) / 2) * width_ + (width_ - kept_width) / 2;
  Picture result(width, height);
  if (stbir_resize_uint8(pixels_[corner].data(), kept_width, kept_height, width_ * channels,
                         result.pixels_.front().data(), width, height, 0, channels) == 0) {
    throw std::runtime_error("cannot scale the image");
  }
  return result;
}

void Picture::fill(int x, int y, int width, int height, Colour colour) {
  for (int row = std::max(y, 0); row < std::min(y + height, height_); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + width, width_); ++column) {
      pixels_[static_cast<std::size_t>(row) * width_ + column] = colour;
    }
  }
}

void Picture::paste(int x, int y, const Picture& other) {
  for (int row = 0; row < other.height_; ++row) {
    for (int column = 0; column < other.width_; ++column) {
      fill(x + column, y + row, 1, 1, other.at(column, row));
    }
  }
}

void Picture::write(int x, int y, std::string ascii, Colour colour) {
  // The font gives each stroke as the four corners of a rectangle, clockwise from the top left.
  struct Corner {
    float x;
    float y;
    float z;
    std::uint32_t colour;
  };
  using Stroke = std::array<Corner, 4>;
  constexpr std::size_t most_strokes_in_a_letter = 16;
  std::vector<Stroke> strokes(ascii.size() * most_strokes_in_a_letter);
  strokes.resize(stb_easy_font_print(0, 0, ascii.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  for (const Stroke& stroke : strokes) {
    fill(x + static_cast<int>(stroke[0].x), y + static_cast<int>(stroke[0].y),
         static_cast<int>(stroke[2].x - stroke[0].x), static_cast<int>(stroke[2].y - stroke[0].y),
         colour);
  }
}

}  // namespace oprt::tutorial
