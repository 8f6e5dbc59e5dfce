// SPDX-License-Identifier: Apache-2.0
#pragma once

// Every kernel. Each returns false for what oneDNN refuses or would get wrong.

namespace oprt {
struct Call;
}

namespace oprt::ops {
class BatchNorm;
class BatchNormBackward;
class BatchNormTraining;
class Binary;
class Concatenate;
class Convolution;
class ConvolutionWeightGradient;
class FullyConnected;
class FusedConvolution;
class GroupNorm;
class GroupNormBackward;
class LayerNorm;
class LayerNormBackward;
class Lrn;
class LrnBackward;
class Matmul;
class Pooling;
class PoolingBackward;
class Prelu;
class Reduce;
class Rescale;
class Resize;
class ResizeBackward;
class Rnn;
class RnnBackward;
class Softmax;
class SoftmaxBackward;
class TransposedConvolution;
class Unary;
class UnaryBackward;
}  // namespace oprt::ops

namespace oprt::onednn {

bool binary(const ops::Binary& op, const Call& call);

bool concatenate(const ops::Concatenate& op, const Call& call);

bool convolution(const ops::Convolution& op, const Call& call);
bool transposed_convolution(const ops::TransposedConvolution& op, const Call& call);
bool convolution_weight_gradient(const ops::ConvolutionWeightGradient& op, const Call& call);

bool unary(const ops::Unary& op, const Call& call);
bool unary_backward(const ops::UnaryBackward& op, const Call& call);

bool instance_norm(const ops::GroupNorm& op, const Call& call);
bool instance_norm_backward(const ops::GroupNormBackward& op, const Call& call);

bool lrn(const ops::Lrn& op, const Call& call);
bool lrn_backward(const ops::LrnBackward& op, const Call& call);

bool batch_norm(const ops::BatchNorm& op, const Call& call);
bool batch_norm_training(const ops::BatchNormTraining& op, const Call& call);
bool batch_norm_backward(const ops::BatchNormBackward& op, const Call& call);
bool layer_norm(const ops::LayerNorm& op, const Call& call);
bool layer_norm_backward(const ops::LayerNormBackward& op, const Call& call);
bool group_norm(const ops::GroupNorm& op, const Call& call);
bool group_norm_backward(const ops::GroupNormBackward& op, const Call& call);

bool pooling(const ops::Pooling& op, const Call& call);
bool pooling_backward(const ops::PoolingBackward& op, const Call& call);

bool matmul(const ops::Matmul& op, const Call& call);
bool fully_connected(const ops::FullyConnected& op, const Call& call);

bool reduce(const ops::Reduce& op, const Call& call);

bool fused_convolution(const ops::FusedConvolution& op, const Call& call);
bool prelu(const ops::Prelu& op, const Call& call);
bool resize(const ops::Resize& op, const Call& call);
bool resize_backward(const ops::ResizeBackward& op, const Call& call);
bool rnn(const ops::Rnn& op, const Call& call);
bool rnn_backward(const ops::RnnBackward& op, const Call& call);
bool rescale(const ops::Rescale& op, const Call& call);

bool softmax(const ops::Softmax& op, const Call& call);
bool softmax_backward(const ops::SoftmaxBackward& op, const Call& call);

}  // namespace oprt::onednn
