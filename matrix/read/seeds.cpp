// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include <algorithm>

#include "matrix/read/names.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

using yaml::Node;

std::string read_seed_variable(const Node& node) {
  if (!is_variable_name(node.scalar)) {
    node.fail_type("a variable's name", "name the variable that carries the seed, such as MY_SEED");
  }
  return node.scalar;
}

Seed read_seed(const Node& node, const Scope& scope) {
  Seed seed{.name = node.key};
  if (node.is_map()) {
    yaml::check_keys(node, fmt::format("the {} seed", node.key), {"env", "arg", "match"});
  }
  if (const Node* env = node.is_map() ? node.find("env") : &node) {
    seed.name = seed.env = read_seed_variable(*env);
    seed.match = Regex(fmt::format(R"(\b{}=(\d+))", seed.env));
  }
  if (const Node* arg = node.find("arg")) {
    seed.arg = scope.with({"seed"}).words(*arg);
    const auto has_seed = [](const Template& word) { return contains(word.references(), "seed"); };
    if (std::ranges::none_of(seed.arg, has_seed)) {
      arg->fail("'arg' does not pass the seed on", "write it as \"--seed=${{ seed }}\"");
    }
  }
  if (seed.env.empty() && seed.arg.empty()) {
    node.fail_at_key(fmt::format("the {} seed has neither 'env' nor 'arg'", node.key),
                     "one of them must say how the seed reaches the program");
  }
  if (const Node* match = node.find("match")) {
    seed.match = read_regex(*match);
    if (seed.match->group_count() != 1) {
      match->fail("'match' must have exactly one group, which captures the seed",
                  R"(write it as 'seed: (\d+)', and any other group as (?:...))");
    }
  }
  return seed;
}

}  // namespace

void add_seeds(const Node& node, const Scope& scope, Suite& suite) {
  yaml::check_keys(node, "'seeds'", {"module", "test"});
  for (const Node& entry : node.children) {
    auto& seed = entry.key == "module" ? suite.module_seed : suite.test_seed;
    if (!seed) seed = read_seed(entry, scope);
    if (suite.module_seed && suite.test_seed && suite.module_seed->name == suite.test_seed->name) {
      entry.fail(fmt::format("the module seed and the test seed are both named '{}'", seed->name),
                 "give each its own variable");
    }
  }
}

}  // namespace assay::matrix
