// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "ci/record/frame.h"

namespace assay::ci {

/// Python frames without those of pytest and of the import system.
Frames without_pytest(Frames frames);

/// The native frames up to the interpreter's own, and then the Python frames of the last report in
/// `dump`, which faulthandler wrote. `native` as it is if that has none.
Frames with_python_frames(Frames native, std::string_view dump);

}  // namespace assay::ci
