// SPDX-License-Identifier: Apache-2.0
#include "ops/windows.h"

#include <array>

#include "core/text.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

constexpr std::array slides = {&Windows::depth, &Windows::rows, &Windows::columns};

Index count_windows(const Slide& slide, bool ceil) {
  const Index padded = checked_sum(slide.input, checked_sum(slide.padding, slide.padding_end));
  const Index span = checked_sum(checked_product(slide.window - 1, slide.dilation), 1);
  checked_sum(padded, checked_sum(span, slide.stride));  // So that no position overflows.
  const Index room = padded - span + (ceil ? slide.stride - 1 : 0);
  if (room < 0) {
    throw Error(concat("a window that spans ", span, " does not fit a padded input of ", padded));
  }
  const Index last = room / slide.stride;
  return ceil && slide.source(last, 0) >= slide.input ? last : last + 1;
}

Shape shape_of(const Windows& g, Index planes, Index Slide::* length) {
  std::array<Index, 5> lengths{g.batch, planes};
  for (int i = 0; i < g.rank; ++i) lengths[2 + i] = g.axis(i).*length;
  return Shape(std::span(lengths).first(2 + g.rank));
}

}  // namespace

const Slide& Windows::axis(int i) const {
  return this->*slides.at(3 - rank + i);
}

Slide& Windows::axis(int i) {
  return this->*slides.at(3 - rank + i);
}

Shape Windows::input_shape(Index planes) const {
  return shape_of(*this, planes, &Slide::input);
}

Shape Windows::output_shape(Index planes) const {
  return shape_of(*this, planes, &Slide::output);
}

std::string describe(const WindowSteps& steps) {
  const auto part = [](const char* name, const PerAxis& values) {
    return values.empty() ? "" : concat(" ", name, "=", values);
  };
  return concat(part("stride", steps.stride), part("padding", steps.padding),
                part("padding_end", steps.padding_end), part("dilation", steps.dilation),
                steps.ceil ? " ceil=true" : "");
}

int spatial_rank(const Shape& images) {
  if (images.rank() < 3 || images.rank() > 5) {
    throw Error(concat("the input is ", images,
                       ", but must have batch, channels, and one to three spatial axes"));
  }
  return static_cast<int>(images.rank()) - 2;
}

Index value_on_axis(std::string_view name, std::span<const Index> values, int rank, int axis,
                    Index least) {
  if (values.empty()) return least;
  if (std::ssize(values) != rank) {
    throw Error(concat(name, " ", values, " must have ", rank, rank == 1 ? " value" : " values",
                       ", one for each spatial axis"));
  }
  if (values[axis] < least) throw Error(concat(name, " ", values, " must be at least ", least));
  return values[axis];
}

Windows slide_over(const Shape& images, std::span<const Index> window, const WindowSteps& steps) {
  Windows g{.rank = spatial_rank(images)};
  g.batch = images[0];
  g.channels = images[1];
  const PerAxis& padding_end = steps.padding_end.empty() ? steps.padding : steps.padding_end;
  Index taps = 1;
  for (int i = 0; i < g.rank; ++i) {
    if (images[2 + i] == 0) throw Error("the images have no pixels");
    Slide& slide = g.axis(i);
    slide = {.input = images[2 + i],
             .window = value_on_axis("window", window, g.rank, i, 1),
             .stride = value_on_axis("stride", steps.stride, g.rank, i, 1),
             .padding = value_on_axis("padding", steps.padding, g.rank, i, 0),
             .padding_end = value_on_axis("padding_end", padding_end, g.rank, i, 0),
             .dilation = value_on_axis("dilation", steps.dilation, g.rank, i, 1)};
    slide.output = count_windows(slide, steps.ceil);
    taps = checked_product(taps, slide.window);
  }
  return g;
}

}  // namespace oprt::ops
