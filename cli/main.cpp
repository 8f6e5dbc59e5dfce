// SPDX-License-Identifier: Apache-2.0
#include <malloc.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <span>

#include "cli/commands.h"
#include "cli/console.h"
#include "reports/json.h"
#include "reports/problem.h"
#include "support/advice.h"

namespace assay::cli {
namespace {

int complain(Problem problem, bool json, int code) {
  if (problem.hint.empty()) {
    problem.hint =
        code == exit_bad_input
            ? "correct it, and run the command again; --help and the manual give the forms"
            : advice_for(0);
  }
  print_to_stderr(reports::problem_text(problem, style_for(STDERR_FILENO, {})));
  if (json) std::ignore = write_all(STDOUT_FILENO, reports::error_json(problem));
  return code;
}

int run_program(std::span<const char* const> arguments) {
  // Looked for by hand, since a mistake in the flags must be reported as JSON too.
  const bool json = std::ranges::find(arguments, std::string_view("--json")) != arguments.end();
  try {
    Options options;
    if (const auto code = parse_flags(static_cast<int>(arguments.size()), arguments.data(), options,
                                      add_commands)) {
      return *code;
    }
    return options.command(options);
  } catch (const UserError& error) {
    return complain(error.problem(), json, exit_bad_input);
  } catch (const WorkError& error) {
    return complain(error.problem(), json, exit_incomplete);
  } catch (const fs::filesystem_error& error) {
    if (error.path1().empty()) {  // No other call of the library fails without a path.
      return complain(
          {.cause = "TMPDIR or the current folder cannot be used: " + error.code().message(),
           .hint = "set TMPDIR to a folder that exists, and start in one that does"},
          json, exit_incomplete);
    }
    return complain({.place = {.file = error.path1()},
                     .cause = error.code().message(),
                     .hint = advice_for(error.code().value())},
                    json, exit_incomplete);
  } catch (const std::system_error& error) {
    return complain({.cause = error.what(), .hint = advice_for(error.code().value())}, json,
                    exit_incomplete);
  } catch (const std::bad_alloc&) {
    return complain({.cause = "out of memory", .hint = advice_for(ENOMEM)}, json, exit_incomplete);
  } catch (const std::exception& error) {
    return complain({.cause = error.what()}, json, exit_incomplete);
  }
}

}  // namespace
}  // namespace assay::cli

int main(int argc, char** argv) {
  // A reader that goes away, as `head` does, must not end a run. Children must be ours to wait for.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then shows as a failed write.
  setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 0);  // Where none is set, as under `env -i`.
  // One heap, so that what a worker has freed serves the records: a third less at 100,000 tests.
  mallopt(M_ARENA_MAX, 1);
  return assay::cli::run_program({argv, static_cast<std::size_t>(argc)});
}
