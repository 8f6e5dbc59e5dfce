// SPDX-License-Identifier: Apache-2.0
#include "tutorials/pixels.h"

#include <cmath>

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"

namespace oprt::tutorial {

Tensor to_batch(const std::vector<Picture>& pictures) {
  const int width = pictures.at(0).width();
  const int height = pictures.at(0).height();
  std::vector<float> values;
  for (const Picture& picture : pictures) {
    if (picture.width() != width || picture.height() != height) {
      throw Error("to_batch: the pictures differ in size");
    }
    for (int row = 0; row < 3 * height; ++row) {
      for (int x = 0; x < width; ++x) {
        values.push_back(static_cast<float>(picture.at(x, row % height)[row / height]) / 255);
      }
    }
  }
  return Tensor::from({std::ssize(pictures), 3, height, width}, values);
}

Picture picture_of(const Tensor& batch, std::int64_t sample) {
  const Shape& shape = batch.shape();
  if (shape.rank() != 4 || (shape[1] != 1 && shape[1] != 3) || sample < 0 || sample >= shape[0]) {
    throw Error(concat("picture_of: ", shape, " holds no picture ", sample));
  }
  const std::vector<float> values =
      slice(batch, {{.begin = sample, .end = sample + 1}}).to_vector();
  Picture picture(static_cast<int>(shape[3]), static_cast<int>(shape[2]));
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const auto shade = [&](int channel) {
        const float value = values[(channel % shape[1] * shape[2] + y) * shape[3] + x];
        return static_cast<std::uint8_t>(
            std::lround(255 * std::fmin(std::fmax(value, 0.0F), 1.0F)));
      };
      picture.fill(x, y, 1, 1, {shade(0), shade(1), shade(2)});
    }
  }
  return picture;
}

}  // namespace oprt::tutorial
