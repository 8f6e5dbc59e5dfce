// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "oprt/nn/module.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/convolution.h"
#include "oprt/ops/normalization.h"
#include "oprt/ops/rnn.h"
#include "oprt/random.h"

// Parameters are float32, and are named "weight" and "bias" unless a layer says otherwise. A
// constructor throws Error for a size below 1; the operator checks the rest at the first call.

namespace oprt::nn {

enum class Bias { with, without };

class Convolution : public Module {
 public:
  /// `window` has a length for each spatial axis, such as {3, 3}.
  Convolution(Random& random, std::int64_t inputs, std::int64_t outputs, const PerAxis& window,
              ConvolutionOptions options = {}, Bias bias = Bias::with);
  Tensor operator()(const Tensor& x) const;

 private:
  ConvolutionOptions options_;
  Tensor weight_;
  Tensor bias_;
};

class TransposedConvolution : public Module {
 public:
  TransposedConvolution(Random& random, std::int64_t inputs, std::int64_t outputs,
                        const PerAxis& window, TransposedConvolutionOptions options = {},
                        Bias bias = Bias::with);
  Tensor operator()(const Tensor& x) const;

 private:
  TransposedConvolutionOptions options_;
  Tensor weight_;
  Tensor bias_;
};

/// PyTorch's `Linear`: it acts on the last axis, so put a Flatten between it and an image.
class Dense : public Module {
 public:
  Dense(Random& random, std::int64_t inputs, std::int64_t outputs, Bias bias = Bias::with);
  Tensor operator()(const Tensor& x) const;

 private:
  Tensor weight_;
  Tensor bias_;
};

/// Also has "running_mean" and "running_var". Unlike PyTorch's, the latter follows the biased
/// variance, and `momentum` is the share of the old value that stays.
class BatchNorm : public Module {
 public:
  explicit BatchNorm(std::int64_t channels, float epsilon = 1e-5F, float momentum = 0.9F);
  Tensor operator()(const Tensor& x) const;

 private:
  BatchNormOptions options_;
  Tensor weight_;
  Tensor bias_;
  Tensor mean_;
  Tensor variance_;
};

/// Over the last axis.
class LayerNorm : public Module {
 public:
  explicit LayerNorm(std::int64_t features, float epsilon = 1e-5F);
  Tensor operator()(const Tensor& x) const;

 private:
  float epsilon_;
  Tensor weight_;
  Tensor bias_;
};

/// As PyTorch's with `affine=True`.
class InstanceNorm : public Module {
 public:
  explicit InstanceNorm(std::int64_t channels, float epsilon = 1e-5F);
  Tensor operator()(const Tensor& x) const;

 private:
  float epsilon_;
  Tensor weight_;
  Tensor bias_;
};

class GroupNorm : public Module {
 public:
  GroupNorm(std::int64_t groups, std::int64_t channels, float epsilon = 1e-5F);
  Tensor operator()(const Tensor& x) const;

 private:
  GroupNormOptions options_;
  Tensor weight_;
  Tensor bias_;
};

/// Has no bias.
class Embedding : public Module {
 public:
  Embedding(Random& random, std::int64_t words, std::int64_t features);
  Tensor operator()(const Tensor& indices) const;

 private:
  Tensor weight_;
};

/// PyTorch's `RNN`, `LSTM` and `GRU`, with their names: "weight_ih_l0", "bias_hh_l1_reverse".
class Recurrent : public Module {
 public:
  Recurrent(Random& random, std::int64_t inputs, const RnnOptions& options);

  /// See rnn().
  RnnResult run(const Tensor& x, const Tensor& state = {}, const Tensor& cell = {}) const;
  /// The output alone, from a state of zeros.
  Tensor operator()(const Tensor& x) const { return run(x).output; }

 private:
  RnnOptions options_;
  std::vector<Tensor> parts_;  ///< In the order that rnn() wants.
};

// The layers below have no parameters.

/// Draws a new mask at each call in training, so it is for one thread at a time.
class Dropout {
 public:
  /// Seeds a generator of its own from `random`. Copies share that.
  explicit Dropout(Random& random, DropoutOptions options = {});
  Tensor operator()(const Tensor& x) const;

 private:
  std::shared_ptr<Random> random_;
  DropoutOptions options_;
};

struct Pooling {
  PoolingOptions options;
  Tensor operator()(const Tensor& x) const;
};

/// Joins all axes after the first.
struct Flatten {
  Tensor operator()(const Tensor& x) const;
};

}  // namespace oprt::nn
