// SPDX-License-Identifier: Apache-2.0
#include "cli/locations.h"

#include "ci/investigate/revisions.h"
#include "ci/record/queries.h"
#include "ci/runner/machine.h"
#include "matrix/limits.h"
#include "reports/formats.h"
#include "support/encoding.h"
#include "support/input.h"

namespace assay::cli {
namespace {

fs::path resolved(const fs::path& path) {
  const fs::path result = fs::weakly_canonical(path);
  return result.has_filename() ? result : result.parent_path();
}

/// The nearest folder with a project file, from `start` up to the top of its git repository.
fs::path nearest_project(const fs::path& start) {
  std::optional<fs::path> found;
  for (fs::path dir = start; dir.has_relative_path(); dir = dir.parent_path()) {
    std::error_code error;
    if (!found && fs::exists(dir / "assay.yaml", error)) found = dir;
    if (fs::exists(dir / ".git", error)) return found.value_or(start);
  }
  return start;
}

[[noreturn]] void refuse_empty(const Locations& locations) {
  throw UserError({.cause = "no run is stored in " + locations.state.root.string(),
                   .hint = "start one with 'assay run', or pass -C DIR or --state-dir DIR"});
}

ci::Store open_store(const Locations& locations) {
  if (!fs::exists(locations.state.database())) refuse_empty(locations);
  return ci::Store(locations.state.database());
}

Command tracer_command(const Environment& environment) {
  const fs::path path = program_dir() / "assay-trace";
  if (!is_executable(path)) {
    throw WorkError({.cause = path.string() + " is missing",
                     .hint = "assay starts tests through it; keep the two programs in one folder"});
  }
  return {.argv = {path}, .env = environment};
}

}  // namespace

Locations locate(const Options& options) {
  Locations locations{.start = resolved(fs::current_path() / options.directory)};
  if (!fs::is_directory(locations.start)) {
    throw UserError({.cause = "-C " + options.directory + ": there is no such folder",
                     .hint = "name the project's folder"});
  }
  const bool searches = options.config.empty() && options.directory.empty();
  const fs::path config = (searches ? nearest_project(locations.start) : locations.start) /
                          (options.config.empty() ? "assay.yaml" : options.config);
  locations.config = resolved(config.parent_path()) / config.filename();
  const bool from_outside =
      !options.directory.empty() && !is_within(locations.config, locations.start);
  locations.root = from_outside ? locations.start : locations.config.parent_path();

  const std::string state = options.state_dir.empty()
                                ? value_of(current_environment(), "ASSAY_STATE_DIR")
                                : options.state_dir;
  locations.state = {resolved(state.empty() ? locations.root / ".assay" : locations.start / state)};
  if (is_within(locations.root, locations.state.root)) {
    throw UserError(
        {.cause = "the state folder " + locations.state.root.string() + " holds the project",
         .hint = "give --state-dir a folder of its own"});
  }
  return locations;
}

ci::ProjectFile read_project(const Locations& locations, const Options& options) {
  const std::string name =
      (options.directory / locations.config.lexically_relative(locations.start)).lexically_normal();
  if (!fs::is_regular_file(locations.config)) {
    std::string hint =
        "'assay init' writes one; if the project is elsewhere, pass -C DIR or --config FILE";
    for (const std::string other : {"assay.yml", "Assay.yaml", "ASSAY.YAML", "assay.yaml.txt"}) {
      if (options.config.empty() && fs::exists(locations.root / other))
        hint = join({"rename", other, "to assay.yaml"}, " ");
    }
    const bool exists = fs::exists(locations.config);
    throw UserError({.place = {.file = name},
                     .cause = exists ? "this is a folder or a pipe, not a file"
                                     : "there is no such project file",
                     .hint = exists ? "give --config a plain file" : hint});
  }
  const std::string bytes = read_input(locations.config, matrix::limits::file_bytes);
  return {.path = locations.config.lexically_relative(locations.root),
          .text = decode_text(bytes),
          .project = matrix::parse_project(bytes, name)};
}

ci::Workspace make_workspace(const Locations& locations, const Options& options) {
  const Environment environment = current_environment();
  ci::Workspace workspace{.source = locations.root,
                          .state = locations.state,
                          .environment = environment,
                          .machine = ci::probe_machine(environment),
                          .launcher = tracer_command(environment)};
  workspace.jobs = options.jobs > 0 ? options.jobs : workspace.machine.cpus;
  // `assay run > log` in the project's folder must not count as a change of its source.
  for (const char* stream : {"/proc/self/fd/1", "/proc/self/fd/2"}) {
    std::error_code error;
    workspace.not_source.push_back(fs::read_symlink(stream, error));
  }
  return workspace;
}

Stored read_stored(const Locations& locations, const std::string& id) {
  ci::Store store = open_store(locations);
  const auto last = store.last_run();
  if (id.empty() && !last) refuse_empty(locations);
  if (id.empty()) return {.run = ci::load_run(store, *last)};
  // Groups are made when a run is read, so the database knows only most of their ids.
  const auto found = store.find(id);
  Stored stored{.run = ci::load_run(store, found ? found->run : last.value_or(id))};
  const ci::Failure* failure = found ? ci::find_failure(stored.run, found->failure) : nullptr;
  if (failure) stored.failure = failure->id;
  if (failure != nullptr && failure->id.starts_with(to_lower(id))) return stored;
  for (const auto& group : stored.run.groups) {
    if (group.id.starts_with(to_lower(id))) stored.failure = group.failures.front();
  }
  if (found || !stored.failure.empty()) return stored;
  throw UserError({.cause = "no run, failure or group has the id '" + id + "'",
                   .hint = "'assay show' lists the last run's. An id from another machine is not "
                           "known here: use the 'assay run' line that stands beside it"});
}

std::string stored_run_named(const Locations& locations, const std::string& name) {
  ci::Store store = open_store(locations);
  return ci::run_named(store, locations.root, name);
}

reports::Background read_background(const ci::Run& run, const Locations& locations) {
  ci::Store store = open_store(locations);
  return {.excerpts = ci::read_excerpts(run, locations.root, store, current_environment()),
          .tracks = ci::read_tracks(run, store),
          .report_dir = locations.state.reports(run.start.id)};
}

void write_reports(const ci::Run& run, const Locations& locations) {
  reports::Background background = read_background(run, locations);
  background.in_report_dir = true;
  for (const auto& format : reports::all_formats()) {
    const fs::path path = background.report_dir / format.file;
    if (format.write_folder) {
      format.write_folder(run, background, path);
    } else {
      write_file(path, [&](const Write& write) { format.write(run, background, write); });
    }
  }
}

}  // namespace assay::cli
