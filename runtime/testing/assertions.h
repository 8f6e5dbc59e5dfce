// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <ostream>
#include <string_view>
#include <vector>

#include "oprt/shape.h"
#include "oprt/tensor.h"

namespace oprt {

void PrintTo(const Shape& shape, std::ostream* out);

namespace test {

using Words = std::initializer_list<std::string_view>;

testing::AssertionResult contains(std::string_view text, Words words);

/// Whether `action` throws an Error whose message contains all `words`.
testing::AssertionResult fails_with(const std::function<void()>& action, Words words);

/// fails_with(), and an operator still gives the right answer afterwards.
testing::AssertionResult refuses(const std::function<void()>& action, Words words);

/// Waits for the engine, and drops the errors that nothing has read.
void forget_errors();

/// Whether `tensor`, of any type, has this shape, and each value within `tolerance`. NaN is near
/// nothing.
testing::AssertionResult holds(const Tensor& tensor, const Shape& shape,
                               const std::vector<float>& values, double tolerance = 0);

/// Whether both have one shape and type, and each pair of values is within `tolerance`.
testing::AssertionResult near(const Tensor& actual, const Tensor& expected, double tolerance = 0);

}  // namespace test
}  // namespace oprt
