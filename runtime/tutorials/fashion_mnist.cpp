// SPDX-License-Identifier: Apache-2.0
// Trains a classifier on Fashion-MNIST, quantizes it to int8, and compares the accuracies.
#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "oprt/oprt.h"
#include "tutorials/harness.h"
#include "tutorials/idx.h"
#include "tutorials/metric.h"
#include "tutorials/pixels.h"

namespace {

using namespace oprt;
using namespace oprt::tutorial;
using Rows = std::vector<std::int64_t>;

struct Size {
  std::int64_t training_images;
  std::int64_t test_images;
  std::int64_t channels;
  std::int64_t batch;
  int epochs;
  int accuracy;      ///< The percentage to reach.
  double int8_loss;  ///< In points, to stay under.
};

constexpr Size full{1'000'000, 1'000'000, 16, 64, 3, 90, 1};
constexpr Size quick{1600, 400, 6, 32, 1, 60, 5};
constexpr std::int64_t test_batch = 100;

nn::Sequence make_network(Random& random, const LabelledImages& data, std::int64_t channels) {
  const auto stage = [&](std::int64_t inputs, std::int64_t outputs) {
    return nn::Sequence{
        nn::Convolution(random, inputs, outputs, {3, 3}, {.padding = {1, 1}}, nn::Bias::without),
        nn::BatchNorm(outputs), relu, nn::Pooling{{.window = {2, 2}, .stride = {2, 2}}}};
  };
  const std::int64_t features = 2 * channels * (data.height / 4) * (data.width / 4);
  return {stage(1, channels),
          stage(channels, 2 * channels),
          nn::Flatten(),
          nn::Dense(random, features, 8 * channels),
          relu,
          nn::Dense(random, 8 * channels, std::ranges::max(data.labels) + 1)};
}

/// `count` rows from `first` on. After the last of `data` they start again.
Rows rows_from(const LabelledImages& data, std::int64_t first, std::int64_t count) {
  Rows rows(count);
  for (std::int64_t i = 0; i < count; ++i) rows[i] = (first + i) % data.size();
  return rows;
}

void train(const nn::Sequence& network, const LabelledImages& data, const Size& size,
           Random& random) {
  nn::Adam optimizer(network.trainable());
  const std::int64_t batch = std::min(size.batch, data.size());
  const std::int64_t steps = data.size() / batch;
  Rows order = rows_from(data, 0, data.size());
  for (int epoch = 0; epoch < size.epochs; ++epoch) {
    for (std::int64_t i = 1; i < data.size(); ++i) std::swap(order[i], order[random.integer(0, i)]);
    double total = 0;
    for (std::int64_t step = 0; step < steps; ++step) {
      const auto rows = std::span(order).subspan(step * batch, batch);
      optimizer.set_rate(0.005 * nn::one_cycle(epoch * steps + step, size.epochs * steps));

      // While the tape records, batch norm uses the statistics of the batch.
      Tape tape(network.trainable());
      const Tensor loss = cross_entropy(network(data.images_at(rows)), data.labels_at(rows));
      optimizer.step(tape.gradients(loss));
      total += loss.item();
    }
    std::printf("Epoch %d of %d: loss %.3f\n", epoch + 1, size.epochs,
                total / static_cast<double>(steps));
    std::fflush(stdout);
  }
}

/// A graph takes batches of one size only, so the last is filled up.
Rows predict(const Graph& graph, const LabelledImages& data) {
  Rows classes;
  for (std::int64_t first = 0; first < data.size(); first += test_batch) {
    const Rows batch =
        argmax(graph(data.images_at(rows_from(data, first, test_batch)))).to_integers();
    classes.insert(classes.end(), batch.begin(), batch.end());
  }
  classes.resize(data.size());
  return classes;
}

double accuracy(const Rows& classes, const LabelledImages& data) {
  const int right = std::inner_product(classes.begin(), classes.end(), data.labels.begin(), 0,
                                       std::plus(), std::equal_to());
  return 100.0 * right / static_cast<double>(data.size());
}

/// The first test images with their predicted classes, and in red the wrong ones.
Picture show(const Rows& classes, const LabelledImages& data, bool is_fashion) {
  constexpr std::array names{"T-shirt", "trousers", "pullover", "dress", "coat",
                             "sandal",  "shirt",    "sneaker",  "bag",   "ankle boot"};
  Picture sheet(10 * 64, 4 * 76, {255, 255, 255});
  for (int i = 0; i < std::min<std::int64_t>(40, data.size()); ++i) {
    const int x = i % 10 * 64 + 4;
    const int y = i / 10 * 76 + 4;
    sheet.paste(x, y, picture_of(data.images_at(Rows{i})).stretched(56, 56));
    sheet.write(x, y + 59, is_fashion ? names.at(classes[i]) : std::to_string(classes[i]),
                std::cmp_equal(classes[i], data.labels[i]) ? Colour{0, 0, 0} : Colour{220, 0, 0});
  }
  return sheet;
}

LabelledImages read_data(const Options& options, const char* part, std::int64_t most) {
  const auto folder = options.path("--data").value_or("/usr/share/datasets/fashion-mnist");
  if (!std::filesystem::exists(folder)) {
    throw BadInput("there is no data: install Debian's dataset-fashion-mnist, or give --data DIR");
  }
  return from_user([&] { return read_idx(folder, part, most); });
}

void train_and_quantize(const Options& options, Random& random) {
  Size size = options.quick ? quick : full;
  size.epochs = options.count("--epochs").value_or(size.epochs);
  const LabelledImages training = read_data(options, "train", size.training_images);
  const LabelledImages test = read_data(options, "t10k", size.test_images);
  if (test.height != training.height || test.width != training.width) {
    throw BadInput("the training and test images differ in size");
  }

  const nn::Sequence network = make_network(random, training, size.channels);
  train(network, training, size, random);
  if (const auto file = options.path("--save")) {
    from_user([&] { nn::save_safetensors(*file, network.parameters()); });
  }

  // Calibration sees training images only. It finds the range of each tensor between the layers.
  std::vector<std::vector<Tensor>> typical;
  for (std::int64_t first = 0; first < size.channels * 30; first += test_batch) {
    typical.push_back({training.images_at(rows_from(training, first, test_batch))});
  }
  const Graph graph(network, typical.front().front());
  const Rows classes = predict(graph, test);
  options.save("fashion_mnist.png", show(classes, test, !options.path("--data")));
  const double exact = accuracy(classes, test);
  claim_at_least("Test accuracy in percent", exact,
                 options.count("--target").value_or(size.accuracy));

  for (const auto& [metric, calibration] :
       {std::pair{"Points lost in int8, min/max calibration", Calibration::min_max},
        {"Points lost in int8, entropy calibration", Calibration::entropy}}) {
    const Graph small = graph.quantize(typical, {.calibration = calibration});
    claim_below(metric, exact - accuracy(predict(small, test), test), size.int8_loss);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run(
      {.name = "tutorial_fashion_mnist",
       .summary = "Trains a classifier, quantizes it to int8, and compares the accuracies.",
       .body = train_and_quantize,
       .flags = {{"--data", Value::folder,
                  "Four files named like MNIST's (default: Debian's Fashion-MNIST)"},
                 {"--epochs", Value::count, "Passes over the training images (default: 3)"},
                 {"--target", Value::count, "The accuracy to reach, in percent (default: 90)"},
                 {"--save", Value::new_file, "Save the weights, as safetensors"}},
       .image = nullptr},
      argc, argv);
}
