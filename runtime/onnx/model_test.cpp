// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <sstream>

#include "cli/command.h"
#include "onnx/encoding.h"
#include "oprt/oprt.h"
#include "testing/assertions.h"
#include "testing/scratch_folder.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using onnx::Integers;

OnnxModel from_text(const std::string& bytes) {
  return OnnxModel::from_bytes(std::as_bytes(std::span(bytes)), "mine");
}

class OnnxImport : public BackendTest {
 protected:
  OnnxModel load() const { return from_text(onnx::encode(model)); }

  Tensor expected() const {
    return relu(convolution(x, weight, {}, {.padding = {1, 0}, .padding_end = {0, 2}}));
  }

  void store_case(const std::string& name, const Tensor& output) const {
    std::filesystem::create_directories(folder / name / "test_data_set_0");
    folder.write(name + "/model.onnx", onnx::encode(model));
    folder.write(name + "/test_data_set_0/input_0.pb", onnx::encode(x));
    folder.write(name + "/test_data_set_0/output_0.pb", onnx::encode(output));
  }

  int run(const std::vector<std::string>& words) {
    out.str("");
    return cli::run_command(words, out, out);
  }

  Tensor x = random.uniform({1, 2, 5, 5}, 1, 2);
  Tensor weight = random.uniform({3, 2, 3, 3}, 1, 2);
  onnx::ModelDescription model{
      .opset = 13,
      .graph = {.inputs = {{"x", DType::float32, Integers{-1, 2, 5, 5}}},
                .outputs = {{"y"}},
                .initializers = {{"w", weight}},
                .nodes = {{"Conv", {"x", "w"}, {"c"}, {{"pads", Integers{1, 0, 0, 2}}}, "first"},
                          {"Relu", {"c"}, {"y"}}}}};
  ScratchFolder folder;
  std::ostringstream out;
};

TEST_F(OnnxImport, TakesFourPadsAsTheStartsAndThenTheEnds) {
  EXPECT_TRUE(near(load()(x), expected(), 1e-4));
}

TEST_F(OnnxImport, CanBeTracedAndTrained) {
  const OnnxModel network = load();
  const Graph graph(network, x);
  EXPECT_EQ(graph.operators().size(), 1);
  EXPECT_TRUE(near(graph(x), expected(), 1e-4));
  Tape tape(network.parameters());
  EXPECT_GT(min(tape.gradients(network(x))[network.parameters().at("w")]).item(), 0);
}

TEST_F(OnnxImport, RefusesAnUnknownOperatorOrAttributeByName) {
  model.graph.nodes[1].attributes["colour"] = 1.F;
  EXPECT_THROW(load(), Unsupported);
  EXPECT_TRUE(fails_with([&] { load(); }, {"mine", "Relu", "colour"}));
  model.graph.nodes[1] = {"Teleport", {"c"}, {"y"}};
  EXPECT_TRUE(fails_with([&] { load(); }, {"mine", "Teleport"}));
}

TEST_F(OnnxImport, NamesTheNodeAndTheValuesOfAMistake) {
  EXPECT_TRUE(refuses([&] { load()(weight); }, {"mine", "'x'", "(3, 2, 3, 3)"}));
  model.graph.nodes[0].attributes["pads"] = Integers{1, 1, 1};
  EXPECT_TRUE(refuses([&] { load()(x); }, {"mine", "first", "Conv", "pads"}));
  model.graph.nodes[0].inputs[0] = "y";
  EXPECT_TRUE(refuses([&] { load()(x); }, {"mine", "'y'"}));
}

TEST_F(OnnxImport, GivesAResultOrAnErrorForADamagedFile) {
  const DispatchScope unchecked({.kernels = current_dispatch().kernels});
  model.graph.initializers["w"] = Tensor::full({1, 2, 1, 1}, 1);
  const std::string whole = onnx::encode(model);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string bytes = whole;
    const auto place = random.integer(0, std::ssize(bytes) - 1);
    bytes[place] = static_cast<char>(random.integer(0, 255));
    if (round % 5 == 0) bytes.resize(place);
    try {
      from_text(bytes)(x).wait();
    } catch (const Error&) {
      ++refused;
    }
  }
  forget_errors();
  EXPECT_GT(refused, 100);
  EXPECT_EQ(from_text(whole)(x).to_vector().size(), 42);
}

TEST_F(OnnxImport, CheckCountsEachVerdict) {
  store_case("right", expected());
  store_case("wrong", expected() * 1.01);
  model.graph.nodes[1].type = "Teleport";
  store_case("strange", expected());
  EXPECT_EQ(run({"check", folder.path(), "--json"}), 1);
  EXPECT_TRUE(contains(out.str(), {R"({"passed": 1, "failed": 1, "unsupported": 1)"}));
  EXPECT_EQ(run({"check", folder / "right", "--backend", "reference"}), 0) << out.str();
  EXPECT_EQ(run({"check", folder / "strange"}), 1) << "nothing passed";
  EXPECT_EQ(run({"check", folder / "absent"}), 2);
}

TEST_F(OnnxImport, BenchTimesAModel) {
  const std::string file = folder.write("small.onnx", onnx::encode(model));
  ASSERT_EQ(run({"bench", file, "--runs", "2", "--warmup", "0"}), 0) << out.str();
  EXPECT_TRUE(contains(out.str(), {"| small/1x2x5x5 |"}));
  ASSERT_EQ(run({"bench", file, "--runs", "2", "--batch", "3", "--dtype", "int8"}), 0) << out.str();
  EXPECT_TRUE(contains(out.str(), {"| small/3x2x5x5/int8 |"}));
}

TEST_F(OnnxImport, BenchNeverNamesAShapeThatItDidNotRun) {
  model.graph.inputs[0].lengths = {2, 2, -1, -1};
  const std::string file = folder.write("open.onnx", onnx::encode(model));
  EXPECT_EQ(run({"bench", file}), 2);
  EXPECT_TRUE(contains(out.str(), {"needs a --shape"}));
  EXPECT_EQ(run({"bench", file, "--shape", "2,2,7,7", "--batch", "64"}), 2);
  EXPECT_EQ(run({"bench", file, "--shape", "2,2,7,7", "--runs", "1"}), 0);
  EXPECT_TRUE(contains(out.str(), {"| open/2x2x7x7 |"}));
}

TEST_F(OnnxImport, OffersNoSettingForTraining) {
  model.graph.initializers["scales"] = Tensor::from({4}, {1, 1, 2, 2});
  model.graph.nodes[1] = {"Identity", {"scales"}, {"s"}};
  model.graph.nodes.push_back({"Resize", {"c", "", "s"}, {"y"}});
  EXPECT_EQ(load().parameters().size(), 2);
  const Parameters trainable = load().trainable();
  EXPECT_TRUE(trainable.size() == 1 && trainable.contains("w"));
}

TEST_F(OnnxImport, RoundsUpWhereOpset10Shrinks) {
  model = {10,
           {{{"x"}}, {{"y"}}, {{"s", Tensor::from({1}, {0.6F})}}, {{"Resize", {"x", "s"}, {"y"}}}}};
  EXPECT_TRUE(holds(load()(Tensor::from({4}, {1, 2, 3, 4})), {2}, {1, 3}));
}

TEST_F(OnnxImport, NormalizesByLengthAndKeepsZeros) {
  model.graph = {{{"x"}}, {{"y"}}, {}, {{"LpNormalization", {"x"}, {"y"}}}};
  EXPECT_TRUE(holds(load()(Tensor::from({2, 2}, {3, -4, 0, 0})), {2, 2}, {0.6, -0.8, 0, 0}, 1e-6));
}

TEST_F(OnnxImport, QuantizesAProductWithAConstantMatrixOrSaysThatThereIsNone) {
  model.graph.initializers["w"] = random.uniform({5, 3});
  model.graph.nodes = {{"MatMul", {"x", "w"}, {"y"}}};
  const Graph small = Graph(load(), x).quantize({{x}});
  EXPECT_EQ(std::ranges::count_if(small.operators(),
                                  [](const auto& op) { return op.starts_with("quantize"); }),
            1);
  EXPECT_TRUE(near(small(x), load()(x), 0.15));
  EXPECT_TRUE(refuses([&] { Graph(relu, x).quantize({{x}}); }, {"quantize: the graph has no"}));
}

}  // namespace
}  // namespace oprt::test
