// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "oprt/tensor.h"

namespace oprt {

struct GraphOptions {
  /// Fold batch norm into the convolution before it, and join a sum and an activation to that.
  bool fuse = true;
};

/// How the range of each int8 tensor is chosen from the values seen.
enum class Calibration {
  min_max,  ///< Their whole range.
  entropy,  ///< The range that keeps their distribution best, clipping rare large values.
};

struct QuantizeOptions {
  Calibration calibration = Calibration::min_max;
};

/// A function of tensors, fixed for inference on inputs of one shape and type. It holds copies of
/// the parameters as they were when it was traced, and has no gradient. Copies of a Graph share it;
/// any thread may run it, and its runs take turns.
class Graph {
 public:
  using Function = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;

  /// Calls `function` once, outside training, on placeholders like `examples`, and keeps the
  /// operators that its results need. Throws Error if it reads a value that depends on an input.
  Graph(const Function& function, const std::vector<Tensor>& examples,
        const GraphOptions& options = {});
  Graph(const std::function<Tensor(const Tensor&)>& function, const Tensor& example,
        const GraphOptions& options = {});

  /// Returns at once, like an operator.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs) const;

  /// For a graph with one input and one output.
  Tensor operator()(const Tensor& input) const;

  /// Overwrites `outputs`, such as those of an earlier run, and waits for them. After its first few
  /// calls it allocates nothing.
  void run_into(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs) const;

  /// A graph with the same inputs and outputs whose convolutions and products with a constant
  /// matrix compute in int8. Each of `batches` holds typical values for every input. Throws Error
  /// if there are none of those.
  Graph quantize(const std::vector<std::vector<Tensor>>& batches,
                 const QuantizeOptions& options = {}) const;

  /// Its operators in order, each with its attributes, as in "softmax axis=-1".
  std::vector<std::string> operators() const;

 private:
  explicit Graph(std::shared_ptr<const class Executable> executable);

  std::shared_ptr<const class Executable> executable_;
};

}  // namespace oprt
