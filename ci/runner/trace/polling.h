// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <poll.h>

#include <algorithm>
#include <span>

#include "support/units.h"

namespace assay::ci::trace {

/// poll() until a point in time, which may be the clock's minimum or maximum. Whether anything is
/// ready. It may return early with nothing, so callers look at the clock themselves.
inline bool poll_until(std::span<pollfd> fds, Clock::time_point limit) {
  using std::chrono::milliseconds;
  const auto now = Clock::now();
  const auto left = std::clamp(limit, now, now + std::chrono::hours(1)) - now;
  const auto timeout = static_cast<int>(std::chrono::ceil<milliseconds>(left).count());
  return poll(fds.data(), fds.size(), timeout) > 0;
}

inline bool readable_by(int fd, Clock::time_point limit) {
  pollfd entry{.fd = fd, .events = POLLIN};
  return poll_until({&entry, 1}, limit);
}

}  // namespace assay::ci::trace
