// SPDX-License-Identifier: Apache-2.0
#include "testing/axis_guard.h"

#include "core/settings.h"
#include "ops/add.h"
#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

bool correct_add(const ops::Add& op, const Call& call) {
  op.reference(call);
  return true;
}

class Guard : public testing::Test {
 protected:
  void add_with(bool debug_check) {
    const DispatchScope scope({.kernels = &kernels, .debug_check = debug_check});
    add(Tensor::full({1}, 1), Tensor::full({1}, 2));
  }

  KernelSet kernels{.backend = Backend::onednn, .kernels = {kernel<ops::Add, correct_add>()}};
};

TEST_F(Guard, FailsWhenTheBackEndRanNothingSinceItStarted) {
  add_with(false);
  const AxisGuard guard(kernels, false);
  const DispatchScope scope({.kernels = &kernels});
  softmax(Tensor::full({2}, 0));  // Falls back to the reference.
  EXPECT_TRUE(fails_with([&] { guard.verify(); }, {"the onednn back end ran no operator"}));
}

TEST_F(Guard, FailsUntilARequestedCheckHasComparedSomething) {
  const AxisGuard guard(kernels, true);
  add_with(false);
  EXPECT_TRUE(fails_with([&] { guard.verify(); }, {"asked for, but compared no operator"}));
  add_with(true);
  EXPECT_NO_THROW(guard.verify());
}

class ThisBuild : public OperatorTest {};

TEST_F(ThisBuild, RunsEveryOperatorOnItsBackEndAndChecksItIfAsked) {
  const AxisGuard guard;
  const int operators = run_every_operator(random);
  EXPECT_EQ(guard.ran(), operators);
  EXPECT_EQ(guard.compared(), settings().onednn_debug ? operators : 0);
}

}  // namespace
}  // namespace oprt::test
