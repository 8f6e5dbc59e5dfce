// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oprt/autograd.h"
#include "oprt/tensor.h"

namespace oprt::nn {

/// Changes parameters in place, with one operator for each.
///
///     nn::Adam optimizer(network.trainable(), {.rate = 1e-3});
///     Tape tape(network.trainable());
///     const Tensor loss = cross_entropy(network(images), labels);
///     optimizer.step(tape.gradients(loss));
class Optimizer {
 public:
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;
  virtual ~Optimizer();

  double rate() const { return rate_; }
  /// For the steps that follow. Throws Error if it is negative or not finite.
  void set_rate(double rate);

  /// Waits for the gradients. Throws Error, and changes nothing, if one of them holds an error, or
  /// if a parameter was not watched or is still being recorded.
  void step(const Gradients& gradients);

 protected:
  /// `name` is a string literal. Each parameter gets `moments` tensors of zeros. One that has
  /// several names is changed once.
  Optimizer(const char* name, const Parameters& parameters, int moments, double rate);

  /// From a parameter, its gradient and its moments, gives the new parameter and moments. `step`
  /// counts from 1.
  virtual std::vector<Tensor> update(const std::vector<Tensor>& inputs,
                                     std::int64_t step) const = 0;

 private:
  struct Slot {
    std::string name;
    Tensor parameter;
    std::vector<Tensor> moments;
  };

  const char* name_;
  std::vector<Slot> slots_;
  double rate_ = 0;
  std::int64_t steps_ = 0;
};

struct SgdOptions {
  double rate = 0.01;
  double momentum = 0;  ///< From 0 to below 1.
  double weight_decay = 0;
};

/// velocity = momentum * velocity + gradient + weight_decay * parameter, and the parameter falls by
/// rate * velocity.
class Sgd final : public Optimizer {
 public:
  explicit Sgd(const Parameters& parameters, const SgdOptions& options = {});

 private:
  std::vector<Tensor> update(const std::vector<Tensor>& inputs, std::int64_t step) const override;

  SgdOptions options_;
};

struct AdamOptions {
  double rate = 1e-3;
  double beta1 = 0.9;     ///< From 0 to below 1.
  double beta2 = 0.999;   ///< From 0 to below 1.
  double epsilon = 1e-8;  ///< Above 0.
  /// As in AdamW: each step also takes rate * weight_decay of the parameter away.
  double weight_decay = 0;
};

/// Kingma and Ba, 2014.
class Adam final : public Optimizer {
 public:
  explicit Adam(const Parameters& parameters, const AdamOptions& options = {});

 private:
  std::vector<Tensor> update(const std::vector<Tensor>& inputs, std::int64_t step) const override;

  AdamOptions options_;
};

/// A factor for the rate at `step`, from 0 to `steps` - 1: it rises in a line to 1 over the first
/// fifth, and falls in a line to nearly 0. Throws Error for any other step.
double one_cycle(std::int64_t step, std::int64_t steps);

}  // namespace oprt::nn
