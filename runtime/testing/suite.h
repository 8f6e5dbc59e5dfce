// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>

#include "dispatch/dispatch.h"
#include "oprt/random.h"
#include "testing/axis_guard.h"

namespace oprt::test {

/// The body of main(). With `checked_backend`, every OperatorTest runs there with each kernel
/// compared with the reference, or skips if it is unavailable. Returns 2 for a bad setting.
int run_suite(int argc, char** argv, std::optional<Backend> checked_backend = std::nullopt);

/// The seed that was printed for the test now running.
std::uint64_t test_seed();

/// For tests that run operators on the suite's back end. An error that nothing read fails them.
class BackendTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  Random random{test_seed()};

 private:
  std::optional<DispatchScope> scope_;
};

/// For operators that every back end has a kernel for. Each test fails if the back end ran none, or
/// if the debug check was asked for and compared none, whichever other tests share the process.
class OperatorTest : public BackendTest {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  std::optional<AxisGuard> guard_;
};

}  // namespace oprt::test
