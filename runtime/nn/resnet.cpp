// SPDX-License-Identifier: Apache-2.0
#include "oprt/resnet.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/nn/safetensors.h"
#include "oprt/ops.h"

namespace oprt {
namespace {

struct Design {
  int depth;
  bool bottleneck;
  std::array<int, 4> blocks;  ///< In each stage.
};

constexpr std::array designs{Design{18, false, {2, 2, 2, 2}}, Design{34, false, {3, 4, 6, 3}},
                             Design{50, true, {3, 4, 6, 3}}, Design{101, true, {3, 4, 23, 3}},
                             Design{152, true, {3, 8, 36, 3}}};

/// A convolution that keeps the size, but for its stride, and the batch norm after it.
struct Unit {
  std::string convolution;
  std::string norm;
  std::int64_t inputs;
  std::int64_t outputs;
  std::int64_t window;
  std::int64_t stride;
  float gain = 1;  ///< About what the batch norm's weight starts as.
};

/// relu(branch(x) + x), with ReLUs within the branch, and x through `projection` if there is one.
struct Block {
  std::vector<Unit> branch;
  std::optional<Unit> projection;
};

constexpr std::int64_t stem_width = 64;

Unit stem() {
  return {"conv1", "bn1", 3, stem_width, 7, 2};
}

Block make_block(const std::string& at, bool bottleneck, std::int64_t inputs, std::int64_t width,
                 std::int64_t stride) {
  Block block;
  std::int64_t channels = inputs;
  const auto append = [&](std::int64_t outputs, std::int64_t window, std::int64_t step) {
    const std::size_t n = block.branch.size() + 1;
    block.branch.push_back(
        {concat(at, "conv", n), concat(at, "bn", n), channels, outputs, window, step});
    channels = outputs;
  };
  if (bottleneck) append(width, 1, 1);
  append(width, 3, stride);
  append(bottleneck ? 4 * width : width, bottleneck ? 1 : 3, 1);
  // A weak branch keeps the sums of many blocks from growing without bound.
  block.branch.back().gain = 0.25F;
  if (channels != inputs) {
    block.projection = {
        at + "downsample.0", at + "downsample.1", inputs, channels, 1, stride, 0.7F};
  }
  return block;
}

std::vector<Block> blocks_of(int depth) {
  const auto* const design = std::ranges::find(designs, depth, &Design::depth);
  if (design == designs.end()) {
    throw Error(concat("ResNet: depth is ", depth, ", but must be 18, 34, 50, 101 or 152"));
  }
  std::vector<Block> blocks;
  for (std::size_t stage = 0; stage < design->blocks.size(); ++stage) {
    for (int i = 0; i < design->blocks[stage]; ++i) {
      const std::int64_t inputs = blocks.empty() ? stem_width : blocks.back().branch.back().outputs;
      blocks.push_back(make_block(concat("layer", stage + 1, ".", i, "."), design->bottleneck,
                                  inputs, stem_width << stage, stage > 0 && i == 0 ? 2 : 1));
    }
  }
  return blocks;
}

/// The deepest design whose last convolution of the third stage is there, as that tells them apart.
ResNetOptions options_of(const Parameters& tensors) {
  ResNetOptions options;
  for (const Design& design : designs) {
    const int last = design.bottleneck ? 3 : 2;
    if (tensors.contains(concat("layer3.", design.blocks[2] - 1, ".conv", last, ".weight"))) {
      options.depth = design.depth;
    }
  }
  const auto found = tensors.find("fc.weight");
  if (found != tensors.end()) {
    const Shape& shape = found->second.shape();
    // Fewer features are no ResNet's, and would let a small file ask for much memory.
    if (shape.rank() == 2 && shape[0] > 0 && shape[1] >= 512) options.classes = shape[0];
  }
  return options;
}

/// He's initialisation, which keeps the variance of the signal through a ReLU.
Tensor draw_weight(Random& random, const Shape& shape) {
  const std::int64_t fan_in = shape.elements() / shape[0];
  const float bound = std::sqrt(6 / static_cast<float>(fan_in));
  return random.uniform(shape, -bound, bound);
}

Tensor run_unit(const nn::Module& network, const Unit& unit, const Tensor& x) {
  const std::int64_t padding = unit.window / 2;
  const Tensor y =
      convolution(x, network.parameter(unit.convolution + ".weight"), {},
                  {.stride = {unit.stride, unit.stride}, .padding = {padding, padding}});
  const auto norm = [&](const char* name) { return network.parameter(unit.norm + name); };
  return batch_norm(y, norm(".weight"), norm(".bias"), norm(".running_mean"), norm(".running_var"),
                    {.epsilon = 1e-5F, .fix_gamma = false});
}

Tensor run_block(const nn::Module& network, const Block& block, const Tensor& x) {
  Tensor y = run_unit(network, block.branch.front(), x);
  for (std::size_t i = 1; i < block.branch.size(); ++i)
    y = run_unit(network, block.branch[i], relu(y));
  return relu(add(y, block.projection ? run_unit(network, *block.projection, x) : x));
}

}  // namespace

ResNet::ResNet(Random& random, const ResNetOptions& options) : options_(options) {
  if (options.classes < 1) {
    throw Error(concat("ResNet: classes is ", options.classes, ", but must be at least 1"));
  }
  const auto draw_unit = [&](const Unit& unit) {
    add_trainable(unit.convolution + ".weight",
                  draw_weight(random, {unit.outputs, unit.inputs, unit.window, unit.window}));
    // Not ones and zeros, which would hide a kernel that mixed the four up.
    const Shape channels{unit.outputs};
    add_trainable(unit.norm + ".weight",
                  random.uniform(channels, 0.8F * unit.gain, 1.2F * unit.gain));
    add_trainable(unit.norm + ".bias", random.uniform(channels, -0.1F, 0.1F));
    add_statistic(unit.norm + ".running_mean", random.uniform(channels, -0.1F, 0.1F));
    add_statistic(unit.norm + ".running_var", random.uniform(channels, 0.8F, 1.2F));
  };
  const std::vector<Block> blocks = blocks_of(options.depth);
  draw_unit(stem());
  for (const Block& block : blocks) {
    for (const Unit& unit : block.branch) draw_unit(unit);
    if (block.projection) draw_unit(*block.projection);
  }
  const std::int64_t features = blocks.back().branch.back().outputs;
  add_trainable("fc.weight", draw_weight(random, {options.classes, features}));
  add_trainable("fc.bias", random.uniform({options.classes}, -0.1F, 0.1F));
}

ResNet ResNet::load(const std::filesystem::path& file) {
  const Parameters tensors = nn::load_safetensors(file).tensors;
  Random random(0);
  ResNet network(random, options_of(tensors));
  try {
    nn::assign_parameters(network.parameters(), tensors);
  } catch (const Error& error) {
    throw Error(concat("cannot load '", file.string(), "' as ResNet-", network.options_.depth, ": ",
                       error.message()),
                error);
  }
  return network;
}

Tensor ResNet::operator()(const Tensor& images) const {
  Tensor x = relu(run_unit(*this, stem(), images));
  x = pooling(x, {.window = {3, 3}, .stride = {2, 2}, .padding = {1, 1}});
  for (const Block& block : blocks_of(options_.depth)) x = run_block(*this, block, x);
  x = pooling(x, {.kind = PoolingKind::average, .global = true});
  return fully_connected(x, parameter("fc.weight"), parameter("fc.bias"));
}

}  // namespace oprt
