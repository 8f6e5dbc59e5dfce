// SPDX-License-Identifier: Apache-2.0
#include "dispatch/hooks.h"
#include "options/options.h"

void oprt::announce_operator(const OperatorName* /*op*/) {}

void oprt::reserve_signal_stack() {}

bool oprt::has_signal_handler() {
  return false;
}
