// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/broadcast.h"

#include <vector>

namespace oprt::onednn {

std::optional<BroadcastDescs> broadcast_descs(const Shape& whole, const FormatPtr& format,
                                              const Shape& part) {
  if (part.elements() == whole.elements()) {
    const Desc both = desc_or_row_major(format, {whole.elements()});
    return BroadcastDescs{both, both};
  }
  std::vector<Index> aligned(whole.rank() - part.rank(), 1);
  aligned.insert(aligned.end(), part.begin(), part.end());
  if (format) return BroadcastDescs{format->desc(), row_major(Shape(aligned))};

  // oneDNN is quickest with a value per channel. So merge neighbouring axes that fare alike, and
  // let the first be one that is broadcast.
  std::vector<Index> wholes{1};
  std::vector<Index> parts{1};
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    if (whole[axis] == 1) continue;
    if ((aligned[axis] == 1) != (parts.back() == 1)) {
      wholes.push_back(1);
      parts.push_back(1);
    }
    wholes.back() *= whole[axis];
    parts.back() *= aligned[axis];
  }
  if (wholes.size() > max_rank) return std::nullopt;
  return BroadcastDescs{row_major(Shape(wholes)), row_major(Shape(parts))};
}

}  // namespace oprt::onednn
