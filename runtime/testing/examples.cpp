// SPDX-License-Identifier: Apache-2.0
#include "testing/examples.h"

#include <algorithm>

#include "oprt/autograd.h"

namespace oprt::test {
namespace {

std::vector<void (*)(Catalogue&)>& adders() {
  static std::vector<void (*)(Catalogue&)> list;
  return list;
}

}  // namespace

bool enlist_examples(void (*add)(Catalogue&)) noexcept {
  adders().push_back(add);
  return true;
}

const Catalogue& catalogue() {
  static const Catalogue all = [] {
    Catalogue examples;
    for (const auto add : adders()) add(examples);
    return examples;
  }();
  return all;
}

std::vector<std::size_t> differentiable_inputs(const Example& example) {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < example.inputs.size(); ++i) {
    if (is_floating(example.inputs[i].dtype()) && std::ranges::count(example.constant, i) == 0) {
      positions.push_back(i);
    }
  }
  return positions;
}

void run_both_ways(const Example& example, Random& random) {
  std::vector<Tensor> watched;
  for (const std::size_t i : differentiable_inputs(example)) watched.push_back(example.inputs[i]);
  Tape tape(watched);
  std::vector<std::pair<Tensor, Tensor>> outputs;
  for (const Tensor& y : example.call(example.inputs)) {
    y.wait();
    if (is_floating(y.dtype())) outputs.emplace_back(y, Draw(random, y.dtype()).tensor(y.shape()));
  }
  if (watched.empty() || outputs.empty()) return;
  const Gradients gradients = tape.gradients_of(outputs);
  for (const Tensor& x : watched) gradients[x].wait();
}

}  // namespace oprt::test
