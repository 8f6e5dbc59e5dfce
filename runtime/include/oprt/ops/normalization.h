// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/tensor.h"

// Variances are biased: they divide by the number of values.

namespace oprt {

struct BatchNormOptions {
  float epsilon = 1e-3F;
  std::int64_t axis = 1;  ///< Of the channels.
  bool fix_gamma = true;  ///< Take gamma as 1, whatever it holds, and give it no gradient.
  float momentum = 0.9F;
  bool use_global_stats = false;  ///< Use `mean` and `variance` in training too, and keep them.
};

/// gamma * (x - mean) / sqrt(variance + epsilon) + beta, each of the four with a value per channel.
///
/// In training the batch's own mean and variance are used, and the given ones are written in place:
/// moving = momentum * moving + (1 - momentum) * batch. They never get a gradient.
Tensor batch_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta, const Tensor& mean,
                  const Tensor& variance, const BatchNormOptions& options = {});

struct LayerNormOptions {
  std::int64_t axis = -1;
  float epsilon = 1e-5F;
};

/// Normalises along one axis. `gamma` and `beta` have its length.
Tensor layer_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                  const LayerNormOptions& options = {});

struct InstanceNormOptions {
  float epsilon = 1e-3F;
};

/// Normalises each channel of each sample of `x` (N, C, ...). `gamma` and `beta` are (C).
Tensor instance_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                     const InstanceNormOptions& options = {});

struct GroupNormOptions {
  std::int64_t groups = 1;
  float epsilon = 1e-5F;
};

/// Normalises each group of channels of each sample of `x` (N, C, ...). `gamma` and `beta` have a
/// value for each group, as in MXNet 1, or for each channel, as in MXNet 2.
Tensor group_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                  const GroupNormOptions& options = {});

/// Over the whole sample; the channels at each position; the positions of each channel.
enum class L2Mode { instance, channel, spatial };

struct L2NormalizationOptions {
  L2Mode mode = L2Mode::instance;
  float epsilon = 1e-10F;
};

/// x / sqrt(sum of squares + epsilon), for `x` (N, C, ...).
Tensor l2_normalization(const Tensor& x, const L2NormalizationOptions& options = {});

struct LrnOptions {
  std::int64_t size = 0;  ///< Required. An even one reaches one channel further up than down.
  float alpha = 1e-4F;
  float beta = 0.75F;
  float k = 2;
};

/// x * (k + alpha / size * the sum of squares over `size` channels)^-beta, for `x` (N, C, ...).
Tensor lrn(const Tensor& x, const LrnOptions& options);

}  // namespace oprt
