// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/merge.h"

#include <algorithm>

#include "ci/pipeline/junit_cell.h"
#include "ci/runner/source/snapshot.h"
#include "ci/triage/junit.h"
#include "ci/triage/logs/junit_log.h"
#include "cli/cell_choice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/pipeline/bundles.h"
#include "cli/verdict.h"
#include "support/gzip.h"

namespace assay::cli {
namespace {

struct MergeFlags {
  Strings files;
  Strings junit;
  bool expect = false;
  ci::RunOrder order;
  std::string output;
  std::string reports;
  ci::ExportChoice choice;
};

bool is_cell_name(std::string_view name) {
  static const Regex word(R"(\A[\pL\pN_][\pL\pN_.+-]{0,63}\z)");
  return word.found_in(name);
}

/// A folder stands for the `.assay` files below it.
Strings files_in(const std::string& name, const Locations& locations) {
  std::error_code error;
  if (!fs::is_directory(locations.start / name, error)) return {name};
  Strings files;
  for (const auto& entry : fs::recursive_directory_iterator(locations.start / name)) {
    if (entry.path().extension() == ".assay" && !entry.is_directory())
      files.push_back(name / entry.path().lexically_relative(locations.start / name));
  }
  std::ranges::sort(files);
  return files;
}

/// Reads inputs into an order. One that cannot be read becomes a gap, and the rest are still
/// merged.
class Gatherer {
 public:
  Gatherer(const Locations& locations, ci::MergeOrder& order)
      : locations_(locations), order_(order) {
    masker_.learn(current_environment());
  }

  /// With no `cell`, the file may be a bundle.
  void add(const std::string& file, const std::string& cell) {
    const std::string name = name_of_input(file);
    try {
      bool is_bundle = false;
      const std::string bytes = fetch(file, locations_, [&](std::string_view head) {
        is_bundle = cell.empty() && !ci::logs::is_xml(head);
        // So that what is no bundle is refused by its start.
        if (is_bundle && !is_gzip(head) && !ci::is_bundle(head)) ci::read_bundle(head, name);
        return is_bundle ? ci::largest_bundle : ci::largest_xml_file;
      });
      if (is_bundle) {
        order_.inputs.push_back({.name = name, .bundle = ci::read_bundle(bytes, name)});
        return;
      }
      const std::string stem = fs::path(name).stem();
      const std::string fallback = is_cell_name(stem) ? stem : "junit";
      auto input = ci::junit_cell(cell.empty() ? fallback : cell, name, bytes, masker_);
      if (input.bundle.run.results.empty())
        throw UserError({.place = {.file = name},
                         .cause = "it has no tests",
                         .hint = "check that the runner ran any, or leave the file out"});
      order_.inputs.push_back(std::move(input));
    } catch (const Error& error) {
      if (!first_problem_) first_problem_ = error.problem();
      order_.gaps.push_back(name + " was left out: " + masker_.mask(error.problem().cause));
    }
  }

  [[noreturn]] void refuse() const {
    throw UserError(first_problem_.value_or(Problem{
        .cause =
            "there is nothing to merge" + (order_.gaps.empty() ? "" : ": " + order_.gaps.front()),
        .hint = "'assay export' writes a bundle"}));
  }

 private:
  const Locations& locations_;
  ci::MergeOrder& order_;
  Masker masker_;
  std::optional<Problem> first_problem_;
};

ci::Expectation expectation(const Options& options, const Locations& locations,
                            ci::RunOrder order) {
  order.project_name = locations.root.filename();
  const ci::Workspace workspace = make_workspace(locations, options);
  ci::RunPlan plan = ci::plan_run(read_project(locations, options), order, workspace);
  plan.start.seed = order.tests.seed;
  plan.start.source = ci::take_snapshot(workspace.source, ci::excluded_paths(workspace)).source;
  return ci::expectation_of(plan);
}

ci::MergeOrder order_for(const Options& options, const Locations& locations,
                         const MergeFlags& flags) {
  ci::MergeOrder order{.strict = flags.order.strict, .version = options.version};
  if (flags.expect) order.expected = expectation(options, locations, flags.order);
  Gatherer gatherer(locations, order);
  for (const auto& name : flags.files) {
    const Strings files = files_in(name, locations);
    if (files.empty()) order.gaps.push_back(name_of_input(name) + " holds no .assay file");
    for (const auto& file : files) gatherer.add(file, "");
  }
  for (const auto& term : flags.junit)
    gatherer.add(term.substr(term.find('=') + 1), term.substr(0, term.find('=')));
  if (order.inputs.empty() && !order.expected) gatherer.refuse();
  ci::tell_junit_suites_apart(order.inputs);
  return order;
}

int merge_command(const Options& options, const MergeFlags& flags) {
  const Locations locations = locate(options);
  ci::MergeOrder order = order_for(options, locations, flags);
  reports::Progress progress = make_progress(options);
  ci::Session session(locations.state, progress, {});
  for (auto& input : order.inputs) input.is_own = ci::reclaim(input.bundle, session.store());
  const std::string id = [&] {
    const ci::Bundle merged = ci::merge(std::move(order));
    ci::import_run(merged, session.store(), locations.state);
    return merged.run.start.id;
  }();

  const ci::Run run = ci::load_run(session.store(), id);
  session.tell(
      {.text = count_of(run.start.parts.size(), "part") + " into run " + id, .verb = "Merged"});
  write_reports(run, locations);
  if (!flags.reports.empty()) {
    fs::create_directories(locations.start / flags.reports);
    fs::copy(locations.state.reports(id), locations.start / flags.reports,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
  if (!flags.output.empty()) {
    save_bundle(ci::export_run(session.store(), locations.state, id, flags.choice), flags.output,
                locations);
  }
  return print_verdict(run, options, locations.state);
}

}  // namespace

void add_merge(CommandLine& program) {
  const auto flags = std::make_shared<MergeFlags>();
  auto command = program.command("merge", "Join bundles, and foreign JUnit files, into one run",
                                 "assay merge shard-*.assay --junit windows=results.xml", flags,
                                 merge_command);
  command.list("FILE", "", flags->files, "A bundle, its URL, or a folder of .assay files");
  command.list("--junit", "NAME=FILE", flags->junit, "A JUnit file, as the cell external=NAME")
      .check([](const std::string& term) {
        const std::size_t sign = term.find('=');
        return sign < term.size() - 1 && !term.empty() && is_cell_name(term.substr(0, sign))
                   ? ""
                   : "give NAME=FILE, with a name of letters, digits and _.+-";
      });
  command.flag("--expect", flags->expect,
               "Require every cell and suite of the project's plan, at its present commit");
  matrix::Request& request = flags->order.request;
  command.text("--plan", "NAME", request.plan, "The plan to expect").needs("--expect");
  command.list("--cell", "AXIS=VALUE", request.cells, "Expect only these cells").needs("--expect");
  command.list("--suite", "NAME", request.suites, "Expect only this suite").needs("--expect");
  command.seed("--seed", flags->order.tests.seed, "The seed to expect").needs("--expect");
  command.flag("--strict", flags->order.strict, "Judge as 'run --strict' does");
  command.text("--reports", "DIR", flags->reports, "Also copy the reports to this folder");
  command.text("-o,--output", "FILE", flags->output, "Also write the merged run as a bundle")
      .check([](const std::string& name) { return name == "-" ? "give a file" : ""; });
  add_export_flags(command, flags->choice);
}

}  // namespace assay::cli
