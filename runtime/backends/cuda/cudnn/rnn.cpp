// SPDX-License-Identifier: Apache-2.0
#include "ops/rnn.h"

#include "backends/cuda/cudnn/descriptors.h"
#include "backends/cuda/cudnn/families.h"
#include "backends/cuda/cudnn/status.h"
#include "backends/cuda/device.h"
#include "backends/cuda/device_call.h"

namespace oprt::cudnn {
namespace {

void copy_floats(void* to, const void* from, Index count) {
  cuda::check(
      cudaMemcpyAsync(to, from, count * sizeof(float), cudaMemcpyDeviceToDevice, cuda::stream()),
      "cudaMemcpyAsync");
}

DropoutDescriptor no_dropout() {
  DropoutDescriptor dropout = blank_dropout();
  check(cudnnSetDropoutDescriptor(dropout.get(), handle(), 0, nullptr, 0, 0),
        "cudnnSetDropoutDescriptor");
  return dropout;
}

/// One call of either pass. cuDNN orders the gates as we do, but keeps the weights its own way.
class Recurrence {
 public:
  Recurrence(const ops::RnnAttributes& op, const Call& call)
      : g_(op.geometry(call)),
        at_(call),
        rnn_(describe_rnn(g_, dropout_)),
        x_(describe_sequences(g_, g_.features)),
        y_(describe_sequences(g_, g_.width())),
        state_(describe_tensor(g_.state_shape())) {}

  bool forward() {
    return prepare(CUDNN_FWD_MODE_INFERENCE) &&
           run(CUDNN_FWD_MODE_INFERENCE, at_.out(0), at_.out(1), cell_out(2));
  }

  /// The gradients of the outputs start at input `first`.
  bool backward(std::size_t first) {
    auto* const y = at_.scratch<float>(g_.output_shape().elements());
    if (!prepare(CUDNN_FWD_MODE_TRAINING) || !run(CUDNN_FWD_MODE_TRAINING, y, nullptr, nullptr)) {
      return false;
    }
    check(cudnnRNNBackwardData_v8(handle(), rnn_.get(), steps_, y_.get(), y, at_.in(first),
                                  x_.get(), at_.out(0), state_.get(), at_.in(2), at_.in(first + 1),
                                  at_.out(2), state_.get(), cell_in(3), cell_in(first + 2),
                                  cell_out(3), weights_.bytes, weights_.address, work_.bytes,
                                  work_.address, reserve_.bytes, reserve_.address),
          "cudnnRNNBackwardData_v8");
    const Space gradients = zeros(weights_.bytes);  // cuDNN only adds to them.
    check(cudnnRNNBackwardWeights_v8(handle(), rnn_.get(), CUDNN_WGRAD_MODE_ADD, steps_, x_.get(),
                                     at_.in(0), state_.get(), at_.in(2), y_.get(), y,
                                     gradients.bytes, gradients.address, work_.bytes, work_.address,
                                     reserve_.bytes, reserve_.address),
          "cudnnRNNBackwardWeights_v8");
    float* const ours = at_.out(1);
    visit_weights(gradients, [&](Index at, void* theirs, Index count) {
      copy_floats(ours + at, theirs, count);
    });
    cuda::synchronize();
    return true;
  }

 private:
  struct Space {
    std::size_t bytes = 0;
    void* address = nullptr;
  };

  const float* cell_in(std::size_t i) const { return g_.has_cell() ? at_.in(i) : nullptr; }
  float* cell_out(std::size_t i) const { return g_.has_cell() ? at_.out(i) : nullptr; }

  Space zeros(std::size_t bytes) {
    if (bytes == 0) return {};
    void* const address = at_.scratch<std::byte>(static_cast<Index>(bytes));
    cuda::check(cudaMemsetAsync(address, 0, bytes, cuda::stream()), "cudaMemsetAsync");
    return {bytes, address};
  }

  /// Calls `visit(position in our vector, address in space, count)` for each matrix and bias.
  template <class Visit>
  void visit_weights(const Space& space, const Visit& visit) const {
    const TensorDescriptor matrix_shape = blank_tensor();
    const TensorDescriptor bias_shape = blank_tensor();
    for (int sweep = 0; sweep < g_.layers * g_.directions; ++sweep) {
      const ops::RnnWeights w = g_.weights(sweep / g_.directions, sweep % g_.directions);
      for (int part = 0; part < 2 * g_.gates; ++part) {
        void* matrix = nullptr;
        void* bias = nullptr;
        check(cudnnGetRNNWeightParams(handle(), rnn_.get(), sweep, space.bytes, space.address, part,
                                      matrix_shape.get(), &matrix, bias_shape.get(), &bias),
              "cudnnGetRNNWeightParams");
        const bool of_input = part < g_.gates;
        const Index size = g_.hidden * (of_input ? w.columns : g_.hidden);
        visit((of_input ? w.input_matrix : w.hidden_matrix) + part % g_.gates * size, matrix, size);
        visit((of_input ? w.input_bias : w.hidden_bias) + part % g_.gates * g_.hidden, bias,
              g_.hidden);
      }
    }
  }

  bool prepare(cudnnForwardMode_t mode) {
    if (!rnn_ || !x_ || !y_ ||
        !supported(cudnnGetRNNWeightSpaceSize(handle(), rnn_.get(), &weights_.bytes),
                   "cudnnGetRNNWeightSpaceSize") ||
        !supported(cudnnGetRNNTempSpaceSizes(handle(), rnn_.get(), mode, x_.get(), &work_.bytes,
                                             &reserve_.bytes),
                   "cudnnGetRNNTempSpaceSizes")) {
      return false;
    }
    for (Space* space : {&weights_, &work_, &reserve_}) *space = zeros(space->bytes);
    steps_ = at_.table(std::vector(g_.batch, static_cast<std::int32_t>(g_.steps)));
    const float* const ours = at_.in(1);
    visit_weights(weights_, [&](Index at, void* theirs, Index count) {
      copy_floats(theirs, ours + at, count);
    });
    return true;
  }

  bool run(cudnnForwardMode_t mode, float* y, float* state, float* cell) const {
    return finish(cudnnRNNForward(handle(), rnn_.get(), mode, steps_, x_.get(), at_.in(0), y_.get(),
                                  y, state_.get(), at_.in(2), state, state_.get(), cell_in(3), cell,
                                  weights_.bytes, weights_.address, work_.bytes, work_.address,
                                  reserve_.bytes, reserve_.address),
                  "cudnnRNNForward");
  }

  ops::RnnGeometry g_;
  cuda::DeviceCall at_;
  DropoutDescriptor dropout_ = no_dropout();
  RnnDescriptor rnn_;
  SequenceDescriptor x_;
  SequenceDescriptor y_;
  TensorDescriptor state_;
  const std::int32_t* steps_ = nullptr;  ///< For each sample.
  Space weights_;
  Space work_;
  Space reserve_;
};

bool rnn(const ops::Rnn& op, const Call& call) {
  return takes(call) && Recurrence(op, call).forward();
}

bool rnn_backward(const ops::RnnBackward& op, const Call& call) {
  return takes(call) && Recurrence(op, call).backward(op.forward_inputs());
}

}  // namespace

std::vector<Kernel> rnn_kernels() {
  return {kernel<ops::Rnn, rnn>(), kernel<ops::RnnBackward, rnn_backward>()};
}

}  // namespace oprt::cudnn
