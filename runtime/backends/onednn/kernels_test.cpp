// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <set>
#include <typeindex>

#include "dispatch/backends.h"
#include "oprt/oprt.h"
#include "testing/allocations.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// The operators that a kernel has taken. Only the engine's work changes it.
std::set<std::type_index>& taken() {
  static std::set<std::type_index> types;
  return types;
}

bool run_and_note(const Operator& op, const Call& call) {
  static std::mutex mutex;
  const bool ran = std::ranges::any_of(onednn_kernels()->kernels, [&](const Kernel& one) {
    return one.operator_type == &typeid(op) && one.run(op, call);
  });
  const std::scoped_lock lock(mutex);
  if (ran) taken().emplace(typeid(op));
  return ran;
}

class Onednn : public BackendTest {
 protected:
  Tensor network(const Tensor& x) const {
    const Tensor y = relu(first(x));
    return mean(relu(second(relu(second(y))) + y), {.axes = {2, 3}});
  }

  Graph graph() const {
    return Graph([this](const Tensor& x) { return network(x); }, images);
  }

  const DispatchScope scope{{.kernels = onednn_kernels(), .debug_check = true}};
  const nn::Convolution first{random, 3, 16, {3, 3}};
  const nn::Convolution second{random, 16, 16, {3, 3}, {.padding = {1, 1}}};
  const Tensor images = random.uniform({2, 3, 9, 9}, -1, 1);
};

// A kernel that always declined would pass every other test.
TEST_F(Onednn, TheDebugCheckSeesEveryKernelAtWork) {
  KernelSet spy{.backend = Backend::onednn,
                .int8_weight_limit = onednn_kernels()->int8_weight_limit};
  for (const Kernel& one : onednn_kernels()->kernels)
    spy.kernels.push_back({one.operator_type, run_and_note});
  const DispatchScope spied({.kernels = &spy, .debug_check = true});
  taken().clear();
  for (int round = 0; round < 3; ++round) {
    for (const OperatorExamples& examples : catalogue())
      run_both_ways(examples.draw(Draw(random)), random);
  }
  const Tensor planes = random.uniform({2, 16, 4, 6}, -1, 1);
  const Tensor channels = random.uniform({16});
  const std::vector<ExampleCall> calls{
      [](Inputs x) { return resize(x[0], {.scale = {2, 3}}); },
      [](Inputs x) {
        return resize(x[0], {.size = {7, 3}, .interpolation = Interpolation::linear});
      },
      [&](Inputs x) { return prelu(x[0], reshape(channels, {16, 1, 1})); },
      [&](Inputs x) {
        return layer_norm(flatten(transpose(x[0], {0, 2, 3, 1}), 3), channels, channels);
      },
      [](Inputs x) { return lrn(x[0], {.size = 5}); },
      [](Inputs x) { return pooling(x[0], {.window = {2, 2}}); }};
  for (const ExampleCall& call : calls) run_both_ways({{planes}, call}, random);
  graph().quantize({{images}})(images).wait();
  wait_all();
  for (const Kernel& one : spy.kernels)
    EXPECT_TRUE(taken().contains(*one.operator_type)) << one.operator_type->name();
}

TEST_F(Onednn, ReusesTheAddendOnlyWhereThatChangesNothing) {
  for (const Graph& one : {graph(), graph().quantize({{images}})}) {
    const Tensor checked = one(images);
    const DispatchScope in_place({.kernels = onednn_kernels()});
    EXPECT_TRUE(near(one(images), checked));
    EXPECT_TRUE(near(checked, network(images), 0.1));
  }
}

TEST_F(Onednn, SteadyInferenceAllocatesNothingOutsideTheLibrary) {
  if (!can_count_allocations()) GTEST_SKIP() << "a sanitizer owns the allocator";
  const DispatchScope unchecked({.kernels = onednn_kernels()});
  for (const Graph& one : {graph(), graph().quantize({{images}})}) {
    const std::vector inputs{images};
    const std::vector outputs = one.run(inputs);
    EXPECT_GT(count_own_allocations([&] { one(images).wait(); }), 0) << "it can count";
    for (int i = 0; i < 3; ++i) one.run_into(inputs, outputs);
    EXPECT_EQ(count_own_allocations([&] { one.run_into(inputs, outputs); }), 0);
  }
}

}  // namespace
}  // namespace oprt::test
