// SPDX-License-Identifier: Apache-2.0
// Used by the build, and not installed: assay-reference FOLDER.
#include <cstdio>

#include "cli/commands.h"
#include "cli/reference/reference.h"
#include "support/files.h"

namespace assay::cli {

std::vector<CommandDescription> flattened(const CommandDescription& program) {
  std::vector<CommandDescription> all = {program};
  for (const auto& command : program.commands) {
    const auto below = flattened(command);
    all.insert(all.end(), below.begin(), below.end());
  }
  return all;
}

std::string name_of(const CommandDescription& command) {
  return command.words.empty() ? "assay" : "assay " + join(command.words, " ");
}

}  // namespace assay::cli

int main(int argc, char** argv) try {
  using namespace assay;
  if (argc != 2) throw std::invalid_argument("give the folder to write to");
  const fs::path folder = argv[1];
  const cli::CommandDescription program = cli::describe_program(cli::add_commands);
  write_file(folder / "assay.1", cli::man_page(program, ASSAY_VERSION));
  write_file(folder / "commands.md", cli::markdown_page(program));
  write_file(folder / "assay.bash", cli::bash_completion(program));
  write_file(folder / "_assay", cli::zsh_completion(program));
} catch (const std::exception& error) {
  std::fprintf(stderr, "assay-reference: %s\n", error.what());
  return 1;
}
