// SPDX-License-Identifier: Apache-2.0
#include "graph/executable.h"

#include <algorithm>
#include <cstring>

#include "core/text.h"
#include "dispatch/execute.h"
#include "engine/engine.h"
#include "oprt/error.h"

namespace oprt {
namespace {

using graph::ValueId;

void copy_values(TensorData& from, TensorData& to) {
  const void* const values = from.storage.read_host();
  std::memcpy(to.storage.write_host(), values, to.storage.bytes());
}

std::ptrdiff_t count_of(const Tensor& wanted, const Tensors& tensors) {
  return std::ranges::count(tensors, TensorData::of(wanted), TensorData::of);
}

}  // namespace

Executable::Executable(graph::Program program)
    : program_(std::move(program)),
      is_computed_(program_.values.size()),
      values_(program_.values.size()),
      steps_(program_.nodes.size()) {
  for (ValueId id = 0; id < values_.size(); ++id) {
    if (!program_.is_constant(id)) continue;
    program_.values[id].wait();  // A run does not ask the engine for the constants.
    values_[id] = TensorData::of(program_.values[id]);
  }
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const graph::Node& node = program_.nodes[i];
    Call& call = steps_[i].call;
    call.caller = node.caller;
    call.inputs.resize(node.inputs.size());
    for (const ValueId id : node.outputs) {
      const Tensor& like = program_.values[id];
      values_[id] = std::make_shared<TensorData>(like.shape(), like.dtype());
      is_computed_[id] = true;
      call.outputs.push_back(values_[id]);
    }
  }
  plan_lifetimes();
}

void Executable::plan_lifetimes() {
  std::vector<bool> is_used_later(values_.size());
  for (const ValueId id : program_.outputs) is_used_later[id] = true;
  for (std::size_t i = steps_.size(); i-- > 0;) {
    const graph::Node& node = program_.nodes[i];
    Step& step = steps_[i];
    for (const ValueId id : node.outputs) {
      if (!is_used_later[id]) step.last_uses.push_back(id);
    }
    for (const ValueId id : node.inputs) {
      if (is_used_later[id] || !is_computed_[id]) continue;
      is_used_later[id] = true;
      step.last_uses.push_back(id);
      // Of several the last wins, which is where a fused convolution has its addend.
      if (std::ranges::count(node.inputs, id) == 1) step.expendable = values_[id].get();
    }
  }
}

void Executable::check(std::string_view what, const Tensors& given,
                       const std::vector<ValueId>& ids) const {
  if (given.size() != ids.size()) {
    throw Error(concat("Graph: it has ", ids.size(), " ", what, ids.size() == 1 ? "" : "s",
                       ", but was given ", given.size()));
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Tensor& x = given[i];
    const Tensor& like = program_.values[ids[i]];
    if (!x.defined()) throw Error(concat("Graph: ", what, " ", i + 1, " is not defined"));
    if (x.is_placeholder()) {
      throw Error(concat("Graph: ", what, " ", i + 1,
                         " has no values; a Graph cannot run inside the tracing of another"));
    }
    if (x.shape() != like.shape() || x.dtype() != like.dtype()) {
      throw Error(concat("Graph: ", what, " ", i + 1, " is ", x.dtype(), " ", x.shape(),
                         ", but it was traced as ", like.dtype(), " ", like.shape()));
    }
  }
}

Tensors Executable::run(const Tensors& inputs, const Observer* observer) const {
  check("input", inputs, program_.inputs);
  Tensors outputs;
  for (const Tensor& like : program_.values_of(program_.outputs)) {
    outputs.push_back(TensorData::handle(std::make_shared<TensorData>(like.shape(), like.dtype())));
  }
  const Dispatch dispatch = current_dispatch();
  push({&inputs, &outputs, dispatch},
       [self = shared_from_this(), inputs, outputs, dispatch, observer] {
         self->compute({&inputs, &outputs, dispatch, observer});
       });
  return outputs;
}

void Executable::run_into(const Tensors& inputs, const Tensors& outputs) const {
  check("input", inputs, program_.inputs);
  check("output", outputs, program_.outputs);
  for (const Tensor& output : outputs) {
    require_writable("Graph", *TensorData::of(output));
    if (count_of(output, inputs) + count_of(output, outputs) > 1) {
      throw Error("Graph: an output is also an input, or another output");
    }
  }
  const Request request{&inputs, &outputs, current_dispatch()};
  // Two pointers fit in a std::function without an allocation.
  push(request, [this, &request] { compute(request); });
  for (const Tensor& output : outputs) output.wait();
}

void Executable::push(const Request& request, std::function<void()> work) const {
  thread_local std::vector<VariablePtr> reads;
  thread_local std::vector<VariablePtr> writes;
  reads.clear();
  writes.assign(1, turn_);
  for (const Tensor& x : *request.inputs) reads.push_back(TensorData::of(x)->variable);
  for (const Tensor& y : *request.outputs) writes.push_back(TensorData::of(y)->variable);
  global_engine().push(std::move(work), reads, writes);
}

void Executable::compute(const Request& request) const {
  try {
    for (std::size_t i = 0; i < program_.inputs.size(); ++i) {
      const ValueId id = program_.inputs[i];
      values_[id] = TensorData::of((*request.inputs)[i]);
      if (request.observer) (*request.observer)(id, *values_[id]);
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) compute_step(i, request);
    deliver(*request.outputs);
  } catch (...) {
    clean_up();
    throw;
  }
  clean_up();
}

void Executable::compute_step(std::size_t index, const Request& request) const {
  const graph::Node& node = program_.nodes[index];
  Step& step = steps_[index];
  for (std::size_t i = 0; i < node.inputs.size(); ++i)
    step.call.inputs[i] = values_[node.inputs[i]];
  // The debug check needs every input again after the kernel.
  step.call.expendable = request.dispatch.debug_check ? nullptr : step.expendable;
  execute(*node.op, step.call, request.dispatch);
  if (request.observer) {
    for (const ValueId id : node.outputs) (*request.observer)(id, *values_[id]);
  }
  for (const ValueId id : step.last_uses) values_[id]->storage.release();
}

void Executable::deliver(const Tensors& outputs) const {
  const std::vector<ValueId>& ids = program_.outputs;
  for (auto id = ids.begin(); id != ids.end(); ++id) {
    TensorData& to = *TensorData::of(outputs[id - ids.begin()]);
    if (is_computed_[*id] && std::find(id + 1, ids.end(), *id) == ids.end()) {
      to.storage.take(values_[*id]->storage);
    } else {
      copy_values(*values_[*id], to);
    }
  }
}

void Executable::clean_up() const {
  for (const ValueId id : program_.inputs) values_[id] = nullptr;
  for (Step& step : steps_) {
    std::ranges::fill(step.call.inputs, nullptr);
    for (const TensorDataPtr& output : step.call.outputs) output->storage.release();
  }
}

}  // namespace oprt
