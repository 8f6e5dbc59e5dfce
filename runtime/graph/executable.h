// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <vector>

#include "dispatch/dispatch.h"
#include "graph/program.h"

namespace oprt {

/// A Program, ready to run as one piece of the engine's work. A value's memory goes back to the
/// pool after its last use.
class Executable : public std::enable_shared_from_this<Executable> {
 public:
  /// Is shown each value that is not a constant, on the engine's thread.
  using Observer = std::function<void(graph::ValueId, TensorData&)>;

  explicit Executable(graph::Program program);

  const graph::Program& program() const { return program_; }

  /// Returns at once. `observer`, if given, must live until the outputs have been waited for.
  Tensors run(const Tensors& inputs, const Observer* observer = nullptr) const;
  void run_into(const Tensors& inputs, const Tensors& outputs) const;

 private:
  struct Request {
    const Tensors* inputs;
    const Tensors* outputs;
    Dispatch dispatch;
    const Observer* observer = nullptr;
  };
  struct Step {
    Call call;
    std::vector<graph::ValueId> last_uses;
    const TensorData* expendable = nullptr;
  };

  void plan_lifetimes();
  void check(std::string_view what, const Tensors& given,
             const std::vector<graph::ValueId>& ids) const;
  void push(const Request& request, std::function<void()> work) const;

  // These run on the engine, which gives each run `turn_` alone.
  void compute(const Request& request) const;
  void compute_step(std::size_t index, const Request& request) const;
  void deliver(const Tensors& outputs) const;
  void clean_up() const;

  graph::Program program_;
  std::vector<bool> is_computed_;  ///< For each value: neither a constant nor an input.
  VariablePtr turn_ = std::make_shared<Variable>();
  mutable std::vector<TensorDataPtr> values_;
  mutable std::vector<Step> steps_;
};

}  // namespace oprt
