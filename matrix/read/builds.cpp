// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "matrix/read/names.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

using yaml::Node;

constexpr int most_jobs = 4096;

Variables read_defines(const Node& node, const Scope& scope) {
  Variables defines;
  for (const Node& entry : node.entries()) {
    if (!is_cmake_variable_name(entry.key)) {
      entry.fail_at_key(fmt::format("{} is not a variable's name", yaml::in_quotes(entry.key)),
                        "write 'NAME: VALUE' or 'NAME:TYPE: VALUE', without -D");
    }
    defines.emplace(entry.key, scope.text(entry));
  }
  return defines;
}

Build read_build(const Node& node, const std::string& name, const std::string& owner,
                 const Scope& outer) {
  // The system comes first: if it is not supported, that is why its keys are not.
  const Node* system = node.find("system");
  Build build{.name = name};
  if (system) {
    build.system = yaml::supported_word(
        *system, {.supported = {"cmake"}, .reserved = {"meson", "make", "script"}});
  }
  yaml::check_keys(node, owner,
                   {.supported = {"system", "source", "define", "args", "targets", "jobs", "env",
                                  "when", "unless", "needs"},
                    .reserved = {"run", "shell", "in_source", "outputs", "image"}});
  if (!system) node.fail_at_key(owner + " has no 'system'", "add 'system: cmake'");

  const Scope scope = outer.owned_by(owner);
  const Scope in_tree = scope.with({"build.dir"});
  if (const Node* value = node.find("source")) build.source = scope.path(*value);
  if (const Node* value = node.find("define")) build.define = read_defines(*value, in_tree);
  if (const Node* value = node.find("args")) build.args = in_tree.words(*value);
  if (const Node* value = node.find("targets")) build.targets = scope.words(*value);
  if (const Node* value = node.find("jobs")) build.jobs = value->integer(1, most_jobs);
  if (const Node* value = node.find("env")) build.env = in_tree.environment(*value);
  if (const Node* value = node.find("needs")) build.needs = read_needs(*value, scope);
  build.condition = read_condition(node, scope.matrix());
  return build;
}

}  // namespace

std::vector<Build> read_builds(const Node& root, const Scope& scope) {
  const Node* single = root.find("build");
  const Node* several = root.find("builds");
  if (single && several) {
    several->fail_at_key("'build' and 'builds' are both given",
                         "give the one under 'build' a name and move it into 'builds'");
  }
  if (single) return {read_build(*single, "default", "the build", scope)};
  if (!several) return {};

  std::vector<Build> builds;
  for (const Node& entry : several->entries()) {
    const std::string name = read_name(entry, "build");
    if (name == "none") {
      entry.fail_at_key("a build cannot be named 'none'",
                        "in a suite, 'build: none' means no build");
    }
    builds.push_back(read_build(entry, name, fmt::format("build '{}'", name), scope));
  }
  return builds;
}

}  // namespace assay::matrix
