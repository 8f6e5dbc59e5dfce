// SPDX-License-Identifier: Apache-2.0
#include "tutorials/scenes.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>

#include "core/text.h"
#include "core/text_file.h"

namespace oprt::tutorial {
namespace {

namespace fs = std::filesystem;

int between(Random& random, int low, int high) {
  return static_cast<int>(random.integer(low, high));
}

Colour any_colour(Random& random) {
  const auto shade = [&] { return static_cast<std::uint8_t>(between(random, 16, 239)); };
  return {shade(), shade(), shade()};
}

Colour colour_unlike(Random& random, Colour ground) {
  while (true) {
    const Colour colour = any_colour(random);
    int distance = 0;
    for (std::size_t c = 0; c < colour.size(); ++c) distance += std::abs(colour[c] - ground[c]);
    if (distance >= 180) return colour;
  }
}

/// How much of its box's width a shape fills, at `depth` from 0 at the top to 1.
double breadth(int label, double depth) {
  if (label == 0) return 1;
  return label == 1 ? 2 * std::sqrt(depth * (1 - depth)) : depth;
}

void add_shape(Scene& scene, Random& random, Colour ground) {
  const int side = scene.picture.width();
  const int width = between(random, side / 4, side / 2);
  const int height = between(random, side / 4, side / 2);
  const int x = between(random, 0, side - width);
  const int y = between(random, 0, side - height);
  const auto part = [&](int pixels) {
    return static_cast<float>(pixels) / static_cast<float>(side);
  };
  const SceneObject object{between(random, 0, 2), part(x), part(y), part(x + width),
                           part(y + height)};
  const auto touches = [&](const SceneObject& other) { return box_overlap(object, other) > 0; };
  if (std::ranges::any_of(scene.objects, touches)) return;
  scene.objects.push_back(object);
  const Colour colour = colour_unlike(random, ground);
  for (int row = 0; row < height; ++row) {
    const auto margin =
        static_cast<int>(width * (1 - breadth(object.label, (row + 0.5) / height)) / 2);
    scene.picture.fill(x + margin, y + row, width - 2 * margin, 1, colour);
  }
}

void add_grain(Picture& picture, Random& random) {
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      Colour colour = picture.at(x, y);
      const auto grain = static_cast<int>(random.bits() % 17) - 8;
      for (std::uint8_t& shade : colour) shade = static_cast<std::uint8_t>(shade + grain);
      picture.fill(x, y, 1, 1, colour);
    }
  }
}

SceneObject parse_object(const std::string& line, const std::string& place) {
  std::istringstream words(line);
  float label = 0;
  std::array<float, 4> box{};
  std::string rest;
  if (!(words >> label >> box[0] >> box[1] >> box[2] >> box[3]) || words >> rest) {
    throw std::runtime_error(place + ": expected five numbers: class x y width height");
  }
  if (label < 0 || label > 999 || label != std::floor(label)) {
    throw std::runtime_error(
        concat(place, ": the class is ", label, ", but must be a whole number from 0 to 999"));
  }
  const auto [x, y, width, height] = box;
  if (std::ranges::min(box) < 0 || std::ranges::max(box) > 1 || width == 0 || height == 0) {
    throw std::runtime_error(
        place + ": centre and size must be fractions of the picture, and the size not 0");
  }
  return {static_cast<int>(label), x - width / 2, y - height / 2, x + width / 2, y + height / 2};
}

SceneObjects read_objects(const fs::path& file) {
  SceneObjects objects;
  if (!fs::exists(file)) return objects;
  int number = 0;
  for (const std::string& line : read_lines(file)) {
    ++number;
    if (!line.empty()) objects.push_back(parse_object(line, concat(file.string(), ":", number)));
  }
  return objects;
}

bool is_picture(const fs::path& file) {
  std::string suffix = file.extension();
  for (char& letter : suffix)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const std::set<std::string_view> known{".bmp", ".gif", ".jpeg", ".jpg", ".png"};
  return known.contains(suffix) && !file.filename().string().starts_with('.');
}

}  // namespace

float box_overlap(const SceneObject& a, const SceneObject& b) {
  const float width = std::min(a.right, b.right) - std::max(a.left, b.left);
  const float height = std::min(a.bottom, b.bottom) - std::max(a.top, b.top);
  if (width <= 0 || height <= 0) return 0;
  const auto area = [](const SceneObject& o) { return (o.right - o.left) * (o.bottom - o.top); };
  return width * height / (area(a) + area(b) - width * height);
}

Scene draw_scene(Random& random, int side) {
  const Colour ground = any_colour(random);
  Scene scene{Picture(side, side, ground), {}};
  for (int tries = 0; tries < 6 && scene.objects.size() < 3; ++tries)
    add_shape(scene, random, ground);
  add_grain(scene.picture, random);
  return scene;
}

std::vector<Scene> read_scenes(const fs::path& folder, int side) {
  const bool is_split = fs::is_directory(folder / "images");
  const fs::path pictures = is_split ? folder / "images" : folder;
  std::set<fs::path> files;
  for (const fs::path& file : fs::recursive_directory_iterator(pictures)) {
    if (is_picture(file)) files.insert(file.lexically_relative(pictures));
  }
  if (files.empty()) throw std::runtime_error("there is no picture in '" + pictures.string() + "'");
  std::vector<Scene> scenes;
  scenes.reserve(files.size());
  for (fs::path file : files) {
    Picture picture = Picture::load(pictures / file).stretched(side, side);
    scenes.push_back({std::move(picture), read_objects((is_split ? folder / "labels" : folder) /
                                                       file.replace_extension(".txt"))});
  }
  return scenes;
}

Tensor objects_to_tensor(const std::vector<SceneObjects>& scenes) {
  std::size_t most = 1;
  for (const SceneObjects& objects : scenes) most = std::max(most, objects.size());
  std::vector<float> values;
  for (const SceneObjects& objects : scenes) {
    for (const SceneObject& o : objects) {
      values.insert(values.end(), {static_cast<float>(o.label), o.left, o.top, o.right, o.bottom});
    }
    values.insert(values.end(), 5 * (most - objects.size()), -1);
  }
  return Tensor::from({std::ssize(scenes), static_cast<std::int64_t>(most), 5}, values);
}

std::vector<SceneObjects> objects_of(const Tensor& detections) {
  const std::vector<float> values = detections.to_vector();
  std::vector<SceneObjects> scenes(detections.shape()[0]);
  for (std::size_t row = 0; row < values.size() / 6; ++row) {
    const float* const v = &values[6 * row];
    if (v[0] < 0) continue;
    scenes[row / detections.shape()[1]].push_back(
        {static_cast<int>(v[0]), v[2], v[3], v[4], v[5], v[1]});
  }
  return scenes;
}

void draw_object(Picture& picture, const SceneObject& object, const std::string& caption) {
  constexpr Colour black{0, 0, 0};
  const auto pixel = [](float fraction, int length) {
    return static_cast<int>(std::fmin(std::fmax(fraction, 0.0F), 1.0F) *
                            static_cast<float>(length - 1));
  };
  const int x = pixel(object.left, picture.width());
  const int y = pixel(object.top, picture.height());
  const int width = pixel(object.right, picture.width()) - x + 1;
  const int height = pixel(object.bottom, picture.height()) - y + 1;
  picture.fill(x, y, width, 1, black);
  picture.fill(x, y + height - 1, width, 1, black);
  picture.fill(x, y, 1, height, black);
  picture.fill(x + width - 1, y, 1, height, black);
  picture.fill(x, y, 6 * static_cast<int>(caption.size()) + 2, 11, black);
  picture.write(x + 2, y + 1, caption, {255, 255, 255});
}

}  // namespace oprt::tutorial
