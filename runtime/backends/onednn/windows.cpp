// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/windows.h"

#include <algorithm>

namespace oprt::onednn {

Steps steps_of(const ops::Windows& windows) {
  Steps steps;
  for (int i = 0; i < windows.rank; ++i) {
    const ops::Slide& slide = windows.axis(i);
    steps.stride.push_back(slide.stride);
    steps.window.push_back(slide.window);
    steps.gaps.push_back(slide.dilation - 1);
    steps.before.push_back(slide.padding);
    const Index end = slide.source(slide.output - 1, slide.window - 1) + 1;
    steps.after.push_back(std::max<Index>(end - slide.input, 0));
  }
  return steps;
}

Shape weight_shape(const ops::ConvolutionGeometry& g) {
  std::vector<Index> lengths{g.filters_per_group(), g.channels_per_group()};
  if (g.groups > 1) lengths.insert(lengths.begin(), g.groups);
  for (int i = 0; i < g.rank; ++i) lengths.push_back(g.axis(i).window);
  return Shape(lengths);
}

WeightedDescs convolution_descs(const ops::ConvolutionGeometry& g, bool has_bias) {
  return {any_order(g.input_shape(g.channels)), any_order(weight_shape(g)),
          has_bias ? row_major({g.filters}) : nullptr, any_order(g.output_shape(g.filters))};
}

}  // namespace oprt::onednn
