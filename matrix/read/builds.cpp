// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "matrix/read/names.h"
#include "matrix/read/sections.h"
#include "matrix/words.h"

namespace assay::matrix {
namespace {

using yaml::Node;

constexpr int most_jobs = 4096;

void check_define_name(const Node& entry, std::string_view system) {
  static const Regex meson_option(R"(\A(?:[\w.+-]*:)?\w[\w.+-]*\z)");
  static const Regex make_variable(R"(\A[\w.][\w./-]*\z)");
  const bool is_cmake = system == "cmake";
  if (is_cmake ? is_cmake_variable_name(entry.key)
               : (system == "meson" ? meson_option : make_variable).found_in(entry.key)) {
    return;
  }
  const char* hint = "write 'NAME: VALUE'; other words for make go under 'args'";
  if (is_cmake) hint = "write 'NAME: VALUE' or 'NAME:TYPE: VALUE', without -D";
  if (system == "meson") hint = "write 'NAME: VALUE' or 'SUBPROJECT:NAME: VALUE', without -D";
  entry.fail_at_key(fmt::format("{} is not a variable's name", yaml::in_quotes(entry.key)), hint);
}

Variables read_defines(const Node& node, const Scope& scope, std::string_view system) {
  Variables defines;
  for (const Node& entry : node.entries()) {
    check_define_name(entry, system);
    defines.emplace(entry.key, scope.text(entry));
  }
  return defines;
}

/// Suites name the same files from `${{ build.dir }}`, so a pattern may start that way too.
Template read_output(const Node& item, const Scope& scope) {
  Template pattern = scope.with({"build.dir"}).path(item);
  auto& parts = pattern.parts;
  if (parts.size() > 1 && parts[0].is_reference && parts[0].text == "build.dir" &&
      !parts[1].is_reference && parts[1].text.starts_with('/')) {
    parts.erase(parts.begin());
    parts[0].text.erase(0, 1);
  }
  const std::string text = marked_text(pattern);
  const Strings references = pattern.references();
  if (text.empty() || text.starts_with('/') || contains(fmt::format("/{}/", text), "/../") ||
      contains(references, "build.dir") || contains(references, "source.dir")) {
    item.fail("an output must be a path inside the build tree",
              "it starts at ${{ build.dir }}: write it as bin or \"lib/*.so*\"");
  }
  return pattern;
}

std::vector<Template> read_outputs(const Node& node, const Scope& scope) {
  if (node.one_or_many().empty()) node.fail_type("a pattern or a list of patterns");
  std::vector<Template> outputs;
  for (const Node& item : node.one_or_many()) outputs.push_back(read_output(item, scope));
  return outputs;
}

void check_keys_suit_system(const Node& node, const std::string& owner, bool is_script) {
  for (const Node& entry : node.children) {
    if (!is_script && (entry.key == "run" || entry.key == "shell")) {
      entry.fail_at_key(fmt::format("'{}' is only for 'system: script'", entry.key),
                        "give the build tool more words with 'args'");
    }
    if (is_script && contains(Strings{"define", "args", "targets"}, entry.key)) {
      entry.fail_at_key(fmt::format("a script takes no '{}'", entry.key),
                        "write the values into its command, or set variables under 'env'");
    }
  }
  if (is_script && !node.find("run") && !node.find("shell")) {
    node.fail_at_key(owner + " has nothing to run", "add 'run' or 'shell'");
  }
}

Build read_build(const Node& node, const std::string& name, const std::string& owner,
                 const Scope& outer) {
  const Node* system = node.find("system");
  Build build{.name = name};
  if (system) {
    build.system = system->word({"cmake", "meson", "make", "script"});
  }
  yaml::check_keys(node, owner,
                   {"system", "source", "define", "args", "targets", "jobs", "env", "run", "shell",
                    "in_source", "when", "unless", "needs", "outputs", "image"});
  if (!system) {
    node.fail_at_key(owner + " has no 'system'",
                     "add 'system:' with one of: cmake, meson, make, script");
  }
  check_keys_suit_system(node, owner, build.system == "script");

  const Scope scope = outer.owned_by(owner);
  const Scope in_tree = scope.with({"build.dir"});
  if (const Node* value = node.find("source")) build.source = scope.path(*value);
  if (const Node* value = node.find("define")) {
    build.define = read_defines(*value, in_tree, build.system);
  }
  if (const Node* value = node.find("args")) build.args = in_tree.words(*value);
  if (const Node* value = node.find("targets")) build.targets = scope.words(*value);
  build.command = in_tree.command(node);
  if (const Node* value = node.find("in_source")) build.in_source = value->flag();
  if (const Node* value = node.find("jobs")) build.jobs = value->integer(1, most_jobs);
  if (const Node* value = node.find("env")) build.env = in_tree.environment(*value);
  if (const Node* value = node.find("needs")) build.needs = read_needs(*value, scope);
  if (const Node* value = node.find("outputs")) build.outputs = read_outputs(*value, scope);
  if (const Node* value = node.find("image")) build.image = read_image(*value, scope);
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
