// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "dispatch/operator.h"
#include "ops/windows.h"

// A convolution relates three arrays: images (batch, channels, ...), a weight, and responses
// (batch, filters, ...). Each of these operators computes one from the other two.

namespace oprt::ops {

struct ConvolutionGeometry : Windows {
  Index filters = 1;
  Index groups = 1;

  OPRT_PORTABLE Index channels_per_group() const { return channels / groups; }
  OPRT_PORTABLE Index filters_per_group() const { return filters / groups; }
  OPRT_PORTABLE Index filter_size() const { return channels_per_group() * taps(); }
};

struct ConvolutionAttributes {
  WindowSteps steps;
  Index groups = 1;

  /// Throws Error if the shapes and attributes do not fit together.
  ConvolutionGeometry geometry(const Shape& images, const Shape& weight) const;
  std::string text() const;
};

/// Inputs: images, weight, and perhaps a bias. Gives the responses.
class Convolution final : public Operator {
 public:
  explicit Convolution(ConvolutionAttributes settings)
      : Operator("convolution"), settings_(std::move(settings)) {}

  const ConvolutionAttributes& settings() const { return settings_; }
  ConvolutionGeometry geometry(const Call& call) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const;  ///< In convolution_products.h.

 private:
  ConvolutionAttributes settings_;
};

/// Inputs: responses, weight, and perhaps a bias for each channel. Gives images: the transposed
/// convolution, which is also the gradient of Convolution's images.
class TransposedConvolution final : public Operator {
 public:
  TransposedConvolution(std::string_view name, ConvolutionAttributes settings, const Shape& images)
      : Operator(name), settings_(std::move(settings)), images_(images) {}

  /// Of the forward convolution from its output to its input.
  ConvolutionGeometry geometry(const Call& call) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const;  ///< In convolution_products.h.

 private:
  ConvolutionAttributes settings_;
  Shape images_;
};

/// Inputs: images and responses. Gives the gradient of the weight.
class ConvolutionWeightGradient final : public Operator {
 public:
  ConvolutionWeightGradient(ConvolutionAttributes settings, const Shape& weight)
      : Operator("convolution_backward_weight"), settings_(std::move(settings)), weight_(weight) {}

  ConvolutionGeometry geometry(const Call& call) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const;  ///< In convolution_products.h.

 private:
  ConvolutionAttributes settings_;
  Shape weight_;
};

}  // namespace oprt::ops
