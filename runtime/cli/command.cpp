// SPDX-License-Identifier: Apache-2.0
#include "cli/command.h"

#include <algorithm>
#include <array>
#include <iomanip>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cli {
namespace {

constexpr std::array commands{&bench_command, &check_command, &features_command};

void print_usage(std::ostream& out) {
  out << "Usage: oprt COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command* command : commands) {
    out << "  " << std::left << std::setw(12) << command->name << command->summary << "\n";
  }
  out << "\n'oprt COMMAND --help' gives a command's options and an example.\n"
         "\nExample:\n  oprt features\n";
}

const Command* find_command(const std::vector<std::string>& words) {
  if (words.empty()) return nullptr;
  const auto* const found = std::ranges::find(commands, words.front(), &Command::name);
  return found == commands.end() ? nullptr : *found;
}

bool asks_for_help(const std::vector<std::string>& words) {
  return std::ranges::any_of(words,
                             [](const auto& word) { return word == "--help" || word == "-h"; });
}

int dispatch(const Command* command, const std::vector<std::string>& words, std::ostream& out) {
  if (words.empty()) throw UsageError("a command is required");
  if (words.front() == "--version") {
    out << "oprt " OPRT_VERSION "\n";
    return 0;
  }
  if (!command) {
    if (!asks_for_help({words.front()}))
      throw UsageError(concat("unknown command '", words.front(), "'"));
    print_usage(out);
    return 0;
  }
  if (asks_for_help(words)) {
    out << command->help;
    return 0;
  }
  Arguments arguments({words.begin() + 1, words.end()});
  return command->run(arguments, out);
}

}  // namespace

int run_command(const std::vector<std::string>& words, std::ostream& out, std::ostream& errors) {
  const Command* const command = find_command(words);
  const std::string help = concat("'oprt ", command ? concat(command->name, " ") : "", "--help'");
  try {
    const int code = dispatch(command, words, out);
    if (!out.flush()) throw std::runtime_error("cannot write the output");
    return code;
  } catch (const UsageError& error) {
    errors << "oprt: error: " << error.what() << "\nhint: see " << help << "\n";
    return 2;
  } catch (const Error& error) {
    errors << "oprt: error: " << error.message() << "\nhint: " << help
           << " says what it reads, and 'oprt features' what this build can do\n";
    return 2;
  } catch (const std::exception& error) {
    errors << "oprt: error: " << error.what() << "\n";
    return 3;
  }
}

}  // namespace oprt::cli
