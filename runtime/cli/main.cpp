// SPDX-License-Identifier: Apache-2.0
#include <cstdio>
#include <span>
#include <string_view>

#include "cli/features.h"
#include "core/text.h"
#include "oprt/error.h"

namespace {

constexpr const char* usage = R"(Usage: oprt COMMAND [--json]

Commands:
  features    List the build options, and the back ends that can run here

Options:
  --json      Print one JSON document
  -h, --help  Print this help
)";

int wrong_usage(const std::string& cause) {
  std::fprintf(stderr, "oprt: error: %s\nhint: see 'oprt --help'\n", cause.c_str());
  return 2;
}

int print(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return 0;
  std::perror("oprt: error: cannot write the output");
  return 3;
}

int run(std::span<char*> arguments) {
  std::string_view command;
  bool json = false;
  for (const std::string_view argument : arguments) {
    if (argument == "--help" || argument == "-h") return print(usage);
    if (argument == "--json") {
      json = true;
    } else if (command.empty() && !argument.starts_with('-')) {
      command = argument;
    } else {
      return wrong_usage(oprt::concat("unexpected argument '", argument, "'"));
    }
  }
  if (command.empty()) return wrong_usage("a command is required");
  if (command != "features") return wrong_usage(oprt::concat("unknown command '", command, "'"));
  const auto features = oprt::cli::find_features();
  return print(json ? format_json(features) : format_text(features));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv + 1, argv + argc});
  } catch (const oprt::Error& error) {
    std::fprintf(stderr, "oprt: error: %s\n", error.message().c_str());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "oprt: error: %s\n", error.what());
    return 3;
  }
}
