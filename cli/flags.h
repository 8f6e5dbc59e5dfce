// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cli/options.h"
#include "cli/reference/description.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

// How a command declares its flags. CLI11 is slow to compile, so only flags.cpp sees it.
namespace assay::cli {

/// One declared flag, or with a name in capitals one positional argument.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag& required();
  /// These name flags that were declared before.
  Flag& excludes(const Strings& names);
  Flag& needs(const std::string& name);
  /// `complaint` gives what is wrong with a value, or an empty string.
  Flag& check(const std::function<std::string(const std::string&)>& complaint);
  /// The value must be one of these, in any letter case, and is stored as it is spelt here.
  Flag& one_of(const Strings& words);

 private:
  CLI::Option* option_;
};

/// For Flag::check.
std::function<std::string(const std::string&)> whole_number(int least, int most);

/// The program, a group of commands such as `vote`, or one command. Each flag is read into the
/// variable that it is declared with; `kind` names its value in the help, as FILE or N.
class CommandLine {
 public:
  CommandLine(CLI::App& app, Options& options) : app_(&app), options_(&options) {}

  /// Adds a command, with the common flags. `run` is given `own`, which holds its other flags.
  template <typename Own>
  CommandLine command(const std::string& name, const std::string& help, const std::string& example,
                      std::shared_ptr<Own> own, int (*run)(const Options&, const Own&)) {
    return add(name, help, example,
               [own = std::move(own), run](const Options& options) { return run(options, *own); });
  }
  CommandLine group(const std::string& name, const std::string& help, const std::string& example);

  Flag flag(const std::string& name, bool& value, const std::string& help);
  Flag text(const std::string& name, const std::string& kind, std::string& value,
            const std::string& help);
  /// Calls `take` with the value, if the flag is given.
  Flag call(const std::string& name, const std::string& kind,
            const std::function<void(const std::string&)>& take, const std::string& help);
  /// A flag that may be repeated, with one value each time; or any number of positional arguments.
  Flag list(const std::string& name, const std::string& kind, Strings& values,
            const std::string& help);
  Flag number(const std::string& name, int& value, int least, int most, const std::string& help);
  Flag seed(const std::string& name, std::string& value, const std::string& help);
  /// `-j`, into Options::jobs.
  void jobs();

 private:
  CommandLine add(const std::string& name, const std::string& help, const std::string& example,
                  std::function<int(const Options&)> run);

  CLI::App* app_;
  Options* options_;
};

/// Fills in `options`. Gives nothing if there is a command to run, and else the exit code of
/// `--help` or `--version`, which it has printed. Throws UserError.
std::optional<int> parse_flags(int argc, const char* const* argv, Options& options,
                               void (*add_commands)(CommandLine&));

CommandDescription describe_program(void (*add_commands)(CommandLine&));

}  // namespace assay::cli
