// SPDX-License-Identifier: Apache-2.0
// A layer at a time: in oneDNN's own stack of layers, the two directions never meet.
#include "ops/rnn.h"

#include <algorithm>

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/rnn_weights.h"

namespace oprt::onednn {
namespace {

bool takes_rnn(const ops::RnnAttributes& op, const Call& call) {
  // For a single unit, oneDNN 2.6 may ask for a layout that it cannot convert to.
  return takes_floats(call) && op.options().hidden > 1 &&
         std::ranges::all_of(call.inputs, [](const TensorDataPtr& x) { return is_within(*x); });
}

PlanPtr layer_plan(Pass pass, const ops::RnnGeometry& g, Index layer) {
  const LayerWeights weights(g, layer);
  const Shape source{g.steps, g.batch, weights.input_shape()[2]};
  return cached(Key("rnn", pass, g.kind, source, g.hidden, g.directions), [&] {
    const Desc state = row_major({1, g.directions, g.batch, g.hidden});
    const RnnDescs d{row_major(source),
                     state,
                     any_order(weights.input_shape()),
                     any_order(weights.hidden_shape()),
                     row_major(weights.bias_shape()),
                     row_major(g.output_shape())};
    return choose_rnn(
        pass, g.kind,
        g.directions == 2 ? dnnl_bidirectional_concat : dnnl_unidirectional_left2right, d);
  });
}

/// A layer's part of the state and the cell: of tensor `position`, and of the next for an LSTM.
struct States {
  const float* state;
  const float* cell;
};

States given_states(const Call& call, const ops::RnnGeometry& g, std::size_t position,
                    Index layer) {
  const Index offset = layer * g.directions * g.units();
  return {&call.input(position)[offset],
          g.has_cell() ? &call.input(position + 1)[offset] : nullptr};
}

States states_to_write(const Call& call, const ops::RnnGeometry& g, std::size_t position,
                       Index layer) {
  const Index offset = layer * g.directions * g.units();
  return {&call.output(position)[offset],
          g.has_cell() ? &call.output(position + 1)[offset] : nullptr};
}

/// The arrays of a forward pass through one layer, which the backward pass needs again.
struct LayerRun {
  const void* source;
  States first;
  const void* output;
  States last;
  const void* workspace = nullptr;

  std::vector<Argument> arguments(const LayerWeights::Arrays& weights) const {
    return {{DNNL_ARG_SRC_LAYER, source},
            {DNNL_ARG_SRC_ITER, first.state},
            {DNNL_ARG_SRC_ITER_C, first.cell},
            {DNNL_ARG_WEIGHTS_LAYER, weights.input.get()},
            {DNNL_ARG_WEIGHTS_ITER, weights.hidden.get()},
            {DNNL_ARG_BIAS, weights.bias.get()},
            {DNNL_ARG_DST_LAYER, output},
            {DNNL_ARG_DST_ITER, last.state},
            {DNNL_ARG_DST_ITER_C, last.cell},
            {DNNL_ARG_WORKSPACE, workspace}};
  }
};

/// Memory that lasts for one call.
class Rooms {
 public:
  const float* operator()(const Plan& plan, int role) {
    return blocks_.emplace_back(plan.room_for(role)).get<float>();
  }

 private:
  std::vector<Block> blocks_;
};

}  // namespace

bool rnn(const ops::Rnn& op, const Call& call) {
  if (!takes_rnn(op, call)) return false;
  const ops::RnnGeometry g = op.geometry(call);
  Rooms room;
  const void* source = call.input(0).data();
  for (Index layer = 0; layer < g.layers; ++layer) {
    const PlanPtr plan = layer_plan(Pass::inference, g, layer);
    if (!plan) return false;
    const LayerRun run{
        source, given_states(call, g, 2, layer),
        layer + 1 == g.layers ? call.output().data() : room(*plan, DNNL_ARG_DST_LAYER),
        states_to_write(call, g, 1, layer)};
    plan->run(run.arguments(LayerWeights(g, layer).pack(*plan, call.input(1).data())));
    source = run.output;
  }
  return true;
}

bool rnn_backward(const ops::RnnBackward& op, const Call& call) {
  if (!takes_rnn(op, call)) return false;
  const ops::RnnGeometry g = op.geometry(call);
  const float* const parameters = call.input(1).data();
  Rooms room;
  std::vector<LayerRun> runs;
  for (Index layer = 0; layer < g.layers; ++layer) {
    const PlanPtr plan = layer_plan(Pass::training, g, layer);
    if (!plan) return false;
    runs.push_back({runs.empty() ? call.input(0).data() : runs.back().output,
                    given_states(call, g, 2, layer),
                    room(*plan, DNNL_ARG_DST_LAYER),
                    {room(*plan, DNNL_ARG_DST_ITER),
                     g.has_cell() ? room(*plan, DNNL_ARG_DST_ITER_C) : nullptr},
                    room(*plan, DNNL_ARG_WORKSPACE)});
    plan->run(runs.back().arguments(LayerWeights(g, layer).pack(*plan, parameters)));
  }
  const float* d_output = call.input(op.forward_inputs()).data();
  for (Index layer = g.layers - 1; layer >= 0; --layer) {
    const PlanPtr plan = layer_plan(Pass::backward, g, layer);
    if (!plan) return false;
    const LayerWeights layout(g, layer);
    const LayerWeights::Arrays weights = layout.pack(*plan, parameters);
    const LayerWeights::Arrays d_weights = LayerWeights::zero_gradients(*plan);
    const States d_last = given_states(call, g, op.forward_inputs() + 1, layer);
    const States d_first = states_to_write(call, g, 2, layer);
    const float* const d_source =
        layer == 0 ? call.output().data() : room(*plan, DNNL_ARG_DIFF_SRC_LAYER);
    std::vector<Argument> arguments = runs[layer].arguments(weights);
    arguments.insert(arguments.end(), {{DNNL_ARG_DIFF_DST_LAYER, d_output},
                                       {DNNL_ARG_DIFF_DST_ITER, d_last.state},
                                       {DNNL_ARG_DIFF_DST_ITER_C, d_last.cell},
                                       {DNNL_ARG_DIFF_SRC_LAYER, d_source},
                                       {DNNL_ARG_DIFF_SRC_ITER, d_first.state},
                                       {DNNL_ARG_DIFF_SRC_ITER_C, d_first.cell},
                                       {DNNL_ARG_DIFF_WEIGHTS_LAYER, d_weights.input.get()},
                                       {DNNL_ARG_DIFF_WEIGHTS_ITER, d_weights.hidden.get()},
                                       {DNNL_ARG_DIFF_BIAS, d_weights.bias.get()}});
    plan->run(arguments);
    layout.unpack_gradients(*plan, d_weights, call.output(1).data());
    d_output = d_source;
  }
  return true;
}

}  // namespace oprt::onednn
