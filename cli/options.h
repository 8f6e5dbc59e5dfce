// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>

#include "ci/runner/session.h"

namespace assay::cli {

/// Exit codes. Scripts depend on them.
enum ExitCode : int {
  exit_ok = 0,
  exit_subject_failed = 1,
  exit_bad_input = 2,
  exit_incomplete = 3,
  exit_interrupted = 130,
};

/// The command line, as values. Each command reads the members that it has flags for.
struct Options {
  int (*command)(const Options&) = nullptr;
  bool json = false;
  std::string directory;
  std::string config;
  std::string state_dir;
  ci::RunOrder order;
  std::optional<std::string> cell_from;
  int jobs = 0;  ///< 0 for as many as there are CPUs.
  std::string id;
  bool failed = false;
  bool resume = false;
  bool dry_run = false;
  bool all = false;
  bool diff = false;
  bool force = false;
  std::string format;
  std::string output;
};

/// Fills in `options`. Gives nothing if there is a command to run, and else the exit code of
/// `--help` or `--version`, which it has printed. Throws UserError.
std::optional<int> parse_flags(int argc, const char* const* argv, Options& options);

int init_command(const Options& options);
int matrix_command(const Options& options);
int run_command(const Options& options);
int show_command(const Options& options);
int report_command(const Options& options);
int repro_command(const Options& options);
int clean_command(const Options& options);

}  // namespace assay::cli
