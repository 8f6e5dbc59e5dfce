// SPDX-License-Identifier: Apache-2.0
// Trains a small Single Shot Detector (Liu et al., 2016), and measures it on pictures that it has
// not seen.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "oprt/oprt.h"
#include "tutorials/harness.h"
#include "tutorials/metric.h"
#include "tutorials/pixels.h"
#include "tutorials/precision.h"
#include "tutorials/scenes.h"

namespace {

using namespace oprt;
using namespace oprt::tutorial;

struct Size {
  int side;
  std::int64_t channels;
  int batch;
  int steps;
  int scenes;
  int precision;  ///< The mAP to reach, in percent.
};

constexpr Size full{64, 16, 16, 1000, 5000, 80};
constexpr Size quick{64, 6, 4, 200, 500, 8};

nn::Sequence block(Random& random, std::int64_t inputs, std::int64_t outputs, std::int64_t stride) {
  return {nn::Convolution(random, inputs, outputs, {3, 3},
                          {.stride = {stride, stride}, .padding = {1, 1}}, nn::Bias::without),
          nn::BatchNorm(outputs), relu};
}

struct Prediction {
  Tensor priors;   ///< (1, priors, 4)
  Tensor scores;   ///< (N, classes + 1, priors); the first class is the background.
  Tensor offsets;  ///< (N, priors * 4)
};

/// Looks for objects on two grids: small ones on the finer, and large ones on the coarser.
class Detector : public nn::Module {
 public:
  Detector(Random& random, std::int64_t c, std::int64_t classes) : classes_(classes) {
    add_scale(random,
              {block(random, 3, c, 2), block(random, c, 2 * c, 2), block(random, 2 * c, 2 * c, 1),
               block(random, 2 * c, 4 * c, 2), block(random, 4 * c, 4 * c, 1)},
              4 * c, {0.28F, 0.38F});
    add_scale(random, block(random, 4 * c, 4 * c, 2), 4 * c, {0.48F, 0.7F});
  }

  Prediction operator()(const Tensor& images) const {
    const std::int64_t n = images.shape()[0];
    std::vector<Tensor> priors;
    std::vector<Tensor> rows;
    Tensor x = images - 0.5;
    for (const Scale& scale : scales_) {
      x = scale.body(x);
      priors.push_back(prior_boxes(x, scale.priors));
      // A row for each prior: four offsets, and then the scores.
      rows.push_back(reshape(transpose(scale.head(x), {0, 2, 3, 1}), {n, -1, 5 + classes_}));
    }
    const std::vector<Tensor> parts = split(concatenate(rows, 1), {4, 1 + classes_}, 2);
    return {concatenate(priors, 1), transpose(parts[1], {0, 2, 1}), flatten(parts[0])};
  }

 private:
  struct Scale {
    nn::Sequence body;
    nn::Convolution head;
    PriorBoxOptions priors;
  };

  void add_scale(Random& random, const nn::Sequence& body, std::int64_t channels,
                 const std::vector<float>& sizes) {
    const PriorBoxOptions priors{.sizes = sizes, .ratios = {1, 2, 0.5F}};
    const std::int64_t per_cell = std::ssize(sizes) + std::ssize(priors.ratios) - 1;
    const nn::Convolution head(random, channels, per_cell * (5 + classes_), {3, 3},
                               {.padding = {1, 1}});
    const std::string number = std::to_string(scales_.size());
    scales_.push_back(
        {add_layer("bodies." + number, body), add_layer("heads." + number, head), priors});
  }

  std::int64_t classes_;
  std::vector<Scale> scales_;
};

Tensor loss_of(const Prediction& prediction, const Tensor& objects) {
  // Nearly every prior is background, so only the three hardest for each matched one count.
  const BoxTargets targets =
      box_targets(prediction.priors, objects, prediction.scores,
                  {.negative_mining_ratio = 3, .minimum_negative_samples = 3});
  const Tensor of_classes = cross_entropy(prediction.scores, targets.classes,
                                          {.reduction = Reduction::sum, .ignore_label = -1});
  const Tensor of_boxes =
      smooth_l1(prediction.offsets * targets.mask, targets.offsets, Reduction::sum);
  return (of_classes + of_boxes) / (sum(targets.mask) / 4 + 1);
}

void train(const Detector& detector, const std::vector<Scene>& scenes, const Size& size,
           Random& random) {
  nn::Adam optimizer(detector.trainable());
  for (int step = 0; step < size.steps; ++step) {
    std::vector<Picture> pictures;
    std::vector<SceneObjects> objects;
    for (int i = 0; i < size.batch; ++i) {
      const Scene& scene = scenes[random.integer(0, std::ssize(scenes) - 1)];
      pictures.push_back(scene.picture);
      objects.push_back(scene.objects);
    }
    optimizer.set_rate(0.015 * nn::one_cycle(step, size.steps));
    Tape tape(detector.trainable());
    const Tensor loss = loss_of(detector(to_batch(pictures)), objects_to_tensor(objects));
    optimizer.step(tape.gradients(loss));
    report_progress(step, size.steps, loss.item());
  }
}

SceneObjects detect(const Detector& detector, const Picture& picture) {
  const Prediction p = detector(to_batch({picture}));
  return objects_of(detect_boxes(softmax(p.scores, {.axis = 1}), p.offsets, p.priors,
                                 {.suppression = {.overlap_threshold = 0.45F, .top_k = 100}}))
      .front();
}

Picture show(Picture picture, const SceneObjects& found, bool are_shapes) {
  for (const SceneObject& object : found) {
    if (object.score < 0.5F) continue;
    std::string caption = are_shapes ? shape_names.at(object.label) : std::to_string(object.label);
    caption.append(" ").append(std::to_string(static_cast<int>(100 * object.score))).append("%");
    draw_object(picture, object, caption);
  }
  return picture;
}

struct Data {
  std::vector<Scene> training;
  std::vector<Scene> test;
  int classes = 0;
};

/// Every fifth scene is kept for the test.
Data gather(const Options& options, const Size& size, Random& random) {
  const auto folder = options.path("--data");
  std::vector<Scene> scenes;
  if (folder) scenes = from_user([&] { return read_scenes(*folder, size.side); });
  for (int i = 0; !folder && i < size.scenes; ++i) scenes.push_back(draw_scene(random, size.side));
  Data data;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    for (const SceneObject& object : scenes[i].objects)
      data.classes = std::max(data.classes, object.label + 1);
    (i % 5 == 4 ? data.test : data.training).push_back(std::move(scenes[i]));
  }
  if (std::ranges::all_of(data.test, &SceneObjects::empty, &Scene::objects)) {
    throw BadInput(
        "every fifth picture is for the test, but none of those has an object in a NAME.txt");
  }
  return data;
}

void train_and_detect(const Options& options, Random& random) {
  Size size = options.quick ? quick : full;
  size.steps = options.count("--steps").value_or(size.steps);
  const Data data = gather(options, size, random);
  const Detector detector(random, size.channels, data.classes);
  train(detector, data.training, size, random);

  std::vector<SceneObjects> found;
  std::vector<SceneObjects> truth;
  for (const Scene& scene : data.test) {
    found.push_back(detect(detector, scene.picture));
    truth.push_back(scene.objects);
  }

  const bool are_shapes = !options.path("--data");
  if (options.image) {
    const SceneObjects objects = detect(detector, options.image->stretched(size.side, size.side));
    options.save("ssd.png", show(*options.image, objects, are_shapes));
  } else {
    Picture sheet(4 * 196, 2 * 196, {255, 255, 255});
    for (int i = 0; i < 8 && i < std::ssize(found); ++i) {
      sheet.paste(i % 4 * 196 + 2, i / 4 * 196 + 2,
                  show(data.test[i].picture.square(192), found[i], are_shapes));
    }
    options.save("ssd.png", sheet);
  }
  claim_at_least("mAP at an overlap of 0.5", mean_average_precision(found, truth),
                 options.count("--target").value_or(size.precision) / 100.0);
}

}  // namespace

int main(int argc, char** argv) {
  return run(
      {.name = "tutorial_ssd",
       .summary = "Trains a small SSD detector, and measures its mean average precision (mAP).",
       .body = train_and_detect,
       .flags = {{"--data", Value::folder,
                  "Pictures with YOLO labels: side by side, or in images/ and labels/ (default: "
                  "drawn shapes)"},
                 {"--steps", Value::count, "Batches to train on (default: 1000)"},
                 {"--target", Value::count, "The mAP to reach, in percent (default: 80)"}},
       .image = "A picture to run the trained detector on"},
      argc, argv);
}
