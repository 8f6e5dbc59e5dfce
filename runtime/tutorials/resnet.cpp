// SPDX-License-Identifier: Apache-2.0
// Classifies an image with ResNet, and checks the result against the reference back end.
#include <cstdio>
#include <string>
#include <vector>

#include "core/text_file.h"
#include "oprt/oprt.h"
#include "tutorials/harness.h"
#include "tutorials/metric.h"
#include "tutorials/pixels.h"
#include "tutorials/scenes.h"

namespace {

using namespace oprt;
using namespace oprt::tutorial;

constexpr int full_side = 224;

/// A batch of one image, normalised as is usual for ImageNet.
Tensor to_input(const Picture& picture) {
  const Tensor mean = Tensor::from({3, 1, 1}, {0.485F, 0.456F, 0.406F});
  const Tensor deviation = Tensor::from({3, 1, 1}, {0.229F, 0.224F, 0.225F});
  return (to_batch({picture}) - mean) / deviation;
}

std::vector<std::string> read_labels(const Options& options, std::int64_t classes) {
  const auto file = options.path("--labels");
  std::vector<std::string> labels;
  if (file) {
    labels = from_user([&] { return read_lines(*file); });
    if (std::ssize(labels) == classes) return labels;
    throw BadInput("'" + file->string() + "' has " + std::to_string(labels.size()) +
                   " lines, but the network has " + std::to_string(classes) + " classes");
  }
  for (std::int64_t i = 0; i < classes; ++i)
    labels.emplace_back("class ").append(std::to_string(i));
  return labels;
}

/// Prints the likeliest classes, and draws them beside the image.
Picture show_best(const Picture& image, const std::string& title, const Tensor& logits,
                  const std::vector<std::string>& labels) {
  const Ranking best = top_k(softmax(logits), std::min<std::int64_t>(5, std::ssize(labels)));
  const std::vector<float> probabilities = best.values.to_vector();
  const std::vector<std::int64_t> classes = best.indices.to_integers();

  constexpr int left = full_side + 12;
  Picture chart(2 * full_side, full_side, {255, 255, 255});
  chart.paste(0, 0, image.square(full_side));
  chart.write(left, 12, title, {0, 0, 0});
  std::printf("%s:\n", title.c_str());
  for (int place = 0; place < std::ssize(classes); ++place) {
    std::array<char, 80> line{};
    std::snprintf(line.data(), line.size(), "%5.1f%%  %.60s", 100 * probabilities[place],
                  labels[classes[place]].c_str());
    std::printf("  %s\n", line.data());
    const int length = static_cast<int>(200 * probabilities[place] / probabilities[0]);
    chart.write(left, 40 + 36 * place, line.data(), {0, 0, 0});
    chart.fill(left, 51 + 36 * place, length, 14, {40, 100, 180});
  }
  return chart;
}

void classify(const Options& options, Random& random) {
  const auto weights = options.path("--weights");
  const ResNet network =
      weights ? from_user([&] { return ResNet::load(*weights); }) : ResNet(random);
  const std::vector<std::string> labels = read_labels(options, network.options().classes);
  const Picture image = options.image ? *options.image : draw_scene(random, full_side).picture;
  const Tensor input = to_input(image.square(options.quick ? 64 : full_side));

  // A graph folds each batch norm into its convolution. Like any operator it returns at once, and
  // the engine computes in the background.
  const Graph graph(network, input);
  const Tensor logits = graph(input);

  {
    const BackendScope scope(Backend::reference);  // It sends calls to another back end.
    const Tensor expected = network(input);
    // Reading waits. If an operator failed on the way, its error is thrown here.
    claim_below("Largest difference from the unfused reference, over the largest logit",
                (max(abs(logits - expected)) / max(abs(expected))).item(), 1e-4);
  }

  if (const auto file = options.path("--logits")) {
    from_user([&] { nn::save_safetensors(*file, {{"input", input}, {"logits", logits}}); });
  }
  const std::string title =
      "ResNet-" + std::to_string(network.options().depth) + (weights ? "" : " with random weights");
  options.save("resnet.png", show_best(image, title, logits, labels));
  if (!weights)
    std::puts("These classes say nothing about the image; give --weights for ones that do.");
}

}  // namespace

int main(int argc, char** argv) {
  return run(
      {.name = "tutorial_resnet",
       .summary = "Classifies an image with ResNet, and checks the logits against the reference.",
       .body = classify,
       .flags = {{"--weights", Value::file,
                  "A ResNet of any depth, as safetensors (default: a random ResNet-18)"},
                 {"--labels", Value::file, "A line with the name of each class"},
                 {"--logits", Value::new_file, "Save the input and the logits, as safetensors"}}},
      argc, argv);
}
