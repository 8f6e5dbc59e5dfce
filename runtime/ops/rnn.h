// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/rnn_backward.h"

// Only an LSTM has the inputs and outputs that are in brackets here.

namespace oprt::ops {

class RnnAttributes : public Operator {
 public:
  RnnAttributes(std::string_view name, const RnnOptions& options)
      : Operator(name), options_(options) {}

  const RnnOptions& options() const { return options_; }
  RnnGeometry geometry(const Call& call) const {
    return RnnGeometry::of(call.input_shape(), options_);
  }

  /// How many inputs Rnn has.
  std::size_t forward_inputs() const { return options_.kind == RnnKind::lstm ? 4 : 3; }

  std::string attributes() const override;

 protected:
  /// Checks x, the parameters, and any states that follow them.
  RnnGeometry check(const Types& inputs) const;

 private:
  RnnOptions options_;
};

/// Inputs: x, parameters, state, [cell]. Outputs: output, state, [cell].
class Rnn final : public RnnAttributes {
 public:
  explicit Rnn(const RnnOptions& options) : RnnAttributes("rnn", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const RnnGeometry g = geometry(run.call());
    const RnnTrace trace = run_layers(run, g, false);
    write_estimates(run, trace.output);
    for (const RnnSweep& sweep : trace.sweeps) {
      write_states(run, g, 1, sweep.state_offset, sweep.last(g));
    }
  }
};

/// Inputs: those of Rnn, then the gradients of its outputs. Outputs: the gradients of its inputs.
/// It repeats the forward pass, since each back end keeps something else from that.
class RnnBackward final : public RnnAttributes {
 public:
  explicit RnnBackward(const RnnOptions& options) : RnnAttributes("rnn_backward", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    run_layers_backward(run, geometry(run.call()), forward_inputs());
  }
};

/// Stands in for a state that was left out. Inputs: x, parameters.
class RnnZeroState final : public RnnAttributes {
 public:
  explicit RnnZeroState(const RnnOptions& options) : RnnAttributes("rnn", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 1,
                 [=] OPRT_PORTABLE(Index i) { y.set(i, 0); });
  }
};

}  // namespace oprt::ops
