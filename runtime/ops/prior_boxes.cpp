// SPDX-License-Identifier: Apache-2.0
#include "ops/prior_boxes.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/number.h"

namespace oprt::ops {

Types PriorBoxes::infer(const Types& inputs) const {
  const Shape& shape = inputs[0].shape;
  if (shape.rank() != 4) throw Error(concat("the input is ", shape, ", but must be (N, C, H, W)"));
  require_positive_values("sizes", options_.sizes);
  require_positive_values("ratios", options_.ratios);
  for (const float step : options_.steps) require_not_negative("a step", step);
  for (const float offset : options_.offsets) require_fraction("an offset", offset);
  return {
      {{1, checked_product(shape[2] * shape[3], boxes_per_cell()), 4}, require_floating(inputs)}};
}

void PriorBoxes::reference(const Call& call) const {
  run_on_host(*this, call);
}

Index PriorBoxes::boxes_per_cell() const {
  return std::ssize(options_.sizes) + std::ssize(options_.ratios) - 1;
}

std::vector<Box> PriorBoxes::centred_boxes(Index rows, Index columns) const {
  // Sizes are fractions of the image's height, and ratios hold in pixels.
  const double aspect = static_cast<double>(rows) / static_cast<double>(columns);
  std::vector<Box> boxes;
  const auto add = [&](double size, double ratio) {
    boxes.push_back(Box::around(0, 0, size * aspect * std::sqrt(ratio), size / std::sqrt(ratio)));
  };
  for (const float size : options_.sizes) add(size, options_.ratios[0]);
  for (const float ratio : std::span(options_.ratios).subspan(1)) add(options_.sizes[0], ratio);
  return boxes;
}

double PriorBoxes::spacing(std::size_t axis, Index cells) const {
  return options_.steps[axis] > 0 ? options_.steps[axis] : 1 / static_cast<double>(cells);
}

}  // namespace oprt::ops

oprt::Tensor oprt::prior_boxes(const Tensor& features, const PriorBoxOptions& options) {
  return invoke<ops::PriorBoxes>({features}, options);
}
