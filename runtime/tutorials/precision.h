// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "tutorials/scenes.h"

namespace oprt::tutorial {

/// mAP as in PASCAL VOC since 2010: the area under the envelope of each class's precision and
/// recall, averaged over the classes that occur in `truth`; NaN if none does. A detection is right
/// if it is the best-scored one whose nearest object it overlaps by half or more. Both lists have
/// an entry for each picture.
double mean_average_precision(const std::vector<SceneObjects>& found,
                              const std::vector<SceneObjects>& truth);

}  // namespace oprt::tutorial
