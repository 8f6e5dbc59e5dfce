// SPDX-License-Identifier: Apache-2.0
#include "ops/batch_norm.h"

#include "backends/cuda/cudnn/descriptors.h"
#include "backends/cuda/cudnn/families.h"
#include "backends/cuda/cudnn/status.h"
#include "backends/cuda/device.h"
#include "backends/cuda/own_kernels.h"

namespace oprt::cudnn {
namespace {

bool takes_batch(const ops::BatchNormAttributes& op, const Call& call) {
  return takes(call) && op.geometry(call).set_size() > 1 && op.epsilon() >= CUDNN_BN_MIN_EPSILON;
}

struct Batch {
  Batch(const ops::BatchNormAttributes& op, const Call& call)
      : data(describe_lines(op.geometry(call).split)),
        channels(describe_lines({1, op.geometry(call).sets(), 1})) {}

  TensorDescriptor data;
  TensorDescriptor channels;
};

bool with_given_statistics(const ops::BatchNorm& op, const Call& call) {
  if (!takes_batch(op, call)) return false;
  const Batch d(op, call);
  const cuda::DeviceCall at(call);
  return finish(cudnnBatchNormalizationForwardInference(handle(), CUDNN_BATCHNORM_SPATIAL, &one,
                                                        &zero, d.data.get(), at.in(0), d.data.get(),
                                                        at.out(), d.channels.get(), at.in(1),
                                                        at.in(2), at.in(3), at.in(4), op.epsilon()),
                "cudnnBatchNormalizationForwardInference");
}

bool in_training(const ops::BatchNormTraining& op, const Call& call) {
  if (!takes_batch(op, call)) return false;
  const Batch d(op, call);
  const cuda::DeviceCall at(call);
  // Its moving variance would be the unbiased one, so the saved scale gives ours.
  if (!supported(cudnnBatchNormalizationForwardTraining(
                     handle(), CUDNN_BATCHNORM_SPATIAL, &one, &zero, d.data.get(), at.in(0),
                     d.data.get(), at.out(0), d.channels.get(), at.in(1), at.in(2), 1, nullptr,
                     nullptr, op.epsilon(), at.out(1), at.out(2)),
                 "cudnnBatchNormalizationForwardTraining")) {
    return false;
  }
  cuda::scales_to_variances(call.output_shape(2).elements(), op.epsilon(), at.out(2));
  cuda::synchronize();
  return true;
}

bool backward(const ops::BatchNormBackward& op, const Call& call) {
  if (!op.training() || !takes_batch(op, call)) return false;
  const Batch d(op, call);
  const cuda::DeviceCall at(call);
  // Given no statistics, it measures them again.
  return finish(cudnnBatchNormalizationBackward(
                    handle(), CUDNN_BATCHNORM_SPATIAL, &one, &zero, &one, &zero, d.data.get(),
                    at.in(0), d.data.get(), at.in(4), d.data.get(), at.out(0), d.channels.get(),
                    at.in(1), at.out(1), at.out(2), op.epsilon(), nullptr, nullptr),
                "cudnnBatchNormalizationBackward");
}

}  // namespace

std::vector<Kernel> batch_norm_kernels() {
  return {kernel<ops::BatchNorm, with_given_statistics>(),
          kernel<ops::BatchNormTraining, in_training>(),
          kernel<ops::BatchNormBackward, backward>()};
}

}  // namespace oprt::cudnn
