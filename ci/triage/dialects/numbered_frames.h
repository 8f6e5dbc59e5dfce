// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "ci/record/frame.h"
#include "ci/triage/dialects/lines.h"

/// Stacks as the sanitizers print them, and programs that copy their form:
///
///     #0 0x55d0c0 in ns::f(int) /src/f.cpp:12:3
///     #1 0x55d1f4 in main (/bin/app+0x11f4) (BuildId: 9c1e)
///     #2 ns::g() /src/g.cpp:7 (app+0x3008)
namespace assay::ci {

bool is_numbered_frame(std::string_view line);

/// The stack that begins on the cursor's line. Empty if none does.
Frames read_numbered_frames(LineCursor cursor);

}  // namespace assay::ci
