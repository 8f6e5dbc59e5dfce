// SPDX-License-Identifier: Apache-2.0
#include "ops/rnn.h"

#include <limits>

#include "oprt/autograd.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// The state and the cell may be left off the end of the inputs.
ExampleCall call_with(const RnnOptions& options) {
  return [=](Inputs x) -> Results {
    const auto optional = [&](std::size_t i) { return i < x.size() ? x[i] : Tensor(); };
    const RnnResult result = rnn(x[0], x[1], optional(2), optional(3), options);
    std::vector outputs{result.output, result.state};
    if (result.cell.defined()) outputs.push_back(result.cell);
    return outputs;
  };
}

Example draw_rnn(const Draw& draw, RnnKind kind) {
  const RnnOptions options{kind, draw.integer(1, 7), draw.integer(1, 3), draw.coin()};
  const Shape x{draw.integer(1, 5), draw.integer(1, 3), draw.integer(1, 9)};
  const Shape state{options.layers * (options.bidirectional ? 2 : 1), x[1], options.hidden};
  std::vector inputs{draw.tensor(x),
                     draw.tensor({rnn_parameter_count(x[2], options)}, -0.6F, 0.6F)};
  if (draw.integer(0, 3) > 0) inputs.push_back(draw.tensor(state));
  if (kind == RnnKind::lstm && draw.integer(0, 3) > 0) inputs.push_back(draw.tensor(state));
  return {inputs, call_with(options)};
}

OPERATOR_EXAMPLES() {
  for (const auto& [name, kind] : {std::pair{"rnn/relu", RnnKind::relu},
                                   {"rnn/tanh", RnnKind::tanh},
                                   {"rnn/lstm", RnnKind::lstm},
                                   {"rnn/gru", RnnKind::gru}}) {
    const RnnOptions options{.kind = kind, .hidden = 2};
    const auto large = [=]() -> LargeExample {
      std::vector<Shape> outputs(options.kind == RnnKind::lstm ? 3 : 2, {1, huge, 2});
      return {{blank({1, huge, 3}), blank({rnn_parameter_count(3, options)})},
              call_with(options),
              outputs};
    };
    examples.push_back(
        {name, [=](const Draw& draw) { return draw_rnn(draw, options.kind); }, large});
  }
}

/// sin(0.7 i + phase)
Tensor wave(const Shape& shape, double phase) {
  std::vector<double> values(shape.elements());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = std::sin(0.7 * static_cast<double>(i) + phase);
  }
  return tensor_of(shape, DType::float32, values);
}

RnnResult two_layers_both_ways(RnnKind kind) {
  const RnnOptions options{.kind = kind, .hidden = 2, .layers = 2, .bidirectional = true};
  return rnn(wave({2, 1, 3}, 0), wave({rnn_parameter_count(3, options)}, 1), wave({4, 1, 2}, 2),
             kind == RnnKind::lstm ? wave({4, 1, 2}, 3) : Tensor(), options);
}

class Rnn : public BackendTest {};

// The values in the next three tests are PyTorch's, whose gates have the same order.

TEST_F(Rnn, PlainUnitsGiveKnownValues) {
  EXPECT_TRUE(holds(two_layers_both_ways(RnnKind::relu).output, {2, 1, 4},
                    {0.2745, 0.0948, 0, 0.5833, 1.2003, 0, 0, 1.9829}, 1e-4));
  EXPECT_TRUE(holds(two_layers_both_ways(RnnKind::tanh).output, {2, 1, 4},
                    {0.8358, -0.2993, -0.8986, 0.6105, 0.993, -0.3756, -0.9881, 0.4176}, 1e-4));
}

TEST_F(Rnn, LstmGivesKnownValues) {
  const RnnResult result = two_layers_both_ways(RnnKind::lstm);
  EXPECT_TRUE(holds(result.output, {2, 1, 4},
                    {-0.2455, -0.0698, 0.0256, -0.0686, -0.2838, -0.3626, 0.0517, 0.0467}, 1e-4));
  EXPECT_TRUE(holds(result.state, {4, 1, 2},
                    {0.226, -0.0942, -0.1006, 0.2505, -0.2838, -0.3626, 0.0256, -0.0686}, 1e-4));
  EXPECT_TRUE(holds(result.cell, {4, 1, 2},
                    {0.2637, -0.1735, -0.1702, 0.2647, -1.0916, -0.7979, 0.2034, -0.4413}, 1e-4));
}

TEST_F(Rnn, GruGivesKnownValues) {
  const RnnResult result = two_layers_both_ways(RnnKind::gru);
  EXPECT_TRUE(holds(result.output, {2, 1, 4},
                    {-0.9393, 0.7219, 0.2998, 0.6132, -0.8599, 0.3147, 0.1612, 0.5922}, 1e-4));
  EXPECT_FALSE(result.cell.defined());
}

TEST_F(Rnn, StartsFromZerosByDefault) {
  const RnnOptions options{.hidden = 3};
  const Tensor x = random.uniform({4, 2, 5});
  const Tensor parameters = random.uniform({rnn_parameter_count(5, options)}, -1, 1);
  const Tensor zeros = Tensor::full({1, 2, 3}, 0);
  EXPECT_TRUE(near(rnn(x, parameters, {}, {}, options).output,
                   rnn(x, parameters, zeros, zeros, options).output, 1e-6));
}

TEST_F(Rnn, HandsTheStateThroughAnEmptySequence) {
  const RnnOptions options{.kind = RnnKind::gru, .hidden = 1, .bidirectional = true};
  const Tensor state = Tensor::from({2, 1, 1}, {3, 4});
  Tape tape(std::vector{state});
  const Tensor last = rnn(Tensor::full({0, 1, 1}, 0), wave({24}, 0), state, {}, options).state;
  EXPECT_TRUE(near(last, state));
  EXPECT_TRUE(holds(tape.gradients(last)[state], {2, 1, 1}, {1, 1}));
}

bool slightly_wrong(const ops::Rnn& op, const Call& call) {
  op.reference(call);
  call.output().back() += 1e-3F;
  return true;
}

TEST_F(Rnn, TolerancesStayTightOverALongSequence) {
  const KernelSet set{.backend = Backend::onednn, .kernels = {kernel<ops::Rnn, slightly_wrong>()}};
  const DispatchScope scope({.kernels = &set, .debug_check = true});
  for (const RnnKind kind : {RnnKind::relu, RnnKind::tanh, RnnKind::lstm, RnnKind::gru}) {
    const RnnOptions options{.kind = kind, .hidden = 25, .layers = 2};
    const Tensor x = random.normal({200, 1, 8});
    const Tensor parameters = random.uniform({rnn_parameter_count(8, options)}, -0.2F, 0.2F);
    EXPECT_TRUE(
        fails_with([&] { rnn(x, parameters, {}, {}, options).output.wait(); }, {"differs"}));
  }
}

TEST_F(Rnn, RefusesWhatDoesNotFit) {
  const Tensor x = Tensor::full({2, 1, 1}, 0);
  const Tensor four = Tensor::full({4}, 0);
  const RnnOptions plain{.kind = RnnKind::tanh, .hidden = 1};
  EXPECT_TRUE(refuses([&] { rnn(x, four, {}, {}, {}); }, {"rnn: hidden is 0"}));
  EXPECT_TRUE(refuses([&] { rnn(four, four, {}, {}, plain); }, {"x is (4)"}));
  EXPECT_TRUE(refuses([&] { rnn(x, four, {}, {}, {.hidden = 1}); }, {"is (4), but must be (16)"}));
  EXPECT_TRUE(refuses([&] { rnn(x, four, x, {}, plain); }, {"state is (2, 1, 1)", "(1, 1, 1)"}));
  EXPECT_TRUE(refuses([&] { rnn(x, four, {}, x, plain); }, {"only an LSTM"}));
  EXPECT_TRUE(refuses([] { rnn_parameter_count(1, {.hidden = std::numeric_limits<Index>::max()}); },
                      {"rnn_parameter_count: ", "overflows"}));
}

}  // namespace
}  // namespace oprt::test
