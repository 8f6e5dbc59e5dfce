// SPDX-License-Identifier: Apache-2.0
#include "reports/init.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/locations.h"
#include "support/process.h"

namespace assay::cli {
namespace {

struct InitFlags {
  std::string output;
  bool force = false;
};

/// Away from the project, whose own modules and conftest.py must not be loaded.
bool works(const Strings& argv) {
  return capture({.argv = argv, .env = current_environment(), .cwd = "/"}).status == 0;
}

std::string next_command(const fs::path& root, const fs::path& file, const Options& options) {
  // Paths in a project file start at its own folder, unless that lies outside the project.
  const bool is_misplaced = is_within(file, root) && file.parent_path() != root;
  const fs::path config = is_misplaced ? root / file.filename() : file;
  Strings words = {"assay", "run"};
  if (root != fs::current_path() || !is_within(config, root)) {
    words.insert(words.end(), {"-C", from_here(root)});
  }
  if (config != root / "assay.yaml") {
    words.insert(words.end(), {"--config", is_within(config, root) ? config.filename() : config});
  }
  if (!options.state_dir.empty()) words.insert(words.end(), {"--state-dir", options.state_dir});
  const std::string move = shell_join({"mv", "-i", from_here(file), from_here(config)}) + " && ";
  return (is_misplaced ? move : "") + shell_join(words);
}

int init_command(const Options& options, const InitFlags& flags) {
  // The project is here, even if a folder above has a project file.
  Options here = options;
  if (here.directory.empty()) here.directory = ".";
  const Locations locations = locate(here);

  const bool prints = flags.output == "-";
  const fs::path named = (locations.start / flags.output).lexically_normal();
  const fs::path file = flags.output.empty()
                            ? locations.config
                            : fs::weakly_canonical(named.parent_path()) / named.filename();
  if (!prints && (fs::is_directory(file) || !file.has_filename())) {
    throw UserError({.place = {.file = from_here(file)},
                     .cause = "this is a folder, not a file",
                     .hint = "name the file to write, such as assay.yaml"});
  }
  if (!prints && !flags.force && fs::exists(fs::symlink_status(file))) {
    throw UserError({.place = {.file = from_here(file)},
                     .cause = "the file already exists",
                     .hint = "pass --force to replace it, or '-o -' to see what would be written"});
  }

  const matrix::Draft draft = matrix::draft_project(locations.root, works);
  if (prints) {
    print_to_stderr(reports::init_text(draft, {}, style_for(STDERR_FILENO, options)));
    print(options.json ? reports::init_json(draft, {}) : draft.text);
    return exit_ok;
  }
  write_file(file, draft.text);
  const reports::Written written{.file = from_here(file),
                                 .next = next_command(locations.root, file, options)};
  print_either(
      options, [&] { print(reports::init_json(draft, written)); },
      [&](const reports::Style& style) { return reports::init_text(draft, written, style); });
  return exit_ok;
}

}  // namespace

void add_init(CommandLine& program) {
  const auto flags = std::make_shared<InitFlags>();
  auto command = program.command("init", "Look at a project and write its assay.yaml",
                                 "assay init && assay run", flags, init_command);
  command.text("-o,--output", "FILE", flags->output, "Write it to this file; - prints it");
  command.flag("--force", flags->force, "Replace a file that exists");
}

}  // namespace assay::cli
