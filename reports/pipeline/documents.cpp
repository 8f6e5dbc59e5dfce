// SPDX-License-Identifier: Apache-2.0
#include "reports/pipeline/documents.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "ci/record/verdict.h"
#include "ci/store/bundle.h"
#include "reports/json_values.h"
#include "support/encoding.h"

namespace assay::reports {
namespace {

using ci::Json;

/// As an expression of Jenkins.
std::string label_of(const ci::Task& task) {
  return task.labels.size() < 2 ? join(task.labels, "") : "(" + join(task.labels, ") && (") + ")";
}

}  // namespace

std::string tasks_text(const std::vector<ci::Task>& tasks, const std::string& seed) {
  constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;
  std::string text = "seed\t" + seed + "\n";
  for (const auto& task : tasks) {
    const auto& [cpus, memory, gpus] = task.resources;
    text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", name_of(task.phase), task.name,
                        task.title, task.labels.empty() ? "-" : label_of(task), cpus, gpus,
                        (memory / mebibyte) + (memory % mebibyte == 0 ? 0 : 1),
                        task.pack ? tasks[*task.pack].name : "-", shell_join(task.flags));
  }
  return text;
}

std::string tasks_json(const std::vector<ci::Task>& tasks, const std::string& seed) {
  Json entries = Json::array();
  for (const auto& task : tasks) {
    entries.push_back({{"phase", std::string(name_of(task.phase))},
                       {"name", task.name},
                       {"title", task.title},
                       {"label", or_null(label_of(task))},
                       {"cpus", task.resources.cpus},
                       {"gpus", task.resources.gpus},
                       {"memory", task.resources.memory},
                       {"pack", or_null(task.pack ? tasks[*task.pack].name : "")},
                       {"flags", task.flags}});
  }
  return ci::dump({{"schema", 1}, {"seed", seed}, {"tasks", entries}}, 2) + "\n";
}

std::string export_json(const ci::Run& run, const std::string& file) {
  return ci::dump({{"schema", 1},
                   {"run", run.start.id},
                   {"shard", or_null(run.start.shard)},
                   {"verdict", std::string(name_of(ci::judge(run).verdict))},
                   {"file", file},
                   {"format", ci::bundle_format}},
                  2) +
         "\n";
}

std::string jenkinsfile_json(const std::string& file, const std::string& status,
                             const std::string& text) {
  return ci::dump({{"schema", 1}, {"file", or_null(file)}, {"status", status}, {"text", text}}, 2) +
         "\n";
}

std::string foreign_text(const ci::ForeignTerms& terms, bool is_trusted, const Style& style) {
  std::string text;
  const auto section = [&](const std::string& heading, const std::string& body) {
    if (body.empty()) return;
    text += style.status(is_trusted ? "Using" : "Not using", heading, Tone::warning) +
            indented(printable(body), "    ");
  };

  section("the bundle's uncommitted files", list_some(terms.changed_files, 100, "\n"));
  section("the bundle's diff", terms.diff);
  section("the bundle's project file, which differs from yours", terms.config_diff);
  Strings variables;
  for (const auto& [name, value] : terms.variables)
    variables.push_back(fmt::format("{}={}", name, shell_quote(value)));
  section("the bundle's variables that differ from yours", join(variables, "\n"));
  if (text.empty() || is_trusted) return text;
  return text + style.status("Note", "--trust-bundle uses these, and so runs whatever they say",
                             Tone::warning);
}

}  // namespace assay::reports
