// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gtest/gtest.h>

#include "testing/examples.h"

namespace oprt::test {

/// Whether the gradient of each input of a float64 example matches central differences, along a
/// random direction and at single elements.
testing::AssertionResult matches_finite_differences(const Example& example, Random& random);

}  // namespace oprt::test
