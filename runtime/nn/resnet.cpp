// SPDX-License-Identifier: Apache-2.0
#include "oprt/resnet.h"

#include <array>
#include <cmath>
#include <vector>

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/ops.h"

namespace oprt {
namespace {

using Parameters = std::map<std::string, Tensor>;

/// A convolution that keeps the size, but for its stride, and the batch norm after it.
struct Unit {
  std::string convolution;
  std::string norm;
  std::int64_t inputs;
  std::int64_t outputs;
  std::int64_t window;
  std::int64_t stride;
};

/// relu(second(relu(first(x))) + x), with x through `projection` where the shape changes.
struct Block {
  Unit first;
  Unit second;
  Unit projection;

  bool projects() const { return first.stride != 1; }
};

constexpr std::int64_t stem_width = 64;
constexpr std::int64_t last_width = 512;

Unit stem() {
  return {"conv1", "bn1", 3, stem_width, 7, 2};
}

std::vector<Block> blocks_of(int depth) {
  if (depth != 18 && depth != 34) {
    throw Error(concat("ResNet: depth is ", depth, ", but must be 18 or 34"));
  }
  const std::array counts = depth == 18 ? std::array{2, 2, 2, 2} : std::array{3, 4, 6, 3};
  std::vector<Block> blocks;
  std::int64_t width = stem_width;
  for (std::size_t stage = 0; stage < counts.size(); ++stage) {
    for (int i = 0; i < counts[stage]; ++i) {
      const std::string at = concat("layer", stage + 1, ".", i, ".");
      const std::int64_t stride = stage > 0 && i == 0 ? 2 : 1;
      const std::int64_t wider = width * stride;
      blocks.push_back({{at + "conv1", at + "bn1", width, wider, 3, stride},
                        {at + "conv2", at + "bn2", wider, wider, 3, 1},
                        {at + "downsample.0", at + "downsample.1", width, wider, 1, stride}});
      width = wider;
    }
  }
  return blocks;
}

/// He's initialisation, which keeps the variance of the signal through a ReLU.
Tensor draw_weight(Random& random, const Shape& shape) {
  const std::int64_t fan_in = shape.elements() / shape[0];
  const float bound = std::sqrt(6 / static_cast<float>(fan_in));
  return random.uniform(shape, -bound, bound);
}

void draw_unit(Parameters& parameters, Random& random, const Unit& unit, float gain) {
  parameters[unit.convolution + ".weight"] =
      draw_weight(random, {unit.outputs, unit.inputs, unit.window, unit.window});
  // Not ones and zeros, which would hide a kernel that mixed the four up.
  const Shape channels{unit.outputs};
  parameters[unit.norm + ".weight"] = random.uniform(channels, 0.8F * gain, 1.2F * gain);
  parameters[unit.norm + ".bias"] = random.uniform(channels, -0.1F, 0.1F);
  parameters[unit.norm + ".running_mean"] = random.uniform(channels, -0.1F, 0.1F);
  parameters[unit.norm + ".running_var"] = random.uniform(channels, 0.8F, 1.2F);
}

Tensor run_unit(const Parameters& parameters, const Unit& unit, const Tensor& x) {
  const std::int64_t padding = unit.window / 2;
  const Tensor y =
      convolution(x, parameters.at(unit.convolution + ".weight"), {},
                  {.stride = {unit.stride, unit.stride}, .padding = {padding, padding}});
  return batch_norm(y, parameters.at(unit.norm + ".weight"), parameters.at(unit.norm + ".bias"),
                    parameters.at(unit.norm + ".running_mean"),
                    parameters.at(unit.norm + ".running_var"),
                    {.epsilon = 1e-5F, .fix_gamma = false});
}

}  // namespace

ResNet::ResNet(Random& random, const ResNetOptions& options) : options_(options) {
  if (options.classes < 1) {
    throw Error(concat("ResNet: classes is ", options.classes, ", but must be at least 1"));
  }
  draw_unit(parameters_, random, stem(), 1);
  for (const Block& block : blocks_of(options.depth)) {
    draw_unit(parameters_, random, block.first, 1);
    // A weak branch keeps the sums of 16 blocks from growing without bound.
    draw_unit(parameters_, random, block.second, 0.25F);
    if (block.projects()) draw_unit(parameters_, random, block.projection, 0.7F);
  }
  parameters_["fc.weight"] = draw_weight(random, {options.classes, last_width});
  parameters_["fc.bias"] = random.uniform({options.classes}, -0.1F, 0.1F);
}

Tensor ResNet::operator()(const Tensor& images) const {
  Tensor x = relu(run_unit(parameters_, stem(), images));
  x = pooling(x, {.window = {3, 3}, .stride = {2, 2}, .padding = {1, 1}});
  for (const Block& block : blocks_of(options_.depth)) {
    const Tensor hidden = relu(run_unit(parameters_, block.first, x));
    const Tensor branch = run_unit(parameters_, block.second, hidden);
    x = relu(add(branch, block.projects() ? run_unit(parameters_, block.projection, x) : x));
  }
  x = pooling(x, {.kind = PoolingKind::average, .global = true});
  return fully_connected(x, parameters_.at("fc.weight"), parameters_.at("fc.bias"));
}

}  // namespace oprt
