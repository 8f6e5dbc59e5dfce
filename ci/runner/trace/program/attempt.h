// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <csignal>

#include "ci/runner/trace/program/leak_checker.h"
#include "ci/runner/trace/program/reaper.h"
#include "ci/runner/trace/program/relay.h"
#include "ci/runner/trace/protocol.h"

namespace assay::ci::trace {

/// What lasts from one attempt to the next.
struct Slot {
  Inbox inbox;
  Relay relay;
  SignalQueue children{SIGCHLD};
  LeakCheckerSearch leak_checkers;
};

/// Runs one program until it and its descendants are gone, and sends assay its ending.
void run_attempt(Slot& slot, Request request);

}  // namespace assay::ci::trace
