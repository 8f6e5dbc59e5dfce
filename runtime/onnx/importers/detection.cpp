// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <limits>
#include <utility>

#include "onnx/importers/tensors.h"
#include "ops/boxes.h"

// The length of the result depends on the values, so this works on the host and waits for them.

namespace oprt::onnx {
namespace {

using ops::Box;

std::vector<Box> read_boxes(const Tensor& boxes, bool has_centres) {
  const std::vector<double> values = boxes.to_doubles();
  std::vector<Box> read(values.size() / 4);
  for (std::size_t i = 0; i < read.size(); ++i) {
    const double* v = &values[4 * i];
    read[i] = has_centres ? Box::around(v[0], v[1], v[2], v[3])
                          : Box{std::min(v[0], v[2]), std::min(v[1], v[3]), std::max(v[0], v[2]),
                                std::max(v[1], v[3])};
  }
  return read;
}

struct Limits {
  Index boxes;
  double overlap;
  double score;
};

Integers survivors(std::span<const Box> boxes, std::span<const double> scores,
                   const Limits& limits) {
  Integers candidates;
  for (Index i = 0; i < std::ssize(scores); ++i) {
    if (scores[i] > limits.score) candidates.push_back(i);
  }
  std::ranges::sort(candidates, {}, [&](Index i) { return std::pair(-scores[i], i); });
  Integers kept;
  for (const Index candidate : candidates) {
    if (std::ssize(kept) >= limits.boxes) break;
    const auto hides = [&](Index i) { return boxes[i].overlap(boxes[candidate]) > limits.overlap; };
    if (std::ranges::none_of(kept, hides)) kept.push_back(candidate);
  }
  return kept;
}

Tensors suppress(const Node& node) {
  const Tensor scores = node.input(1);
  require_rank("scores", scores, 3, 3);
  const Index classes = scores.shape()[1];
  const Index count = scores.shape()[2];
  ops::require_shape("boxes", node.input(0).shape(), {scores.shape()[0], count, 4});
  const Limits limits{
      .boxes = node.has_input(2) ? node.input_integer(2) : 0,
      .overlap = node.has_input(3) ? node.input(3).item() : 0,
      .score = node.has_input(4) ? node.input(4).item() : -std::numeric_limits<double>::infinity()};

  const std::vector<Box> boxes = read_boxes(node.input(0), node.flag("center_point_box"));
  const std::vector<double> values = scores.to_doubles();
  Integers rows;
  for (Index list = 0; list * count < std::ssize(values); ++list) {
    const Index image = list / classes;
    for (const Index box : survivors(std::span(boxes).subspan(image * count, count),
                                     std::span(values).subspan(list * count, count), limits)) {
      rows.insert(rows.end(), {image, list % classes, box});
    }
  }
  return {Tensor::from({std::ssize(rows) / 3, 3}, rows)};
}

constexpr auto table = std::to_array<Importer>({
    {"NonMaxSuppression", suppress, 5, "center_point_box"},
});

}  // namespace

Importers detection_importers() {
  return table;
}

}  // namespace oprt::onnx
