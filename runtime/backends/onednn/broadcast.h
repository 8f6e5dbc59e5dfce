// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "backends/onednn/format.h"

namespace oprt::onednn {

struct BroadcastDescs {
  Desc whole;
  Desc part;  ///< Row-major, unless it has the whole's shape.
};

/// For an array of the shape `whole`, in `format` if that is not null, and one of the shape `part`
/// that broadcasts to it. Nothing if they have too many axes.
std::optional<BroadcastDescs> broadcast_descs(const Shape& whole, const FormatPtr& format,
                                              const Shape& part);

}  // namespace oprt::onednn
