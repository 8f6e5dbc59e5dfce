// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>

#include "graph/calibrate.h"
#include "oprt/graph.h"
#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using Function = std::function<Tensor(const Tensor&)>;
using Lines = std::vector<std::string>;

Lines names_in(const Graph& graph) {
  Lines names = graph.operators();
  for (std::string& name : names) name = name.substr(0, name.find(' '));
  return names;
}

double relative_error(const Tensor& actual, const Tensor& expected) {
  return std::sqrt(sum(square(actual - expected)).item() / sum(square(expected)).item());
}

class Passes : public BackendTest {
 protected:
  static constexpr Index channels = 8;

  Tensor draw(const Shape& shape, float low = -1, float high = 1) {
    return random.uniform(shape, low, high);
  }

  /// A convolution and a batch norm that keep the shape.
  Function layer() {
    const std::vector<Tensor> p{draw({channels, channels, 3, 3}, -0.2F, 0.2F),
                                draw({channels}),
                                draw({channels}, 0.5F, 1),
                                draw({channels}),
                                draw({channels}),
                                draw({channels}, 0.5F, 2)};
    return [p](const Tensor& input) {
      return batch_norm(convolution(input, p[0], p[1], {.padding = {1, 1}}), p[2], p[3], p[4], p[5],
                        {.fix_gamma = false});
    };
  }

  /// A stem, a residual block, a block with a convolution on both paths, and a classifier.
  Function network() {
    const std::vector<Function> f{layer(), layer(), layer(), layer(), layer()};
    const Tensor weight = draw({10, channels});
    return [=](const Tensor& input) {
      Tensor y = pooling(relu(f[0](input)), {.window = {2, 2}, .stride = {2, 2}});
      y = relu(f[2](relu(f[1](y))) + y);
      y = relu(f[3](y) + f[4](y));
      return fully_connected(pooling(y, {.kind = PoolingKind::average, .global = true}), weight);
    };
  }

  Lines fused(const Function& function) {
    const Graph graph(function, x);
    EXPECT_TRUE(near(graph(x), function(x), 1e-4));
    return names_in(graph);
  }

  Tensor x = draw({2, channels, 8, 8});
};

TEST_F(Passes, FuseBatchNormSumAndActivationIntoEachConvolution) {
  const std::string one = "fused_convolution";
  EXPECT_EQ(fused(network()),
            (Lines{one, "pooling", one, one, one, one, "pooling", "fully_connected"}));
}

TEST_F(Passes, FuseNothingIfToldNotTo) {
  EXPECT_EQ(names_in(Graph(layer(), x, {.fuse = false})), (Lines{"convolution", "batch_norm"}));
}

TEST_F(Passes, FoldConstantsThatVaryByChannelAlone) {
  const Function f = layer();
  const Tensor by_channel = draw({channels, 1, 1});
  const Tensor by_column = draw({channels});
  EXPECT_EQ(fused([&](const Tensor& in) { return tanh(by_channel * f(in) + by_channel); }),
            Lines{"fused_convolution"});
  EXPECT_EQ(fused([&](const Tensor& in) { return f(in) + by_column; }),
            (Lines{"fused_convolution", "add"}));
}

TEST_F(Passes, LeaveAloneAResultThatIsReadTwiceOrAlreadyActivated) {
  const Function f = layer();
  const auto twice = [&](const Tensor& in) {
    const Tensor y = f(in);
    return relu(y) + y;
  };
  EXPECT_EQ(fused(twice), (Lines{"fused_convolution", "relu", "add"}));
  EXPECT_EQ(fused([&](const Tensor& in) { return relu(f(in)) + in; }),
            (Lines{"fused_convolution", "add"}));
}

TEST_F(Passes, KeepAnAddendThatIsReadAgain) {
  const Function f = layer();
  const auto reused = [&](const Tensor& in) {
    const Tensor y = sigmoid(in);
    return (f(in) + y) * (f(y) + y);
  };
  EXPECT_EQ(fused(reused).size(), 4);
}

TEST_F(Passes, Int8StaysCloseAndKeepsIntegersBetweenConvolutions) {
  const Graph exact(network(), x);
  for (const Calibration method : {Calibration::min_max, Calibration::entropy}) {
    const Graph quick = exact.quantize({{x}, {draw(x.shape())}}, {method});
    const Lines names = names_in(quick);
    EXPECT_EQ(std::ranges::count(names, "quantize"), 2);  // The input, and after the average.
    EXPECT_EQ(std::ranges::count(names, "dequantize"), 1);
    EXPECT_EQ(std::ranges::count(names, "fused_convolution"), 6);
    const double error = relative_error(quick(x), exact(x));
    EXPECT_GT(error, 0);
    EXPECT_LT(error, 0.08);
  }
}

TEST_F(Passes, Int8SurvivesZerosAndRefusesWhatItCannotMeasure) {
  const Tensor zeros = Tensor::full(x.shape(), 0);
  const Tensor weight = Tensor::full({1, channels, 1, 1}, 0);
  const Graph graph([&](const Tensor& in) { return convolution(in, weight, Tensor::full({1}, 3)); },
                    x);
  EXPECT_TRUE(near(graph.quantize({{zeros}}, {Calibration::entropy})(x), graph(x), 1e-5));
  EXPECT_TRUE(refuses([&] { graph.quantize({}); }, {"at least one batch"}));
  EXPECT_TRUE(refuses([&] { graph.quantize({{Tensor::full(x.shape(), HUGE_VALF)}}); },
                      {"quantize: a batch gives the value inf"}));
}

TEST(Entropy, ClipsAnOutlierButNotAnEvenSpread) {
  std::vector<double> histogram(2048, 100);
  EXPECT_EQ(graph::bins_to_keep(histogram, 128), 2048);
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    histogram[bin] = std::floor(1e5 * std::exp(-static_cast<double>(bin) / 30));
  }
  histogram.back() = 1;
  EXPECT_LT(graph::bins_to_keep(histogram, 128), 512);
}

}  // namespace
}  // namespace oprt::test
