// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "matrix/named.h"
#include "matrix/read/names.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

using yaml::Node;

const Strings& policy_names() {
  static const Strings names = {"asf", "asf-incubating", "basic"};
  return names;
}

std::string read_filled(const Node& node) {
  std::string text = read_literal(node);
  if (trim(text).empty()) node.fail_type("text that is not empty");
  return text;
}

Strings read_each_filled(const Node& node) {
  Strings texts;
  for (const Node& item : node.one_or_many()) texts.push_back(read_filled(item));
  return texts;
}

const Node& required(const Node& map, const char* key) {
  const Node* value = map.find(key);
  if (!value)
    map.fail(fmt::format("an entry of '{}' has no '{}'", map.key, key), "add that key to it");
  return *value;
}

Template read_release_name(const Node& node) {
  if (trim(node.text()).empty()) node.fail_type("a name");
  const Strings known = {"version", "rc"};
  Template name = read_template(node);
  for (const std::string& used : name.references()) {
    if (contains(known, used)) continue;
    node.fail_at(used, fmt::format("unknown reference {} in '{}'", yaml::in_quotes(used), node.key),
                 did_you_mean(used, known));
  }
  return name;
}

PolicyChoice read_policy(const Node& node) {
  if (!node.is_map()) return {.name = node.word(policy_names())};
  yaml::check_keys(node, "'policy'", {"base", "checks", "allow", "forbid"});
  PolicyChoice policy;
  if (const Node* value = node.find("base")) policy.name = value->word(policy_names());
  if (const Node* value = node.find("allow")) policy.allow = read_each_filled(*value);
  if (const Node* value = node.find("forbid")) policy.forbid = read_each_filled(*value);
  if (const Node* checks = node.find("checks")) {
    yaml::check_keys(*checks, "'checks'", check_ids());
    const std::map<std::string, Demand> demands = {{"required", Demand::required},
                                                   {"optional", Demand::optional},
                                                   {"advisory", Demand::advisory},
                                                   {"off", Demand::off}};
    for (const Node& entry : checks->entries()) {
      policy.checks[entry.key] =
          demands.at(entry.word({"required", "optional", "advisory", "off"}));
    }
  }
  return policy;
}

VersionSource read_version_source(const Node& node) {
  yaml::check_keys(node, "'version'", {"file", "match"});
  const Node& match = required(node, "match");
  VersionSource source{.file = read_filled(required(node, "file")), .match = read_regex(match)};
  if (source.match.group_count() == 0) {
    match.fail("the pattern has no group", "put the version, or each part of it, in parentheses");
  }
  return source;
}

Waiver read_waiver(const Node& node) {
  yaml::check_keys(node, "'waive'", {"check", "paths", "reason"});
  Waiver waiver{.check = required(node, "check").word(check_ids()),
                .reason = read_filled(required(node, "reason"))};
  if (const Node* paths = node.find("paths")) {
    waiver.paths = read_each_filled(*paths);
    if (waiver.paths.empty()) paths->fail_type("a list of paths", "leave the key out to waive all");
  }
  return waiver;
}

CommandTemplate read_prepare_step(const Node& node, const Scope& scope) {
  if (!node.is_map()) return {.words = scope.program(node)};
  yaml::check_keys(node, "'prepare'", {"run", "shell"});
  CommandTemplate command = scope.command(node);
  if (command.empty()) node.fail_type("a command");
  return command;
}

/// A voter's file has no axes of its own: the selector is for those of the candidate's file.
Selector read_selector_for_another_file(const Node& node) {
  Selector selector;
  for (const Node& entry : node.one_or_many()) {
    if (entry.entries().empty()) entry.fail_type("a map from axis to value");
    auto& alternative = selector.alternatives.emplace_back();
    for (const Node& term : entry.entries()) alternative[term.key] = read_each_filled(term);
  }
  return selector;
}

void read_what_to_run(const Node& node, const Project& project, Release& release) {
  const bool stands_alone = project.builds.empty() && project.suites.empty();
  if (const Node* value = node.find("experimental")) {
    release.experimental = stands_alone ? read_selector_for_another_file(*value)
                                        : read_selector(*value, project.matrix, Empty::allowed);
  }
  const Node* plan = node.find("plan");
  if (!plan) return;
  release.plan = plan->text();
  if (!stands_alone && !find_named(project.plans, release.plan)) {
    plan->fail("unknown plan " + yaml::in_quotes(release.plan),
               suggest(release.plan, project.plans, "plans"));
  }
}

void read_texts(const Node& node, Release& release) {
  for (const auto& [key, name] : {std::pair{"tag", &release.tag},
                                  {"archive", &release.archive},
                                  {"staging", &release.staging},
                                  {"notes", &release.notes}}) {
    if (const Node* value = node.find(key)) *name = read_release_name(*value);
  }
  for (const auto& [key, text] : {std::pair{"repo", &release.repo},
                                  {"keys", &release.keys},
                                  {"roster", &release.roster},
                                  {"list", &release.list},
                                  {"templates", &release.templates},
                                  {"not_backported", &release.not_backported}}) {
    if (const Node* value = node.find(key)) *text = read_filled(*value);
  }
  for (const auto& [key, list] : {std::pair{"exclude", &release.exclude},
                                  {"exclude_from", &release.exclude_from},
                                  {"changed", &release.changed}}) {
    if (const Node* value = node.find(key)) *list = read_each_filled(*value);
  }
}

}  // namespace

const Strings& check_ids() {
  static const Strings ids = {"artifacts", "signature", "checksum", "archive", "license",
                              "headers",   "binaries",  "git",      "version", "same_as"};
  return ids;
}

Release read_release(const Node& node, const Project& project) {
  yaml::check_keys(
      node, "'release'",
      {"policy", "tag",          "archive", "staging",      "notes",     "repo",          "keys",
       "roster", "version",      "exclude", "exclude_from", "prepare",   "changed",       "waive",
       "plan",   "experimental", "list",    "vote_period",  "templates", "not_backported"});
  Release release;
  read_texts(node, release);
  read_what_to_run(node, project, release);
  if (const Node* value = node.find("policy")) release.policy = read_policy(*value);
  if (const Node* value = node.find("version")) {
    for (const Node& item : value->one_or_many())
      release.version.push_back(read_version_source(item));
  }
  if (const Node* value = node.find("waive")) {
    for (const Node& item : value->one_or_many()) release.waive.push_back(read_waiver(item));
  }
  if (const Node* value = node.find("prepare")) {
    const Matrix no_axes;
    Scope::Names used;
    const Scope own = Scope(no_axes, used).with({"version", "rc"}).owned_by("'prepare'");
    for (const Node& item : value->one_or_many())
      release.prepare.push_back(read_prepare_step(item, own));
  }
  if (const Node* value = node.find("vote_period")) {
    release.vote_period = parse_duration(value->text());
    // A bare number would be seconds.
    if (!release.vote_period || parse_integer<int>(trim(value->text()))) {
      value->fail_type("a duration with its unit", "write it as 72h");
    }
  }
  return release;
}

}  // namespace assay::matrix
