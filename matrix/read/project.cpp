// SPDX-License-Identifier: Apache-2.0
#include "matrix/project.h"

#include <fmt/format.h>

#include "matrix/named.h"
#include "matrix/read/names.h"
#include "matrix/read/sections.h"
#include "matrix/yaml/parse.h"
#include "support/encoding.h"
#include "support/url.h"

namespace assay::matrix {
namespace {

using yaml::Node;

/// Where to point for something that the file lacks.
yaml::Span first_key(const Node& root) {
  return root.children.empty() ? root.span : root.children.front().key_span;
}

/// The version comes first: if it is not supported, that is why its keys are not.
void check_top_level(const Node& root) {
  if (!root.is_map()) root.fail_type("a map", "a project file starts with 'version: 1'");
  const Node* version = root.find("version");
  if (version && version->scalar != "1") {
    if (!parse_integer<int>(version->scalar)) {
      version->fail_type("1", "it is the version of this file's format, not of the project");
    }
    version->fail_unsupported("file version " + version->scalar, "it reads 'version: 1'");
  }
  yaml::check_keys(root, "the project file",
                   {"version", "name", "matrix", "build", "builds", "env", "seeds", "suites",
                    "plans", "release", "secrets", "diagnose"});
  if (!version)
    root.source->fail(first_key(root), "the file has no 'version'", "start it with 'version: 1'");
}

std::string read_project_name(const Node& node) {
  std::string name = read_literal(node);
  if (name.empty() || first_line(name) != name || printable(name) != name) {
    node.fail_type("one line of text");
  }
  return name;
}

Strings read_secrets(const Node& node) {
  for (const Node& item : node.one_or_many()) {
    if (!is_variable_name(replace_all(replace_all(item.text(), "*", "_"), "?", "_"))) {
      item.fail_type("a variable's name, in which * and ? may stand",
                     "name the variable that holds the secret, never the secret itself");
    }
  }
  return read_patterns(node);
}

Strings read_plan_suites(const Node& node, const Strings& known) {
  if (node.one_or_many().empty()) {
    node.fail_type("a list of suites",
                   node.key == "first" ? "" : "leave the key out to run every suite");
  }
  Strings suites;
  for (const Node& item : node.one_or_many()) {
    const std::string& name = item.text();
    if (!contains(known, name)) {
      item.fail("unknown suite " + yaml::in_quotes(name), did_you_mean(name, known));
    }
    if (contains(suites, name))
      item.fail("repeated suite " + yaml::in_quotes(name), "remove one of the two");
    suites.push_back(name);
  }
  return suites;
}

Plan read_plan(const Node& node, const Project& project) {
  Plan plan{.name = read_name(node, "plan"),
            .suites = names_of(project.suites),
            .place = node.key_place()};
  yaml::check_keys(node, fmt::format("plan '{}'", plan.name),
                   {"cells", "cover", "suites", "first"});
  if (const Node* value = node.find("cells")) {
    plan.cells = read_selector(*value, project.matrix, Empty::refused);
  }
  if (const Node* value = node.find("cover")) plan.cover = read_cover(*value);
  if (const Node* value = node.find("suites")) plan.suites = read_plan_suites(*value, plan.suites);
  if (const Node* value = node.find("first")) {
    plan.first = read_plan_suites(*value, names_of(project.suites));
    for (const auto& suite : plan.first) {
      if (!contains(plan.suites, suite)) plan.suites.push_back(suite);
    }
  }
  return plan;
}

Strings read_diagnose_urls(const Node& node) {
  yaml::check_keys(node, "'diagnose'", {"urls"});
  Strings urls;
  if (const Node* list = node.find("urls")) {
    for (const Node& item : list->one_or_many()) {
      urls.push_back(read_literal(item));
      if (!is_url(urls.back())) item.fail_type("an http:// or https:// URL");
    }
  }
  return urls;
}

}  // namespace

Project parse_project(std::string_view bytes, const std::string& file_name) {
  const yaml::Source source(bytes, file_name);
  const Node root = yaml::parse(source);
  check_top_level(root);

  Project project;
  if (const Node* value = root.find("name")) project.name = read_project_name(*value);
  if (const Node* value = root.find("matrix")) project.matrix = read_matrix(*value);
  Scope::Names used;
  const Scope scope(project.matrix, used);
  project.builds = read_builds(root, scope);
  project.suites = read_suites(root, project.builds, scope);
  if (project.builds.empty() && project.suites.empty() && !root.find("release")) {
    source.fail(first_key(root), "the file has nothing to build or test",
                "add 'build' or 'suites'");
  }
  if (const Node* plans = root.find("plans")) {
    for (const Node& entry : plans->entries()) project.plans.push_back(read_plan(entry, project));
  }
  if (const Node* value = root.find("release")) project.release = read_release(*value, project);
  if (const Node* value = root.find("diagnose")) project.diagnose_urls = read_diagnose_urls(*value);
  if (const Node* value = root.find("secrets")) project.secrets = read_secrets(*value);
  for (const std::string& name : used) {
    if (name.starts_with("env.")) project.env_references.push_back(name.substr(4));
  }
  return project;
}

}  // namespace assay::matrix
