// SPDX-License-Identifier: Apache-2.0
// Operators on more than 2^32 elements. An input and an output in float16 take 16 GiB.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>

#include "core/environment.h"
#include "core/memory.h"
#include "core/text.h"
#include "large/ramp.h"
#include "oprt/autograd.h"
#include "oprt/error.h"
#include "oprt/ops.h"
#include "testing/draw.h"
#include "testing/suite.h"

namespace oprt::large {
namespace {

constexpr Index width = 1000;
constexpr Index mebibyte = 1 << 20;

using Formula = std::function<double(Index)>;

/// To a few last places of float16.
void expect_at(const Tensor& y, const std::vector<Index>& positions, const Formula& formula) {
  const std::vector<double> values = peek(y, positions);
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const double expected = formula(positions[k]);
    ASSERT_NEAR(values[k], expected, 0x1p-9 * std::abs(expected) + 1e-6)
        << "at element " << positions[k] << " of " << to_string(y.shape());
  }
}

void expect_at_probes(const Tensor& y, const Ramp& x, const Formula& formula) {
  ASSERT_EQ(y.shape().elements(), x.size());
  expect_at(y, x.probes(), formula);
}

/// The rows of `width` that hold the probes.
std::vector<Index> probed_rows(const Ramp& x) {
  std::vector<Index> rows = x.probes();
  for (Index& row : rows) row /= width;
  return rows;
}

/// From 1 to 2, and another for each of `width` channels.
double parameter(Index channel) {
  return 1 + static_cast<double>(channel % width) / 1024;
}

Tensor parameters(double scale) {
  std::vector<double> values(width);
  for (Index c = 0; c < width; ++c) values[c] = scale * parameter(c);
  return test::tensor_of({width}, DType::float16, values);
}

struct Moments {
  double mean = 0;
  double variance = 0;

  double standardize(double value, double epsilon) const {
    return (value - mean) / std::sqrt(variance + epsilon);
  }
};

/// Of the rows of `width` from `first` on, `step` apart, and before `end`.
Moments moments_of_rows(const Ramp& x, Index first, Index end, Index step = 1) {
  double sum = 0;
  double squares = 0;
  double count = 0;
  for (Index row = first; row < end; row += step) {
    for (Index i = row * width; i < (row + 1) * width; ++i) {
      sum += x[i];
      squares += x[i] * x[i];
    }
    count += width;
  }
  return {sum / count, squares / count - sum / count * sum / count};
}

Moments moments_of_row(const Ramp& x, Index row) {
  return moments_of_rows(x, row, row + 1);
}

void batch_norm_inference(const Ramp& x) {
  const Tensor y = batch_norm(x.tensor({width, width}), parameters(2), parameters(-1),
                              parameters(4), parameters(8), {.fix_gamma = false});
  expect_at_probes(y, x, [&](Index i) {
    const double p = parameter(i / width);
    return 2 * p * Moments{4 * p, 8 * p}.standardize(x[i], 1e-3) - p;
  });
}

void batch_norm_training(const Ramp& x) {
  const TrainingScope training(true);
  const Tensor mean = parameters(0);
  const Tensor variance = parameters(1);
  const Tensor y = batch_norm(x.tensor({width, width}), parameters(2), parameters(-1), mean,
                              variance, {.fix_gamma = false, .momentum = 0.5F});
  std::map<Index, Moments> batch;
  std::vector<Index> channels;
  for (const Index row : probed_rows(x)) {
    const Index c = row % width;
    if (batch.contains(c)) continue;
    batch[c] = moments_of_rows(x, c, x.size() / width, width);
    channels.push_back(c);
  }
  expect_at_probes(y, x, [&](Index i) {
    const Index c = i / width % width;
    return 2 * parameter(c) * batch.at(c).standardize(x[i], 1e-3) - parameter(c);
  });
  expect_at(mean, channels, [&](Index c) { return batch.at(c).mean / 2; });
  expect_at(variance, channels, [&](Index c) { return (parameter(c) + batch.at(c).variance) / 2; });
}

void layer_norm_of_rows(const Ramp& x) {
  expect_at_probes(layer_norm(x.tensor({width}), parameters(2), parameters(-1)), x, [&](Index i) {
    return 2 * parameter(i) * moments_of_row(x, i / width).standardize(x[i], 1e-5) - parameter(i);
  });
}

void softmax_of_rows(const Ramp& x) {
  expect_at_probes(softmax(x.tensor({width})), x, [&](Index i) {
    double total = 0;
    for (Index j = 0; j < width; ++j) total += std::exp(x[i / width * width + j] - x[i]);
    return 1 / total;
  });
}

void activation_of_one_axis(const Ramp& x) {
  expect_at_probes(leaky_relu(x.tensor({}), 0.25F), x,
                   [&](Index i) { return x[i] > 0 ? x[i] : x[i] / 4; });
}

void broadcast_add(const Ramp& x) {
  expect_at_probes(x.tensor({width}) + parameters(1), x,
                   [&](Index i) { return x[i] + parameter(i); });
}

void sum_of_rows(const Ramp& x) {
  const Tensor y = sum(x.tensor({width / 2}), {.axes = {1}});
  ASSERT_EQ(y.shape(), Shape{x.size() / (width / 2)});
  std::vector<Index> halves = x.probes();
  for (Index& half : halves) half /= width / 2;
  expect_at(y, halves, [&](Index half) {
    double total = 0;
    for (Index j = 0; j < width / 2; ++j) total += x[half * (width / 2) + j];
    return total;
  });
}

void mean_of_all(const Ramp& x) {
  expect_at(mean(x.tensor({})), {0},
            [&](Index /*position*/) { return moments_of_rows(x, 0, x.size() / width).mean; });
}

void argmax_of_all(const Ramp& x) {
  Index peak = x.edge();
  while (x[peak + 1] > x[peak]) ++peak;
  EXPECT_EQ(argmax(x.tensor({})).to_integers(), std::vector{peak});
}

void take_and_slice(const Ramp& x) {
  const Tensor values = x.tensor({});
  const std::vector<Index> probes = x.probes();
  std::vector<double> expected(probes.size());
  std::ranges::transform(probes, expected.begin(), [&](Index i) { return x[i]; });
  EXPECT_EQ(take(values, Tensor::from({std::ssize(probes)}, probes)).to_doubles(), expected);

  const Index edge = x.edge();
  EXPECT_EQ(slice(values, {{.begin = edge - 1, .end = edge + 2}}).to_doubles(),
            (std::vector{x[edge - 1], x[edge], x[edge + 1]}));
  EXPECT_EQ(slice(values, {{.begin = 1, .end = edge + 2, .step = edge / 2}}).to_doubles(),
            (std::vector{x[1], x[edge / 2 + 1], x[edge + 1]}));
}

void cast_to_int8(const Ramp& x) {
  expect_at_probes(cast(x.tensor({}), DType::int8), x, [&](Index i) { return std::trunc(x[i]); });
}

using Check = void (*)(const Ramp&);

class LargeTest : public test::BackendTest {
 public:
  LargeTest(const Ramp& ramp, Check check) : ramp_(ramp), check_(check) {}

  void TestBody() override {
    // Two arrays, and a little for what an operator keeps of each row.
    const Index needed = ramp_.size() * 4 + ramp_.size() / 8 + 64 * mebibyte;
    if (const Index available = available_memory(); available < needed) {
      GTEST_SKIP() << "needs " << needed / mebibyte << " MiB of memory, and "
                   << available / mebibyte << " MiB are available";
    }
    reset_peak_memory();
    check_(ramp_);
    EXPECT_LE(static_cast<Index>(memory_use().peak), needed);
  }

 private:
  Ramp ramp_;
  Check check_;
};

/// The suite's name gives the size, so that a small run cannot pass for a real one.
void register_tests(unsigned bits) {
  const std::string suite = concat("PastTwoToThe", bits);
  const auto add = [&](const char* name, Check check) {
    testing::RegisterTest(suite.c_str(), name, nullptr, nullptr, __FILE__, __LINE__,
                          [=] { return new LargeTest(Ramp(bits), check); });
  };
  add("BatchNormInference", batch_norm_inference);
  add("BatchNormTraining", batch_norm_training);
  add("LayerNorm", layer_norm_of_rows);
  add("Softmax", softmax_of_rows);
  add("LeakyRelu", activation_of_one_axis);
  add("BroadcastAdd", broadcast_add);
  add("SumOfRows", sum_of_rows);
  add("MeanOfAll", mean_of_all);
  add("ArgmaxOfAll", argmax_of_all);
  add("TakeAndSlice", take_and_slice);
  add("CastToInt8", cast_to_int8);
}

}  // namespace
}  // namespace oprt::large

int main(int argc, char** argv) {
  try {
    oprt::large::register_tests(
        oprt::Environment().number({"OPRT_LARGE_BITS"}, 20, 36).value_or(32));
  } catch (const oprt::Error& error) {
    std::fprintf(stderr, "%s: error: %s\n", argv[0], error.message().c_str());
    return 2;
  }
  return oprt::test::run_suite(argc, argv);
}
