// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/convolution.h"
#include "ops/products.h"

// The three convolutions as sums of products. See products.h.
namespace oprt::ops {

/// A position in a flat array, and on the spatial axes. Two add up to an element or to padding.
struct Spot {
  Index offset;
  Position point;
};

/// Of `pixels`, whose planes have `size`, the one at the sum of two spots; 0 in the padding.
OPRT_PORTABLE inline double pixel_at(const Reader& pixels, const Position& size, const Spot& a,
                                     const Spot& b) {
  const Index d = a.point.depth + b.point.depth;
  const Index r = a.point.row + b.point.row;
  const Index c = a.point.column + b.point.column;
  if (c < 0 || c >= size.column || r < 0 || r >= size.row || d < 0 || d >= size.depth) return 0;
  return pixels[a.offset + b.offset + (d * size.row + r) * size.column + c];
}

/// How the windows of a convolution lie on its images.
struct Patches : ConvolutionGeometry {
  Reader images;

  /// Where the window of an output position starts, in channel 0 of a sample.
  OPRT_PORTABLE Spot corner(Index sample, Index position) const {
    const Position at = output_point(position);
    return {sample * channels * input_area(),
            {depth.source(at.depth, 0), rows.source(at.row, 0), columns.source(at.column, 0)}};
  }
  /// From a corner to what weight `k` of a filter of `group` multiplies.
  OPRT_PORTABLE Spot reach(Index group, Index k) const {
    const Position tap = tap_point(k % taps());
    return {(group * channels_per_group() + k / taps()) * input_area(),
            {tap.depth * depth.dilation, tap.row * rows.dilation, tap.column * columns.dilation}};
  }
  OPRT_PORTABLE double pixel(const Spot& a, const Spot& b) const {
    return pixel_at(images, {depth.input, rows.input, columns.input}, a, b);
  }
};

/// Ends a sum with the bias of its plane, if there is one.
struct AddBias {
  Reader bias;
  Writer y;

  OPRT_PORTABLE void operator()(Index plane, Index at, Sum sum) const {
    if (bias) sum.add(bias[plane]);
    y.set(at, sum.value, y.tolerances ? sum.tolerance() : 0);
  }
};

/// For each group: filters by (samples and positions). `End` is like AddBias.
template <class End>
struct ResponseProduct {
  Patches g;
  Reader weight;
  End end;

  struct Row {
    Index filter;
    Index weights;
  };
  struct Column {
    Spot corner;
    Index output;
  };
  struct Term {
    Spot reach;
    Index k;
  };

  OPRT_PORTABLE ProductSize size() const {
    return {g.groups, g.filters_per_group(), g.batch * g.output_area(), g.filter_size()};
  }
  OPRT_PORTABLE Row row(Index group, Index i) const {
    const Index filter = group * g.filters_per_group() + i;
    return {filter, filter * g.filter_size()};
  }
  OPRT_PORTABLE Column column(Index group, Index j) const {
    const Index sample = j / g.output_area();
    const Index position = j % g.output_area();
    Spot corner = g.corner(sample, position);
    corner.offset += group * g.channels_per_group() * g.input_area();
    return {corner, sample * g.filters * g.output_area() + position};
  }
  OPRT_PORTABLE Term term(Index k) const { return {g.reach(0, k), k}; }
  OPRT_PORTABLE double left(const Row& r, const Term& t) const { return weight[r.weights + t.k]; }
  OPRT_PORTABLE double right(const Term& t, const Column& c) const {
    return g.pixel(t.reach, c.corner);
  }
  OPRT_PORTABLE void finish(const Row& r, const Column& c, const Sum& sum) const {
    end(r.filter, c.output + r.filter * g.output_area(), sum);
  }
};

/// For each group: filters by their weights, summed over samples and positions.
struct WeightProduct {
  Patches g;
  Reader responses;
  Writer weight;

  struct Column {
    Spot reach;
    Index k;
  };
  struct Term {
    Spot corner;
    Index response;
  };

  OPRT_PORTABLE ProductSize size() const {
    return {g.groups, g.filters_per_group(), g.filter_size(), g.batch * g.output_area()};
  }
  OPRT_PORTABLE Index row(Index group, Index i) const { return group * g.filters_per_group() + i; }
  OPRT_PORTABLE Column column(Index group, Index k) const { return {g.reach(group, k), k}; }
  OPRT_PORTABLE Term term(Index i) const {
    const Index sample = i / g.output_area();
    const Index position = i % g.output_area();
    return {g.corner(sample, position), sample * g.filters * g.output_area() + position};
  }
  OPRT_PORTABLE double left(Index filter, const Term& t) const {
    return responses[t.response + filter * g.output_area()];
  }
  OPRT_PORTABLE double right(const Term& t, const Column& c) const {
    return g.pixel(c.reach, t.corner);
  }
  OPRT_PORTABLE void finish(Index filter, const Column& c, const Sum& sum) const {
    weight.set(filter * g.filter_size() + c.k, sum.value, sum.tolerance());
  }
};

/// For each group: channels by (samples and pixels), summed over filters and taps.
struct ImageProduct {
  ConvolutionGeometry g;
  Reader responses;
  Reader weight;
  AddBias end;

  /// A distance on the padded image in whole strides, and what is left over on each axis. A tap
  /// reads a pixel only if both leave the same.
  struct Strided {
    Spot steps;
    Position rest;
    Index offset;  ///< In the images for a column, in the weight for a term.
  };
  struct Row {
    Index channel;
    Index weights;
  };

  OPRT_PORTABLE ProductSize size() const {
    return {g.groups, g.channels_per_group(), g.batch * g.input_area(),
            g.filters_per_group() * g.taps()};
  }
  OPRT_PORTABLE Row row(Index group, Index i) const {
    return {group * g.channels_per_group() + i,
            group * g.filters_per_group() * g.filter_size() + i * g.taps()};
  }
  OPRT_PORTABLE Strided column(Index group, Index j) const {
    const Index sample = j / g.input_area();
    const Index pixel = j % g.input_area();
    const Position at = g.input_point(pixel);
    return in_strides(
        {at.depth + g.depth.padding, at.row + g.rows.padding, at.column + g.columns.padding}, 1,
        sample * g.filters + group * g.filters_per_group(),
        sample * g.channels * g.input_area() + pixel);
  }
  OPRT_PORTABLE Strided term(Index k) const {
    const Index filter = k / g.taps();
    const Position tap = g.tap_point(k % g.taps());
    return in_strides(
        {tap.depth * g.depth.dilation, tap.row * g.rows.dilation, tap.column * g.columns.dilation},
        -1, filter, filter * g.filter_size() + k % g.taps());
  }
  OPRT_PORTABLE double left(const Row& r, const Strided& t) const {
    return weight[r.weights + t.offset];
  }
  OPRT_PORTABLE double right(const Strided& t, const Strided& c) const {
    if (t.rest.column != c.rest.column || t.rest.row != c.rest.row ||
        t.rest.depth != c.rest.depth) {
      return 0;
    }
    return pixel_at(responses, {g.depth.output, g.rows.output, g.columns.output}, t.steps, c.steps);
  }
  OPRT_PORTABLE void finish(const Row& r, const Strided& c, const Sum& sum) const {
    end(r.channel, c.offset + r.channel * g.input_area(), sum);
  }

  OPRT_PORTABLE Strided in_strides(const Position& p, Index sign, Index plane, Index offset) const {
    const Position steps{sign * (p.depth / g.depth.stride), sign * (p.row / g.rows.stride),
                         sign * (p.column / g.columns.stride)};
    return {{plane * g.output_area(), steps},
            {p.depth % g.depth.stride, p.row % g.rows.stride, p.column % g.columns.stride},
            offset};
  }
};

template <class Run>
void Convolution::compute(Run& run) const {
  sum_products(
      run, ResponseProduct<AddBias>{
               {geometry(run.call()), run.input(0)}, run.input(1), {run.input(2), run.output()}});
}

template <class Run>
void TransposedConvolution::compute(Run& run) const {
  sum_products(
      run,
      ImageProduct{geometry(run.call()), run.input(0), run.input(1), {run.input(2), run.output()}});
}

template <class Run>
void ConvolutionWeightGradient::compute(Run& run) const {
  sum_products(run,
               WeightProduct{{geometry(run.call()), run.input(0)}, run.input(1), run.output()});
}

}  // namespace oprt::ops
