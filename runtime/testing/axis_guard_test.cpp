// SPDX-License-Identifier: Apache-2.0
#include "testing/axis_guard.h"

#include "core/settings.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/shape.h"
#include "ops/softmax.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

bool correct(const ops::Softmax& op, const Call& call) {
  op.reference(call);
  return true;
}

class Guard : public testing::Test {
 protected:
  void run_with(bool debug_check) {
    const DispatchScope scope({.kernels = &kernels, .debug_check = debug_check});
    softmax(Tensor::full({1}, 1));
  }

  KernelSet kernels{.backend = Backend::onednn, .kernels = {kernel<ops::Softmax, correct>()}};
};

TEST_F(Guard, FailsWhenTheBackEndRanNothingSinceItStarted) {
  run_with(false);
  const AxisGuard guard(kernels, false);
  const DispatchScope scope({.kernels = &kernels});
  full_like(Tensor::full({2}, 0), 1);  // Falls back to the reference.
  EXPECT_TRUE(fails_with([&] { guard.verify(); }, {"the onednn back end ran no operator"}));
}

TEST_F(Guard, FailsUntilARequestedCheckHasComparedSomething) {
  const AxisGuard guard(kernels, true);
  run_with(false);
  EXPECT_TRUE(fails_with([&] { guard.verify(); }, {"asked for, but compared no operator"}));
  run_with(true);
  EXPECT_NO_THROW(guard.verify());
}

class ThisBuild : public OperatorTest {};

TEST_F(ThisBuild, RunsAnOperatorOnItsBackEndAndChecksItIfAsked) {
  const AxisGuard guard;
  softmax(random.uniform({3, 5})).wait();
  EXPECT_EQ(guard.ran(), 1);
  EXPECT_EQ(guard.compared(), settings().onednn_debug ? 1 : 0);
}

}  // namespace
}  // namespace oprt::test
