// SPDX-License-Identifier: Apache-2.0
#include "cli/bench/trials.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "cli/bench/operators.h"
#include "core/text.h"
#include "oprt/autograd.h"
#include "oprt/error.h"
#include "oprt/graph.h"
#include "oprt/onnx.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/random.h"

namespace oprt::cli {
namespace {

Timing time_forward(const std::string& name, const Workload& work, const TimingOptions& options) {
  const TrainingScope training(true);
  return time_trial(name + "/forward",
                    {.prepare = [&] { forget_layouts(work.data); },
                     .run = [&] { bring_to_row_major({work.call()}); }},
                    options);
}

Timing time_backward(const std::string& name, const Workload& work, const TimingOptions& options) {
  std::vector<Tensor> watched = work.data;
  watched.insert(watched.end(), work.parameters.begin(), work.parameters.end());
  Tensor y = work.call();
  const Tensor dy = cast(Random(2).uniform(y.shape(), -1, 1), y.dtype());
  wait_all();
  std::unique_ptr<Tape> tape;
  const auto prepare = [&] {
    forget_layouts({dy});
    tape = std::make_unique<Tape>(watched);
    y = work.call();
  };
  const auto run = [&] {
    const Gradients gradients = tape->gradients(y, dy);
    for (const Tensor& x : watched) bring_to_row_major({gradients[x]});
  };
  return time_trial(name + "/backward", {prepare, run}, options);
}

Shape shape_for(const OnnxValue& input, std::int64_t batch) {
  std::vector<std::int64_t> lengths = input.lengths.value_or(std::vector<std::int64_t>());
  if (!lengths.empty() && lengths[0] == OnnxValue::any_length)
    lengths[0] = std::max<std::int64_t>(batch, 1);
  if (!input.lengths || std::ranges::count(lengths, OnnxValue::any_length) > 0) {
    throw Error(concat("the input ", to_string(input), " needs a --shape"));
  }
  return Shape(lengths);
}

std::vector<Tensor> random_inputs(const OnnxModel& model, const ModelOptions& options) {
  Random random(1);
  std::vector<Tensor> inputs;
  for (const OnnxValue& input : model.inputs()) {
    const Shape shape =
        inputs.empty() && options.shape ? *options.shape : shape_for(input, options.batch);
    if (inputs.empty() && options.batch > 0 && (shape.rank() == 0 || shape[0] != options.batch)) {
      throw Error(
          concat("--batch is ", options.batch, ", but the first input is fixed at ", shape));
    }
    inputs.push_back(cast(random.uniform(shape, -1, 1), input.dtype));
  }
  return inputs;
}

/// In ONNX's test layout, the folder has the name.
std::string name_of(const std::string& path, const std::vector<Tensor>& inputs) {
  const std::filesystem::path file = std::filesystem::absolute(path).lexically_normal();
  const std::filesystem::path title =
      file.stem() == "model" ? file.parent_path().filename() : file.stem();
  return BenchCase{title, inputs.empty() ? Shape() : inputs[0].shape(), {}, {}}.name();
}

}  // namespace

std::vector<Timing> time_operator(const BenchCase& c, DType dtype, const TimingOptions& options) {
  try {
    const Workload work = make_workload(c, dtype);
    wait_all();
    return {time_forward(c.name(), work, options), time_backward(c.name(), work, options)};
  } catch (const Error& error) {
    throw Error(concat(c.place, ": ", error.message()), error);
  }
}

Timing time_engine(const TimingOptions& options) {
  constexpr std::int64_t stream = 1000;
  const Tensor one = Tensor::full({1}, 1);
  const auto run = [&] {
    Tensor total = one;
    for (std::int64_t i = 0; i < stream; ++i) total = add(total, one);
  };
  return time_trial("engine/overhead", {[] {}, run, stream}, options);
}

Timing time_model(const std::string& path, const ModelOptions& model,
                  const TimingOptions& options) {
  const OnnxModel network = OnnxModel::load(path);
  const std::vector<Tensor> inputs = random_inputs(network, model);
  Graph graph([&](const std::vector<Tensor>& x) { return network.run(x); }, inputs);
  if (model.int8) graph = graph.quantize({inputs});
  const std::vector<Tensor> outputs = graph.run(inputs);
  wait_all();
  const auto run = [&] {
    graph.run_into(inputs, outputs);
    bring_to_row_major(outputs);
  };
  return time_trial(name_of(path, inputs) + (model.int8 ? "/int8" : ""),
                    {[&] { forget_layouts(inputs); }, run}, options);
}

}  // namespace oprt::cli
