// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "oprt/tensor.h"

namespace oprt {

/// The gradients of the tensors that a Tape watched.
class Gradients {
 public:
  /// Zeros if the output did not depend on `watched`. Throws Error if it was not watched.
  Tensor operator[](const Tensor& watched) const;

 private:
  friend class Tape;
  std::shared_ptr<const struct GradientTable> table_;
};

/// Records the operators that this thread applies to the watched tensors, and to what comes of
/// them. While it records, the thread is in training.
///
///     Tape tape(parameters);
///     const Tensor loss = cross_entropy(network(images), labels);
///     optimizer.step(tape.gradients(loss));
///
/// Until the recording ends, it is an Error to write in place to a tensor that is watched or that a
/// recorded operator took or gave, or to write a recorded result into another tensor.
class Tape {
 public:
  /// Throws Error if a tensor is not floating, or if this thread is already recording.
  explicit Tape(const std::vector<Tensor>& watched);
  explicit Tape(const Parameters& watched);
  explicit Tape(std::initializer_list<Tensor> watched) : Tape(std::vector(watched)) {}
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  /// Ends the recording, so it can be called once. Differentiates the sum of `output`, weighted by
  /// `output_gradient` if that is defined. Throws Error if `output` was not recorded.
  Gradients gradients(const Tensor& output, const Tensor& output_gradient = {});

  /// The same for several outputs, each with its gradient. One at least must have been recorded.
  Gradients gradients_of(const std::vector<std::pair<Tensor, Tensor>>& outputs);

 private:
  std::unique_ptr<class Recording> recording_;
};

/// Whether this thread's dropout drops, and its batch_norm uses the statistics of the batch: as the
/// innermost TrainingScope says, else whether a Tape is recording.
bool is_training();

class TrainingScope {
 public:
  explicit TrainingScope(bool training);
  TrainingScope(const TrainingScope&) = delete;
  TrainingScope& operator=(const TrainingScope&) = delete;
  ~TrainingScope();

 private:
  const TrainingScope* outer_;
  bool training_;

  friend bool is_training();
};

/// While it lives, this thread's Tape records nothing, and no longer puts it in training.
class PauseScope {
 public:
  PauseScope();
  PauseScope(const PauseScope&) = delete;
  PauseScope& operator=(const PauseScope&) = delete;
  ~PauseScope();
};

}  // namespace oprt
