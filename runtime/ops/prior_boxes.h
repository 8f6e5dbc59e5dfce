// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/boxes.h"

namespace oprt::ops {

/// Its input gives only the shape and the type.
class PriorBoxes final : public Operator {
 public:
  explicit PriorBoxes(PriorBoxOptions options)
      : Operator("prior_boxes"), options_(std::move(options)) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const Index rows = run.call().input_shape()[2];
    const Index columns = run.call().input_shape()[3];
    const Index per_cell = boxes_per_cell();
    const Box* const centred = run.table(centred_boxes(rows, columns));
    const double down = spacing(0, rows);
    const double across = spacing(1, columns);
    const auto offsets = options_.offsets;
    const bool clip = options_.clip;
    const Writer y = run.output();
    run.for_each(rows * columns, 20 * per_cell, [=] OPRT_PORTABLE(Index cell) {
      const Index row = cell / columns;
      const double centre_y = (static_cast<double>(row) + offsets[0]) * down;
      const double centre_x = (static_cast<double>(cell % columns) + offsets[1]) * across;
      for (Index k = 0; k < per_cell; ++k) {
        const Box box = Box::around(centre_x, centre_y, centred[k].width(), centred[k].height());
        (clip ? box.clipped() : box).write(y, 4 * (cell * per_cell + k));
      }
    });
  }

 private:
  Index boxes_per_cell() const;
  std::vector<Box> centred_boxes(Index rows, Index columns) const;
  double spacing(std::size_t axis, Index cells) const;

  PriorBoxOptions options_;
};

}  // namespace oprt::ops
