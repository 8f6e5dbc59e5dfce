// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "dispatch/kernel_set.h"
#include "ops/affine_grid.h"
#include "ops/along.h"
#include "ops/arange.h"
#include "ops/batch_norm.h"
#include "ops/binary.h"
#include "ops/box_targets.h"
#include "ops/cast.h"
#include "ops/concatenate.h"
#include "ops/convolution.h"
#include "ops/convolution_products.h"
#include "ops/correlation.h"
#include "ops/cumulative_sum.h"
#include "ops/detect_boxes.h"
#include "ops/dropout.h"
#include "ops/fill.h"
#include "ops/fully_connected.h"
#include "ops/fused_convolution.h"
#include "ops/fused_convolution_product.h"
#include "ops/grid_sample.h"
#include "ops/group_norm.h"
#include "ops/implied_loss.h"
#include "ops/l2_normalization.h"
#include "ops/labels.h"
#include "ops/layer_norm.h"
#include "ops/lrn.h"
#include "ops/matmul.h"
#include "ops/one_hot.h"
#include "ops/pad.h"
#include "ops/patches.h"
#include "ops/pooling.h"
#include "ops/prelu.h"
#include "ops/prior_boxes.h"
#include "ops/quantize.h"
#include "ops/ranking.h"
#include "ops/reduce.h"
#include "ops/reshape.h"
#include "ops/resize.h"
#include "ops/rnn.h"
#include "ops/softmax.h"
#include "ops/strided_copy.h"
#include "ops/take.h"
#include "ops/unary.h"
#include "ops/update.h"
#include "ops/where.h"

// oprt's own CUDA kernels are the operators' portable loops (see host_run.h), given another Run.
namespace oprt::cuda {

template <class Run, class Op>
bool run_body(const Op& op, const Call& call) {
  Run run(call);
  op.compute(run);
  Run::finish();
  return true;
}

template <class Run, class... Ops>
std::vector<Kernel> bodies_of() {
  return {kernel<Ops, run_body<Run, Ops>>()...};
}

/// An operator that is not listed here runs on the host.
template <class Run>
std::vector<Kernel> bodies() {
  using namespace ops;
  return bodies_of<
      Run, AdamUpdate, AffineGrid, AffineGridBackward, Arange, ArgExtreme, BatchNorm,
      BatchNormBackward, BatchNormTraining, Binary, Cast, Col2im, Compare, Concatenate, Convolution,
      ConvolutionWeightGradient, Correlation, CorrelationBackward, CumulativeSum, DecodeBoxes,
      Dropout, FullLike, FullyConnected, FusedConvolution, GridSample, GridSampleBackwardGrid,
      GridSampleBackwardImage, GroupNorm, GroupNormBackward, Im2col, ImpliedLoss, L2Normalization,
      L2NormalizationBackward, LayerNorm, LayerNormBackward, Lrn, LrnBackward, MatchPriors, Matmul,
      MovingAverage, NonMaximumSuppression, OneHot, Pad, PadBackward, PickLabelled, Pooling,
      PoolingBackward, Prelu, PriorBoxes, Reduce, ReduceBackward, Rescale, Reshape, Resize,
      ResizeBackward, Rnn, RnnBackward, RnnZeroState, ScatterAlong, ScatterAlongBackward, SgdUpdate,
      Softmax, SoftmaxBackward, SpreadLabelled, StopGradient, StridedCopy, StridedCopyBackward,
      Take, TakeAlong, TakeBackward, TopK, TransposedConvolution, Unary, UnaryBackward, Where>();
}

}  // namespace oprt::cuda
