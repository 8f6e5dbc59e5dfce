// SPDX-License-Identifier: Apache-2.0
#include "testing/cases.h"

#include <algorithm>
#include <vector>

namespace oprt::test {
namespace {

bool coin(Random& random) {
  return random.integer(0, 1) == 1;
}

PerAxis random_pair(Random& random, std::int64_t low, std::int64_t high) {
  return {random.integer(low, high), random.integer(low, high)};
}

/// An input length that a window spanning `reach` fits into.
std::int64_t random_side(Random& random, std::int64_t reach, std::int64_t padding) {
  return std::max<std::int64_t>(reach - 2 * padding, 1) + random.integer(0, 7);
}

}  // namespace

Shape random_shape(Random& random) {
  std::vector<std::int64_t> lengths(random.integer(1, 4));
  for (std::int64_t& length : lengths) length = random.integer(1, 5);
  // One long axis, so that kernels meet both whole vectors and a remainder.
  lengths[random.integer(0, std::ssize(lengths) - 1)] = random.integer(1, 70);
  return Shape(lengths);
}

ConvolutionCase random_convolution(Random& random) {
  const PerAxis window = random_pair(random, 1, 3);
  const ConvolutionOptions options{
      .stride = random_pair(random, 1, 3),
      .padding = random_pair(random, 0, 2),
      .dilation = coin(random) ? PerAxis{1, 1} : random_pair(random, 1, 2),
      .groups = coin(random) ? 1 : random.integer(2, 4)};
  const std::int64_t most = 20 / options.groups;
  const std::int64_t depth = random.integer(1, most);
  const std::int64_t filters = random.integer(1, most) * options.groups;
  const auto side = [&](std::size_t axis) {
    const std::int64_t reach = (window[axis] - 1) * options.dilation[axis] + 1;
    return random_side(random, reach, options.padding[axis]);
  };
  return {
      .x = random.uniform({random.integer(1, 2), depth * options.groups, side(0), side(1)}, -1, 1),
      .weight = random.uniform({filters, depth, window[0], window[1]}, -1, 1),
      .bias = coin(random) ? random.uniform({filters}, -1, 1) : Tensor(),
      .options = options};
}

PoolingCase random_pooling(Random& random) {
  const PerAxis window = random_pair(random, 1, 4);
  const PerAxis padding{random.integer(0, window[0] - 1), random.integer(0, window[1] - 1)};
  const Shape shape{random.integer(1, 2), random.integer(1, 20),
                    random_side(random, window[0], padding[0]),
                    random_side(random, window[1], padding[1])};
  return {.x = random.uniform(shape, -1, 1),
          .options = {.kind = coin(random) ? PoolingKind::max : PoolingKind::average,
                      .window = window,
                      .stride = random_pair(random, 1, 3),
                      .padding = padding,
                      .count_padding = coin(random)}};
}

int run_every_operator(Random& random) {
  const ConvolutionCase convolved = random_convolution(random);
  const PoolingCase pooled = random_pooling(random);
  const Shape shape = random_shape(random);
  const Tensor x = random.uniform(shape, -4, 4);
  const std::int64_t axis = random.integer(0, static_cast<int>(shape.rank()) - 1);
  const std::vector per_channel{
      random.uniform({shape[axis]}, -2, 2), random.uniform({shape[axis]}, -2, 2),
      random.uniform({shape[axis]}, -2, 2), random.uniform({shape[axis]}, 0, 2)};
  const Tensor weight = random.uniform({random.integer(1, 20), shape[shape.rank() - 1]}, -1, 1);
  const Tensor bias = coin(random) ? random.uniform({weight.shape()[0]}, -1, 1) : Tensor();

  const std::vector results{
      activation(x, static_cast<ActivationKind>(random.integer(0, 2))),
      add(x, random.uniform(shape, -1, 1)),
      batch_norm(x, per_channel[0], per_channel[1], per_channel[2], per_channel[3],
                 {.axis = axis, .fix_gamma = false}),
      convolution(convolved.x, convolved.weight, convolved.bias, convolved.options),
      fully_connected(x, weight, bias, {.flatten = false}),
      pooling(pooled.x, pooled.options),
      softmax(x, {.axis = axis}),
  };
  for (const Tensor& result : results) result.wait();
  return static_cast<int>(results.size());
}

}  // namespace oprt::test
