// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include <algorithm>

#include "matrix/limits.h"
#include "matrix/named.h"
#include "matrix/read/names.h"
#include "matrix/read/sections.h"
#include "matrix/words.h"

namespace assay::matrix {
namespace {

using yaml::Node;

std::string read_build_name(const Node& suite, const std::vector<Build>& builds) {
  Strings choices = names_of(builds);
  choices.emplace_back("none");
  const Node* build = suite.find("build");
  if (!build) {
    if (builds.size() <= 1) return builds.empty() ? "" : builds[0].name;
    suite.fail_at_key(fmt::format("suite '{}' does not say which build it tests", suite.key),
                      "add 'build:' with one of: " + join(choices, ", "));
  }
  if (!contains(choices, build->text())) {
    build->fail("unknown build " + yaml::in_quotes(build->text()),
                did_you_mean(build->text(), choices));
  }
  return build->text() == "none" ? "" : build->text();
}

CommandTemplate read_command(const Node& node, const Scope& scope) {
  if (node.is_scalar()) return {.words = scope.program(node)};
  if (!node.is_map() || node.children.empty()) {
    node.fail_type("a command", "write it as text, as {run: ...} or as {shell: ...}");
  }
  yaml::check_keys(node, yaml::in_quotes(node.key), {"run", "shell"});
  return scope.command(node);
}

std::vector<CommandTemplate> read_setup(const Node& node, const Scope& scope) {
  std::vector<CommandTemplate> commands;
  for (const Node& item : node.one_or_many()) commands.push_back(read_command(item, scope));
  return commands;
}

/// Whether its tests are those that a build tree describes to the runner of the same name.
bool is_in_tree(const Suite& suite) {
  return suite.kind == "ctest" || suite.kind == "meson";
}

Template default_program(const Node& node, const Suite& suite) {
  if (is_in_tree(suite) || (suite.kind == "pytest" && !suite.each)) {
    return {.parts = {{.text = suite.kind}}, .place = suite.place};
  }
  if (!suite.each) {
    node.fail_at_key(fmt::format("suite '{}' has nothing to run", suite.name),
                     "add 'run', 'shell' or 'each'");
  }
  return {.parts = {{.text = "test.path", .is_reference = true}}, .place = suite.each->place};
}

void check_keys_suit_kind(const Node& node, const Suite& suite) {
  for (const Node& entry : node.children) {
    const bool is_benchmark = suite.kind == "benchmark";
    if (contains(Strings{"threshold", "rounds", "clock"}, entry.key) && !is_benchmark)
      entry.fail_at_key(fmt::format("'{}' is only for 'kind: benchmark'", entry.key), "remove it");
    if (entry.key == "isolation" && is_benchmark)
      entry.fail_at_key("a benchmark suite takes no 'isolation'", "its program runs as a whole");
    if (entry.key == "results" && is_benchmark) continue;
    if (contains(Strings{"list", "results", "select"}, entry.key) && suite.kind != "command") {
      entry.fail_at_key(
          fmt::format("'{}' is only for 'kind: command'", entry.key),
          fmt::format("a {} suite finds its tests and their results by itself", suite.kind));
    }
    if (entry.key == "each" && is_in_tree(suite)) {
      entry.fail_at_key(fmt::format("a {} suite takes no 'each'", suite.kind),
                        "its tests are those of its build tree");
    }
  }
}

/// ctest would apply its filters to the listing, but tells nothing of its environment.
void refuse_test_preset(const Node& node, const CommandTemplate& command) {
  for (const Template& word : command.words) {
    if (!contains(marked_text(word), "--preset")) continue;
    node.find(command.shell ? "shell" : "run")
        ->fail("a ctest suite cannot take a test preset",
               "give its filters as ctest's flags, and its environment as 'env'");
  }
}

bool mentions(const std::vector<Template>& words, std::string_view name) {
  return std::ranges::any_of(
      words, [&](const Template& word) { return contains(word.references(), name); });
}

/// The keys for a runner that assay does not know. `scope` has the names that a listing has.
void read_foreign_runner(const Node& node, const Scope& scope, Suite& suite) {
  if (const Node* value = node.find("list")) {
    suite.list = value->is_list() ? CommandTemplate{.words = scope.program(*value)}
                                  : read_command(*value, scope);
  }
  if (const Node* value = node.find("results")) {
    const std::string format = suite.benchmarking ? "json" : "junit";
    if (!value->is_map() || value->children.empty()) {
      value->fail_type("a map", "write it as {" + format + ": PATH}");
    }
    yaml::check_keys(*value, "'results'", {format});
    suite.results =
        (suite.benchmarking ? scope : scope.with({"test.name"})).path(*value->find(format));
  }
  if (const Node* value = node.find("select")) {
    suite.select =
        scope.with({"test.name", "test.class", "test.case", "test.module", "test.member"})
            .words(*value);
    if (!mentions(suite.select, "test.name") && !mentions(suite.select, "test.case") &&
        !mentions(suite.select, "test.member")) {
      value->fail("'select' does not name the test", "write it as \"--run=${{ test.name }}\"");
    }
    if (suite.list.empty() && !suite.results) {
      value->fail_at_key("'select' needs 'list' or 'results'",
                         "they tell assay which tests there are");
    }
  }
  const auto names_test = [](const auto& entry) { return mentions({entry.second}, "test.name"); };
  if (!suite.list.empty() && suite.select.empty() && !mentions(suite.command.words, "test.name") &&
      std::ranges::none_of(suite.env, names_test) &&
      !(suite.cwd && mentions({*suite.cwd}, "test.name"))) {
    node.find("list")->fail_at_key("nothing tells the command which of the listed tests to run",
                                   "use ${{ test.name }} in it, or add 'select'");
  }
}

Duration read_timeout(const Node& node) {
  const auto timeout = parse_duration(node.scalar);
  if (!timeout || *timeout <= Duration::zero()) {
    node.fail_type("a duration above zero and up to a year",
                   "write it as 500ms, 60s, 10m or 1h 30m");
  }
  return *timeout;
}

Strings read_artifacts(const Node& node) {
  for (const Node& item : node.one_or_many()) {
    const std::string& pattern = item.text();
    if (pattern.starts_with('/') || contains(fmt::format("/{}/", pattern), "/../") ||
        contains(pattern, "${{")) {
      item.fail("an artifact's pattern must be a plain path inside the test's own folder",
                "it starts at ${{ test.tmp }}: write it as \"*.png\"");
    }
  }
  return read_patterns(node);
}

/// The keys that take no references.
void read_settings(const Node& node, Suite& suite) {
  if (const Node* value = node.find("timeout")) suite.timeout = read_timeout(*value);
  if (const Node* value = node.find("list_timeout")) suite.list_timeout = read_timeout(*value);
  if (const Node* value = node.find("isolation")) {
    suite.batch = value->word({"batch", "process"}) == "batch";
  }
  if (const Node* value = node.find("retries")) suite.retries = value->integer(0, limits::retries);
  if (const Node* value = node.find("quarantine")) suite.quarantine = read_quarantine(*value);
  if (const Node* value = node.find("trace")) suite.trace = value->flag();
  if (const Node* value = node.find("expect_fail")) suite.expect_fail = read_patterns(*value);
  if (const Node* value = node.find("artifacts")) suite.artifacts = read_artifacts(*value);
  if (const Node* value = node.find("fail_on")) {
    for (const Node& item : value->one_or_many()) suite.fail_on.push_back(read_regex(item));
  }
}

/// The keys that may refer to the test.
void read_launch(const Node& node, const Node& root, const Scope& outer, Suite& suite) {
  Scope scope = outer.with({"test.tmp"});
  if (suite.each) scope = scope.with({"test.path"});
  const Scope listing = scope;
  if (suite.kind == "command") scope = scope.with({"test.name", "test.seed"});

  suite.command = scope.command(node);
  if (suite.command.empty()) suite.command.words = {default_program(node, suite)};
  if (suite.kind == "ctest") refuse_test_preset(node, suite.command);
  if (const Node* value = node.find("cwd")) suite.cwd = scope.path(*value);
  if (const Node* value = node.find("wrap")) suite.wrap = scope.words(*value);
  if (const Node* value = node.find("env")) suite.env = scope.environment(*value);
  if (const Node* value = root.find("env")) suite.env = scope.environment(*value, suite.env);
  read_foreign_runner(node, listing, suite);
}

/// Arguments that assay appends reach a script's program only if the script hands them on.
void check_script_takes_arguments(const Node& script, const Suite& suite) {
  const auto has_arg = [](const std::optional<Seed>& seed) { return seed && !seed->arg.empty(); };
  const bool chooses = (suite.kind != "command" && !suite.benchmarking) || !suite.select.empty();
  if (!chooses && !has_arg(suite.module_seed) && !has_arg(suite.test_seed)) return;
  if (contains(script.text(), "\"$@\"") || contains(script.text(), "\"${@}\"")) return;
  script.fail(fmt::format("the script of suite '{}' lacks \"$@\"", suite.name),
              fmt::format("assay appends arguments that {}: write \"$@\" after the program",
                          chooses ? "list and choose the tests" : "carry the seed"));
}

bool depends_on_cell(const Suite& suite, const Scope::Names& used) {
  const auto is_conditional = [](const Condition& condition) {
    return condition.when.alternatives != Selector::everything().alternatives ||
           !condition.unless.alternatives.empty();
  };
  return is_conditional(suite.condition) ||
         std::ranges::any_of(suite.needs, is_conditional, &Needs::condition) ||
         std::ranges::any_of(used, [](const auto& name) { return name.starts_with("matrix."); });
}

Suite read_suite(const Node& node, const Node& root, const std::vector<Build>& builds,
                 const Scope& outer) {
  Suite suite{.name = read_name(node, "suite"), .place = node.key_place()};
  const std::string owner = fmt::format("suite '{}'", suite.name);
  const Node* kind = node.find("kind");
  const Strings kinds = {"gtest", "ctest", "meson", "pytest", "catch2", "command", "benchmark"};
  if (kind) suite.kind = kind->word(kinds);
  yaml::check_keys(
      node, owner,
      {"kind",         "run",         "shell",     "each",       "build",     "setup",
       "cwd",          "env",         "wrap",      "timeout",    "isolation", "trace",
       "fail_on",      "expect_fail", "retries",   "quarantine", "seeds",     "artifacts",
       "when",         "unless",      "needs",     "list",       "results",   "select",
       "list_timeout", "image",       "threshold", "rounds",     "clock"});
  if (!kind)
    node.fail_at_key(owner + " has no 'kind'", "add 'kind:' with one of: " + join(kinds, ", "));
  check_keys_suit_kind(node, suite);
  suite.build = read_build_name(node, builds);
  if (suite.kind == "benchmark") {
    suite.benchmarking = read_benchmarking(node);
    suite.batch = false;
  }

  Scope::Names used;
  Scope scope = outer.owned_by(owner).noting_in(used);
  if (const Node* value = node.find("image")) {
    suite.image = read_image(*value, scope);
  } else if (const Build* build = find_named(builds, suite.build)) {
    suite.image = build->image;
  }
  if (!suite.build.empty()) scope = scope.with({"build.dir"});
  if (const Node* value = node.find("each")) suite.each = scope.path(*value);
  if (const Node* value = node.find("setup")) suite.setup = read_setup(*value, scope);
  if (const Node* value = node.find("needs")) suite.needs = read_needs(*value, scope);
  if (const Node* value = node.find("seeds")) add_seeds(*value, scope, suite);
  if (const Node* value = root.find("seeds")) add_seeds(*value, scope, suite);
  read_launch(node, root, scope, suite);
  read_settings(node, suite);
  if (const Node* script = node.find("shell")) check_script_takes_arguments(*script, suite);
  suite.condition = read_condition(node, scope.matrix());
  suite.once =
      node.find("build") != nullptr && suite.build.empty() && !depends_on_cell(suite, used);
  outer.note(used);
  return suite;
}

}  // namespace

std::vector<Suite> read_suites(const Node& root, const std::vector<Build>& builds,
                               const Scope& scope) {
  // Each suite reads the shared sections again, with the names that it has. This first reading
  // finds the mistakes in what no suite takes from them.
  const Scope built = scope.with({"build.dir"});
  if (const Node* env = root.find("env")) {
    built.with({"test.name", "test.path", "test.seed", "test.tmp"}).environment(*env);
  }
  if (const Node* seeds = root.find("seeds")) {
    Suite unused;
    add_seeds(*seeds, built, unused);
  }

  std::vector<Suite> suites;
  if (const Node* node = root.find("suites")) {
    for (const Node& entry : node->entries())
      suites.push_back(read_suite(entry, root, builds, scope));
  }
  return suites;
}

}  // namespace assay::matrix
