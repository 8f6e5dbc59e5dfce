// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "core/portable.h"
#include "oprt/ops/convolution.h"
#include "oprt/shape.h"

// Attributes and shapes, checked and resolved into plain numbers. The reference and every kernel
// read these and never the raw attributes, so they cannot understand an attribute differently.

namespace oprt::ops {

/// A window sliding along one spatial axis. The default stands for an axis that is not there.
struct Slide {
  Index input = 1;
  Index window = 1;
  Index stride = 1;
  Index padding = 0;      ///< Before the input.
  Index padding_end = 0;  ///< After it, as asked for. The last window may end before or beyond it.
  Index dilation = 1;
  Index output = 1;

  /// The input position of a window's `tap`. It may lie in the padding.
  OPRT_PORTABLE Index source(Index at_output, Index tap) const {
    return at_output * stride - padding + tap * dilation;
  }
  OPRT_PORTABLE bool holds(Index position) const { return position >= 0 && position < input; }

  /// The windows from first_reader() to before end_of_readers() span this input position.
  OPRT_PORTABLE Index first_reader(Index position) const {
    const Index beyond = position + padding - span();
    return beyond < 0 ? 0 : beyond / stride + 1;
  }
  OPRT_PORTABLE Index end_of_readers(Index position) const {
    const Index end = (position + padding) / stride + 1;
    return end < output ? end : output;
  }
  /// The tap with which one of those windows reads the position, or -1 if it lies between two.
  OPRT_PORTABLE Index tap_on(Index position, Index at_output) const {
    const Index offset = position - source(at_output, 0);
    if (dilation == 1) return offset;
    return offset % dilation == 0 ? offset / dilation : -1;
  }
  OPRT_PORTABLE Index span() const { return (window - 1) * dilation + 1; }
};

/// A position on the three spatial axes.
struct Position {
  Index depth;
  Index row;
  Index column;
};

/// A window sliding over images (batch, channels, depth, rows, columns). Images with fewer spatial
/// axes lack the first ones.
struct Windows {
  Index batch = 1;
  Index channels = 1;
  int rank = 0;  ///< Spatial axes.
  Slide depth{};
  Slide rows{};
  Slide columns{};

  OPRT_PORTABLE Index input_area() const { return depth.input * rows.input * columns.input; }
  OPRT_PORTABLE Index output_area() const { return depth.output * rows.output * columns.output; }
  OPRT_PORTABLE Index taps() const { return depth.window * rows.window * columns.window; }

  OPRT_PORTABLE Position input_point(Index i) const { return point(i, rows.input, columns.input); }
  OPRT_PORTABLE Position output_point(Index i) const {
    return point(i, rows.output, columns.output);
  }
  OPRT_PORTABLE Position tap_point(Index i) const { return point(i, rows.window, columns.window); }

  /// The pixel that `tap` of the window at `at` reads, or -1 in the padding.
  OPRT_PORTABLE Index source(const Position& at, const Position& tap) const {
    const Index d = depth.source(at.depth, tap.depth);
    const Index r = rows.source(at.row, tap.row);
    const Index c = columns.source(at.column, tap.column);
    if (!depth.holds(d) || !rows.holds(r) || !columns.holds(c)) return -1;
    return (d * rows.input + r) * columns.input + c;
  }

  /// Calls `visit(tap, pixel)`, in row-major order, for each tap of the window at output `position`
  /// that is not in the padding.
  template <class Visit>
  OPRT_PORTABLE void for_each_source(Index position, const Visit& visit) const {
    const Position at = output_point(position);
    for (Index i = 0; i < depth.window; ++i) {
      const Index d = depth.source(at.depth, i);
      for (Index j = 0; j < rows.window && depth.holds(d); ++j) {
        const Index r = rows.source(at.row, j);
        for (Index k = 0; k < columns.window && rows.holds(r); ++k) {
          const Index c = columns.source(at.column, k);
          if (!columns.holds(c)) continue;
          visit((i * rows.window + j) * columns.window + k,
                (d * rows.input + r) * columns.input + c);
        }
      }
    }
  }

  /// Calls `visit(tap, position)` for each window that reads `pixel`.
  template <class Visit>
  OPRT_PORTABLE void for_each_reader(Index pixel, const Visit& visit) const {
    const Position at = input_point(pixel);
    const Position end{depth.end_of_readers(at.depth), rows.end_of_readers(at.row),
                       columns.end_of_readers(at.column)};
    const Index first_column = columns.first_reader(at.column);
    for (Index d = depth.first_reader(at.depth); d < end.depth; ++d) {
      const Index i = depth.tap_on(at.depth, d);
      for (Index r = rows.first_reader(at.row); r < end.row && i >= 0; ++r) {
        const Index j = rows.tap_on(at.row, r);
        for (Index c = first_column; c < end.column && j >= 0; ++c) {
          const Index k = columns.tap_on(at.column, c);
          if (k < 0) continue;
          visit((i * rows.window + j) * columns.window + k,
                (d * rows.output + r) * columns.output + c);
        }
      }
    }
  }

  /// Spatial axis `i` of those that the images have.
  const Slide& axis(int i) const;
  Slide& axis(int i);

  /// (batch, `planes`, ...).
  Shape input_shape(Index planes) const;
  Shape output_shape(Index planes) const;

 private:
  OPRT_PORTABLE static Position point(Index i, Index height, Index width) {
    return {i / width / height, i / width % height, i % width};
  }
};

/// The attributes of any sliding window.
struct WindowSteps {
  PerAxis stride{};
  PerAxis padding{};
  PerAxis padding_end{};
  PerAxis dilation{};
  bool ceil = false;
};

/// Such as " stride=(2, 2) padding=(1, 1)". Defaults are left out.
std::string describe(const WindowSteps& steps);

/// Throws Error unless `images` has one to three spatial axes.
int spatial_rank(const Shape& images);

/// `least` if `values` is empty. Throws Error if the value is less, or there are not `rank`.
Index value_on_axis(std::string_view name, std::span<const Index> values, int rank, int axis,
                    Index least);

/// Throws Error for an attribute of the wrong length or sign, or a window that does not fit.
Windows slide_over(const Shape& images, std::span<const Index> window, const WindowSteps& steps);

}  // namespace oprt::ops
