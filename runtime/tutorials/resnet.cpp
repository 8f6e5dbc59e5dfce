// SPDX-License-Identifier: Apache-2.0
// Runs ResNet-18 on an image, and checks the result against the reference back end.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "oprt/oprt.h"
#include "tutorials/harness.h"
#include "tutorials/picture.h"

namespace {

using oprt::tutorial::Picture;

constexpr int full_side = 224;

Picture draw_rectangles(oprt::Random& random) {
  const auto draw = [&](int low, int high) { return static_cast<int>(random.integer(low, high)); };
  const auto shade = [&] { return static_cast<std::uint8_t>(draw(0, 255)); };
  Picture picture(full_side, full_side, {shade(), shade(), shade()});
  for (int i = 0; i < 12; ++i) {
    const std::array box{draw(-20, 200), draw(-20, 200), draw(20, 100), draw(20, 100)};
    picture.fill(box[0], box[1], box[2], box[3], {shade(), shade(), shade()});
  }
  return picture;
}

/// A batch of one image, (1, 3, height, width), normalised as is usual for ImageNet.
oprt::Tensor to_tensor(const Picture& picture) {
  constexpr std::array mean = {0.485F, 0.456F, 0.406F};
  constexpr std::array deviation = {0.229F, 0.224F, 0.225F};
  std::vector<float> values;
  for (std::size_t c = 0; c < mean.size(); ++c) {
    for (int y = 0; y < picture.height(); ++y) {
      for (int x = 0; x < picture.width(); ++x) {
        values.push_back((static_cast<float>(picture.at(x, y)[c]) / 255 - mean[c]) / deviation[c]);
      }
    }
  }
  return oprt::Tensor::from({1, 3, picture.height(), picture.width()}, values);
}

void check_logits(const std::vector<float>& logits, const std::vector<float>& expected) {
  const auto [lowest, highest] = std::ranges::minmax(expected);
  const float tolerance = 1e-4F * (highest - lowest);
  for (std::size_t i = 0; i < logits.size(); ++i) {
    if (std::abs(logits[i] - expected[i]) < tolerance) continue;  // False for NaN.
    throw oprt::Error("ResNet: logit " + std::to_string(i) + " is " + std::to_string(logits[i]) +
                      ", but the reference gives " + std::to_string(expected[i]));
  }
  std::printf("All %zu logits are within %.1e of the reference back end's.\n", logits.size(),
              tolerance);
}

/// Prints the five likeliest classes, and draws them beside the image.
Picture show_best(const Picture& image, const std::vector<float>& probabilities) {
  std::vector<int> classes(probabilities.size());
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::sort(classes, [&](int a, int b) { return probabilities[a] > probabilities[b]; });

  constexpr int left = full_side + 12;
  Picture chart(2 * full_side, full_side, {255, 255, 255});
  chart.paste(0, 0, image.square(full_side));
  chart.write(left, 12, "ResNet-18 with random weights", {0, 0, 0});
  for (int place = 0; place < 5; ++place) {
    const float probability = probabilities[classes[place]];
    std::array<char, 32> label{};
    std::snprintf(label.data(), label.size(), "class %3d  %5.2f%%", classes[place],
                  100 * probability);
    std::printf("  %s\n", label.data());
    const int length = static_cast<int>(200 * probability / probabilities[classes[0]]);
    chart.write(left, 40 + 36 * place, label.data(), {0, 0, 0});
    chart.fill(left, 51 + 36 * place, length, 14, {40, 100, 180});
  }
  return chart;
}

void classify(const oprt::tutorial::Options& options, oprt::Random& random) {
  const oprt::ResNet network(random, {.depth = 18});
  const Picture image = options.image ? *options.image : draw_rectangles(random);
  const oprt::Tensor input = to_tensor(image.square(options.quick ? 64 : full_side));

  // Operators return at once, and the engine computes them in the background.
  const oprt::Tensor logits = network(input);
  const oprt::Tensor probabilities = oprt::softmax(logits);

  // A scope sends the same calls to another back end.
  const oprt::Tensor expected = [&] {
    const oprt::BackendScope scope(oprt::Backend::reference);
    return network(input);
  }();

  // Reading waits. If an operator failed on the way, its error is thrown here.
  check_logits(logits.to_vector(), expected.to_vector());

  std::puts("The weights are random, so these classes say nothing about the image:");
  const auto file = options.out / "resnet.png";
  show_best(image, probabilities.to_vector()).save_png(file);
  std::printf("Wrote %s\n", file.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  return oprt::tutorial::run(
      {.name = "tutorial_resnet",
       .summary = "Runs ResNet-18, with random weights, and checks it against the reference.",
       .body = classify},
      argc, argv);
}
