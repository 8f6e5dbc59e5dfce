// SPDX-License-Identifier: Apache-2.0
#pragma once

namespace oprt::test {

/// Gives GoogleTest the tests that examples.h describes. With `kernels_only`, just those that
/// depend on the back end.
void register_example_tests(bool kernels_only);

}  // namespace oprt::test
