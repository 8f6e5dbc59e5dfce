// SPDX-License-Identifier: Apache-2.0
#include "testing/axis_guard.h"

#include "core/settings.h"
#include "core/text.h"
#include "dispatch/backends.h"
#include "dispatch/dispatch.h"
#include "oprt/error.h"
#include "oprt/tensor.h"

namespace oprt::test {

AxisGuard::AxisGuard()
    : AxisGuard(*current_dispatch().kernels,
                settings().onednn_debug || current_dispatch().debug_check) {}

AxisGuard::AxisGuard(const KernelSet& kernels, bool expect_check)
    : kernels_(&kernels), expect_check_(expect_check) {
  wait_all();  // Earlier work must not count.
  ran_before_ = kernels.ran;
  compared_before_ = kernels.compared;
}

void AxisGuard::verify() const {
  wait_all();
  const std::string backend = to_string(kernels_->backend);
  if (ran() == 0) throw Error(concat("the ", backend, " back end ran no operator"));
  if (expect_check_ && compared() == 0) {
    const std::string missing = why_unavailable(Backend::onednn);
    throw Error(concat("the debug check was asked for, but compared no operator: ",
                       missing.empty() ? concat("the back end is ", backend) : missing));
  }
}

std::int64_t AxisGuard::ran() const {
  return kernels_->ran - ran_before_;
}

std::int64_t AxisGuard::compared() const {
  return kernels_->compared - compared_before_;
}

}  // namespace oprt::test
