// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/descriptors.h"

#include <algorithm>

#include "backends/cuda/cudnn/status.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cudnn {
namespace {

using Lengths = std::vector<int>;
using ops::Slide;

int narrow(Index value) {
  if (value > INT32_MAX) throw Error(concat(value, " is too large for cuDNN"));
  return static_cast<int>(value);
}

int rank_of(const Lengths& lengths) {
  return static_cast<int>(lengths.size());
}

template <class Descriptor>
Descriptor create(cudnnStatus_t (*function)(typename Descriptor::pointer*)) {
  typename Descriptor::pointer raw = nullptr;
  check(function(&raw), "creating a cuDNN descriptor");
  return Descriptor(raw);
}

/// `first`, and then `member` of each spatial axis.
Lengths per_axis(const ops::Windows& g, Index Slide::* member,
                 std::initializer_list<Index> first = {}) {
  Lengths values;
  std::ranges::transform(first, std::back_inserter(values), narrow);
  if (g.rank == 3) values.push_back(narrow(g.depth.*member));
  values.insert(values.end(), {narrow(g.rows.*member), narrow(g.columns.*member)});
  return values;
}

/// cuDNN pads both ends alike, and drops a last window that does not fit.
bool is_symmetric(const ops::Windows& g) {
  return std::ranges::all_of(std::array{g.depth, g.rows, g.columns}, [](const Slide& s) {
    const Index room = s.input + 2 * s.padding - s.span();
    return s.padding == s.padding_end && room >= 0 && s.output == room / s.stride + 1;
  });
}

TensorDescriptor describe_row_major(const Lengths& lengths) {
  Lengths strides(lengths.size(), 1);
  for (std::size_t i = lengths.size() - 1; i > 0; --i) {
    strides[i - 1] = narrow(Index{strides[i]} * lengths[i]);
  }
  TensorDescriptor tensor = blank_tensor();
  check(cudnnSetTensorNdDescriptor(tensor.get(), CUDNN_DATA_FLOAT, rank_of(lengths), lengths.data(),
                                   strides.data()),
        "cudnnSetTensorNdDescriptor");
  return tensor;
}

}  // namespace

TensorDescriptor blank_tensor() {
  return create<TensorDescriptor>(cudnnCreateTensorDescriptor);
}

TensorDescriptor describe_tensor(const Shape& shape) {
  Lengths lengths(shape.rank());
  std::ranges::transform(shape, lengths.begin(), narrow);
  return describe_row_major(lengths);
}

TensorDescriptor describe_lines(const ops::AxisSplit& g) {
  return describe_tensor({g.outer, g.length, g.inner, 1});
}

TensorDescriptor describe_images(const ops::Windows& g) {
  return describe_row_major(per_axis(g, &Slide::input, {g.batch, g.channels}));
}

TensorDescriptor describe_responses(const ops::Windows& g, Index planes) {
  return describe_row_major(per_axis(g, &Slide::output, {g.batch, planes}));
}

FilterDescriptor describe_filter(const ops::ConvolutionGeometry& g) {
  const Lengths lengths = per_axis(g, &Slide::window, {g.filters, g.channels_per_group()});
  auto filter = create<FilterDescriptor>(cudnnCreateFilterDescriptor);
  check(cudnnSetFilterNdDescriptor(filter.get(), CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW,
                                   rank_of(lengths), lengths.data()),
        "cudnnSetFilterNdDescriptor");
  return filter;
}

ConvolutionDescriptor describe_convolution(const ops::ConvolutionGeometry& g) {
  if (!is_symmetric(g)) return nullptr;
  const Lengths padding = per_axis(g, &Slide::padding);
  auto convolution = create<ConvolutionDescriptor>(cudnnCreateConvolutionDescriptor);
  check(cudnnSetConvolutionNdDescriptor(
            convolution.get(), rank_of(padding), padding.data(), per_axis(g, &Slide::stride).data(),
            per_axis(g, &Slide::dilation).data(), CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT),
        "cudnnSetConvolutionNdDescriptor");
  check(cudnnSetConvolutionGroupCount(convolution.get(), narrow(g.groups)),
        "cudnnSetConvolutionGroupCount");
  // The default lets recent GPUs round the inputs to TF32, which has a 10-bit mantissa.
  check(cudnnSetConvolutionMathType(convolution.get(), CUDNN_FMA_MATH),
        "cudnnSetConvolutionMathType");
  return convolution;
}

PoolingDescriptor describe_pooling(const ops::PoolingGeometry& g) {
  if (!is_symmetric(g) || std::ranges::max(per_axis(g, &Slide::dilation)) > 1) return nullptr;
  const auto average = g.count_padding ? CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING
                                       : CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING;
  const Lengths window = per_axis(g, &Slide::window);
  auto pooling = create<PoolingDescriptor>(cudnnCreatePoolingDescriptor);
  check(cudnnSetPoolingNdDescriptor(
            pooling.get(), g.kind == PoolingKind::max ? CUDNN_POOLING_MAX_DETERMINISTIC : average,
            CUDNN_PROPAGATE_NAN, rank_of(window), window.data(),
            per_axis(g, &Slide::padding).data(), per_axis(g, &Slide::stride).data()),
        "cudnnSetPoolingNdDescriptor");
  return pooling;
}

ActivationDescriptor describe_activation(const ops::UnaryFunction& function) {
  using Kind = ops::UnaryFunction::Kind;
  struct Mode {
    Kind ours;
    cudnnActivationMode_t theirs;
  };
  constexpr auto modes = std::to_array<Mode>({{Kind::relu, CUDNN_ACTIVATION_RELU},
                                              {Kind::sigmoid, CUDNN_ACTIVATION_SIGMOID},
                                              {Kind::tanh, CUDNN_ACTIVATION_TANH},
                                              {Kind::elu, CUDNN_ACTIVATION_ELU}});
  const auto* const mode = std::ranges::find(modes, function.kind, &Mode::ours);
  if (mode == modes.end() || function.alpha < 0) return nullptr;
  auto activation = create<ActivationDescriptor>(cudnnCreateActivationDescriptor);
  check(cudnnSetActivationDescriptor(activation.get(), mode->theirs, CUDNN_PROPAGATE_NAN,
                                     function.alpha),
        "cudnnSetActivationDescriptor");
  return activation;
}

LrnDescriptor describe_lrn(const LrnOptions& options) {
  if (options.size > CUDNN_LRN_MAX_N || options.k < CUDNN_LRN_MIN_K ||
      options.beta < CUDNN_LRN_MIN_BETA) {
    return nullptr;
  }
  // Like ours, its window of even size reaches further up, and alpha is divided by the size.
  auto lrn = create<LrnDescriptor>(cudnnCreateLRNDescriptor);
  check(cudnnSetLRNDescriptor(lrn.get(), narrow(options.size), options.alpha, options.beta,
                              options.k),
        "cudnnSetLRNDescriptor");
  return lrn;
}

DropoutDescriptor blank_dropout() {
  return create<DropoutDescriptor>(cudnnCreateDropoutDescriptor);
}

RnnDescriptor describe_rnn(const ops::RnnGeometry& g, const DropoutDescriptor& dropout) {
  constexpr std::array cells = {CUDNN_RNN_RELU, CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_GRU};
  auto rnn = create<RnnDescriptor>(cudnnCreateRNNDescriptor);
  const cudnnStatus_t status = cudnnSetRNNDescriptor_v8(
      rnn.get(), CUDNN_RNN_ALGO_STANDARD, cells.at(static_cast<std::size_t>(g.kind)),
      CUDNN_RNN_DOUBLE_BIAS, g.directions == 2 ? CUDNN_BIDIRECTIONAL : CUDNN_UNIDIRECTIONAL,
      CUDNN_LINEAR_INPUT, CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT, CUDNN_FMA_MATH, narrow(g.features),
      narrow(g.hidden), narrow(g.hidden), narrow(g.layers), dropout.get(),
      CUDNN_RNN_PADDED_IO_DISABLED);
  return supported(status, "cudnnSetRNNDescriptor_v8") ? std::move(rnn) : nullptr;
}

SequenceDescriptor describe_sequences(const ops::RnnGeometry& g, Index width) {
  const Lengths steps(g.batch, narrow(g.steps));
  auto sequences = create<SequenceDescriptor>(cudnnCreateRNNDataDescriptor);
  const cudnnStatus_t status = cudnnSetRNNDataDescriptor(
      sequences.get(), CUDNN_DATA_FLOAT, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, narrow(g.steps),
      narrow(g.batch), narrow(width), steps.data(), nullptr);
  return supported(status, "cudnnSetRNNDataDescriptor") ? std::move(sequences) : nullptr;
}

}  // namespace oprt::cudnn
