// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "dispatch/recorder.h"

namespace oprt {

struct GradientTable {
  Tensors watched;  ///< Keeps the keys below from being reused.
  std::unordered_map<const TensorData*, Tensor> gradients;
};

/// The operators between some watched tensors and whatever has been computed from them.
class Recording final : public Recorder {
 public:
  explicit Recording(Tensors watched);
  ~Recording() override;

  void record(const OperatorPtr& op, const Call& call) override;

  /// Whether `tensor` is watched, or computed from what is.
  bool tracks(const TensorData& tensor) const { return tracked_.contains(&tensor); }

  /// Stops, and runs the operators backwards from these outputs, each with its gradient or none.
  GradientTable differentiate(const std::vector<std::pair<Tensor, Tensor>>& outputs);

 private:
  struct Step {
    OperatorPtr op;
    Call call;
  };
  using Sums = std::unordered_map<const TensorData*, Tensor>;

  void run_backwards(const Step& step, Sums& sums) const;
  void forget_last_step();

  Tensors watched_;
  std::vector<Step> steps_;
  std::unordered_set<const TensorData*> tracked_;
};

/// Throws Error, starting with `writer`, if this thread's Tape would record arithmetic on
/// `operand`. The result of that could not be written in place.
void require_constant(std::string_view writer, const TensorData& operand);

}  // namespace oprt
