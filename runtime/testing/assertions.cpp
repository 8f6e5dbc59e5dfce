// SPDX-License-Identifier: Apache-2.0
#include "testing/assertions.h"

#include <cmath>

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/ops/activation.h"

namespace oprt {

void PrintTo(const Shape& shape, std::ostream* out) {
  *out << to_string(shape);
}

namespace test {
namespace {

template <class... Parts>
testing::AssertionResult failure(const Parts&... parts) {
  return testing::AssertionFailure() << concat(parts...);
}

testing::AssertionResult compare(const Tensor& tensor, const Shape& shape,
                                 const std::vector<double>& values, double tolerance) {
  if (tensor.shape() != shape) return failure("the shape is ", tensor.shape(), ", not ", shape);
  const std::vector<double> actual = tensor.to_doubles();
  if (actual.size() != values.size()) {
    return failure("there are ", actual.size(), " values, not ", values.size());
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == values[i] || std::abs(actual[i] - values[i]) <= tolerance) continue;
    return failure("element ", i, " of ", shape, " is ", actual[i], ", not ", values[i]);
  }
  return testing::AssertionSuccess();
}

}  // namespace

testing::AssertionResult contains(std::string_view text, Words words) {
  for (const std::string_view word : words) {
    if (text.find(word) == std::string_view::npos) return failure("no '", word, "' in: ", text);
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult fails_with(const std::function<void()>& action, Words words) {
  try {
    action();
  } catch (const Error& error) {
    return contains(error.message(), words);
  }
  return failure("nothing was thrown");
}

testing::AssertionResult refuses(const std::function<void()>& action, Words words) {
  if (auto failed = fails_with(action, words); !failed) return failed;
  return holds(softmax(Tensor::full({2}, 1)), {2}, {0.5, 0.5}, 1e-6);
}

void forget_errors() {
  try {
    wait_all();
  } catch (const Error&) {
    return;
  }
}

testing::AssertionResult holds(const Tensor& tensor, const Shape& shape,
                               const std::vector<float>& values, double tolerance) {
  return compare(tensor, shape, {values.begin(), values.end()}, tolerance);
}

testing::AssertionResult near(const Tensor& actual, const Tensor& expected, double tolerance) {
  if (actual.dtype() != expected.dtype()) {
    return failure("the type is ", actual.dtype(), ", not ", expected.dtype());
  }
  return compare(actual, expected.shape(), expected.to_doubles(), tolerance);
}

}  // namespace test
}  // namespace oprt
