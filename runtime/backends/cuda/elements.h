// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>
#include <cstdint>

#include "ops/geometry.h"

// The bodies of oprt's own CUDA kernels. Each is called once for every index below `count`, in any
// order. They compile for the host too, where their arithmetic and indexing are tested with no GPU.

#ifdef __CUDACC__
#define OPRT_HOST_DEVICE __host__ __device__
#else
#define OPRT_HOST_DEVICE
#endif

namespace oprt::cuda {

struct ConvolutionElement {
  std::int64_t count;
  ops::Windows g;
  std::int64_t filters;
  std::int64_t groups;
  const float* x;
  const float* weight;
  const float* bias;  ///< May be null.
  float* y;

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t column = index % g.columns.output;
    const std::int64_t row = index / g.columns.output % g.rows.output;
    const std::int64_t plane = index / g.columns.output / g.rows.output;
    const std::int64_t filter = plane % filters;
    const std::int64_t depth = g.channels / groups;
    const std::int64_t first = plane / filters * g.channels + filter / (filters / groups) * depth;
    const float* tap = weight + filter * depth * g.rows.window * g.columns.window;
    float sum = bias ? bias[filter] : 0;
    for (std::int64_t channel = first; channel < first + depth; ++channel) {
      for (std::int64_t i = 0; i < g.rows.window; ++i) {
        const std::int64_t r = row * g.rows.stride - g.rows.padding + i * g.rows.dilation;
        for (std::int64_t j = 0; j < g.columns.window; ++j, ++tap) {
          const std::int64_t c =
              column * g.columns.stride - g.columns.padding + j * g.columns.dilation;
          if (r < 0 || r >= g.rows.input || c < 0 || c >= g.columns.input) continue;
          sum += *tap * x[(channel * g.rows.input + r) * g.columns.input + c];
        }
      }
    }
    y[index] = sum;
  }
};

struct PoolingElement {
  std::int64_t count;
  ops::Windows g;
  PoolingKind kind;
  bool count_padding;
  const float* x;
  float* y;

  struct Range {
    std::int64_t begin;
    std::int64_t end;
  };

  OPRT_HOST_DEVICE static Range covered(const ops::Slide& slide, std::int64_t output) {
    const std::int64_t begin = output * slide.stride - slide.padding;
    const std::int64_t end = begin + slide.window;
    return {begin < 0 ? 0 : begin, end < slide.input ? end : slide.input};
  }

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const {
    const Range columns = covered(g.columns, index % g.columns.output);
    const Range rows = covered(g.rows, index / g.columns.output % g.rows.output);
    const float* plane =
        x + index / g.columns.output / g.rows.output * g.rows.input * g.columns.input;
    float largest = plane[rows.begin * g.columns.input + columns.begin];
    float sum = 0;
    for (std::int64_t r = rows.begin; r < rows.end; ++r) {
      for (std::int64_t c = columns.begin; c < columns.end; ++c) {
        const float value = plane[r * g.columns.input + c];
        if (value > largest || std::isnan(value)) largest = value;
        sum += value;
      }
    }
    const auto height = static_cast<float>(count_padding ? g.rows.window : rows.end - rows.begin);
    const auto width =
        static_cast<float>(count_padding ? g.columns.window : columns.end - columns.begin);
    y[index] = kind == PoolingKind::max ? largest : sum / (height * width);
  }
};

struct BatchNormElement {
  std::int64_t count;
  ops::AxisSplit g;
  float epsilon;
  const float* x;
  const float* gamma;
  const float* beta;
  const float* mean;
  const float* variance;
  float* y;

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t c = index / g.inner % g.length;
    y[index] = (x[index] - mean[c]) * (gamma[c] / sqrtf(variance[c] + epsilon)) + beta[c];
  }
};

struct ActivationElement {
  std::int64_t count;
  ActivationKind kind;
  const float* x;
  float* y;

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const {
    const float value = x[index];
    switch (kind) {
      case ActivationKind::relu:
        y[index] = value < 0 ? 0 : value;
        break;
      case ActivationKind::sigmoid:
        y[index] = 1 / (1 + expf(-value));
        break;
      case ActivationKind::tanh:
        y[index] = tanhf(value);
        break;
    }
  }
};

struct AddElement {
  std::int64_t count;
  const float* a;
  const float* b;
  float* y;

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const { y[index] = a[index] + b[index]; }
};

/// Starts each row of a matrix product from the bias, for cuBLAS to add to.
struct BiasElement {
  std::int64_t count;
  std::int64_t hidden;
  const float* bias;  ///< May be null.
  float* y;

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const {
    y[index] = bias ? bias[index % hidden] : 0;
  }
};

/// One index is a whole line along the axis.
struct SoftmaxElement {
  std::int64_t count;
  ops::AxisSplit g;
  const float* x;
  float* y;

  OPRT_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t first = index / g.inner * g.length * g.inner + index % g.inner;
    const std::int64_t end = first + g.length * g.inner;
    float largest = x[first];
    for (std::int64_t i = first; i < end; i += g.inner) largest = fmaxf(largest, x[i]);
    float sum = 0;
    for (std::int64_t i = first; i < end; i += g.inner) {
      y[i] = expf(x[i] - largest);
      sum += y[i];
    }
    for (std::int64_t i = first; i < end; i += g.inner) y[i] /= sum;
  }
};

}  // namespace oprt::cuda
