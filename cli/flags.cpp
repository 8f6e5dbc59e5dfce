// SPDX-License-Identifier: Apache-2.0
#include "cli/flags.h"

#include <CLI/CLI.hpp>
#include <sstream>

#include "cli/console.h"
#include "support/errors.h"

namespace assay::cli {
namespace {

constexpr const char* common_group = "Common options";
constexpr std::string_view example_label = "Example:\n  ";

void add_common(CLI::App& command, Options& options) {
  const std::string group = common_group;
  command.add_flag("--json", options.json, "Print one JSON document on stdout")->group(group);
  command.add_option("-C", options.directory, "Start in this folder")
      ->type_name("DIR")
      ->group(group);
  command.add_option("--config", options.config, "The project file (default: assay.yaml)")
      ->type_name("FILE")
      ->group(group);
  command
      .add_option("--state-dir", options.state_dir,
                  "Where builds, runs and reports are kept (default: $ASSAY_STATE_DIR, or .assay)")
      ->type_name("DIR")
      ->group(group);
}

[[noreturn]] void refuse(const CLI::App& program, const CLI::ParseError& error) {
  const CLI::App* innermost = &program;
  std::string typed = program.get_name();
  while (!innermost->get_subcommands().empty()) {
    innermost = innermost->get_subcommands().front();
    typed += " " + innermost->get_name();
  }
  Strings names;
  for (const auto* command : innermost->get_subcommands({})) names.push_back(command->get_name());
  const Strings unknown = innermost->remaining();
  if (!names.empty() && !unknown.empty() && !unknown[0].starts_with('-')) {
    throw UserError(
        {.cause = "unknown command '" + unknown[0] + "'", .hint = did_you_mean(unknown[0], names)});
  }
  const Strings extra = program.remaining(true);
  if (!extra.empty() && extra[0].starts_with("--")) {
    Strings flags;
    for (const CLI::Option* option : innermost->get_options()) flags.push_back(option->get_name());
    const std::string hint = did_you_mean(split(extra[0], '=')[0], flags);
    if (hint.starts_with("did you mean"))
      throw UserError({.cause = "unexpected: " + shell_join(extra), .hint = hint});
  }
  throw UserError({.cause = extra.empty() ? error.what() : "unexpected: " + shell_join(extra),
                   .hint = "see '" + typed + " --help'"});
}

/// Which flags exclude each other would crowd out the help, and the error says it.
class BriefHelp final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string usual = CLI::Formatter::make_option_opts(option);
    return usual.substr(0, usual.find(" Excludes:"));
  }
};

void declare_program(CLI::App& app, Options& options, void (*add_commands)(CommandLine&)) {
  app.name("assay");
  app.formatter(std::make_shared<BriefHelp>());
  app.description(
      "Proves a release candidate: builds every configuration, runs the suites, and turns\n"
      "each failure into a seed, a backtrace and a reproduction.");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.require_subcommand(1);
  add_common(app, options);
  CommandLine program(app, options);
  add_commands(program);
  app.footer(std::string(example_label) +
             "assay init && assay run\n\n"
             "Exit codes: 0 all is well, 1 the project failed, 2 wrong usage or input,\n"
             "3 the work could not be completed, 130 interrupted.");
}

FlagDescription describe(const CLI::Option& option) {
  FlagDescription flag{.help = option.get_description(),
                       .is_repeated = option.get_items_expected_max() > 1,
                       .is_required = option.get_required(),
                       .is_common = option.get_group() == common_group};
  for (const auto& name : option.get_snames()) flag.names.push_back("-" + name);
  for (const auto& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (flag.names.empty()) flag.names = {option.get_name()};
  if (!flag.is_positional() && option.get_items_expected_max() > 0)
    flag.kind = option.get_type_name();
  return flag;
}

CommandDescription describe(const CLI::App& app, const Strings& words) {
  CommandDescription command{
      .words = words,
      .summary = app.get_description(),
      .example = std::string(first_line(app.get_footer().substr(example_label.size())))};
  for (const CLI::Option* option : app.get_options()) {
    if (option != app.get_help_ptr()) command.flags.push_back(describe(*option));
  }
  for (const CLI::App* below : app.get_subcommands({})) {
    Strings longer = words;
    longer.push_back(below->get_name());
    command.commands.push_back(describe(*below, longer));
  }
  return command;
}

}  // namespace

std::function<std::string(const std::string&)> whole_number(int least, int most) {
  return [=](const std::string& text) {
    const auto number = parse_integer<int>(text);
    return number && *number >= least && *number <= most
               ? ""
               : "give a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most);
  };
}

Flag& Flag::required() {
  option_->required();
  return *this;
}

Flag& Flag::excludes(const Strings& names) {
  for (const auto& name : names) option_->excludes(name);
  return *this;
}

Flag& Flag::needs(const std::string& name) {
  option_->needs(name);
  return *this;
}

Flag& Flag::check(const std::function<std::string(const std::string&)>& complaint) {
  option_->check(complaint);
  return *this;
}

Flag& Flag::one_of(const Strings& words) {
  option_->type_name(join(words, "|"));
  option_->transform([words](const std::string& text) {
    for (const auto& word : words) {
      if (to_lower(word) == to_lower(text)) return word;
    }
    throw CLI::ValidationError("give one of " + join(words, ", "));
  });
  return *this;
}

CommandLine CommandLine::add(const std::string& name, const std::string& help,
                             const std::string& example, std::function<int(const Options&)> run) {
  CLI::App& command = *app_->add_subcommand(name, help);
  command.footer(std::string(example_label) + example);
  if (run) command.callback([options = options_, run = std::move(run)] { options->command = run; });
  add_common(command, *options_);
  return {command, *options_};
}

CommandLine CommandLine::group(const std::string& name, const std::string& help,
                               const std::string& example) {
  const CommandLine commands = add(name, help, example, nullptr);
  commands.app_->require_subcommand(1);
  return commands;
}

Flag CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
  return Flag(app_->add_flag(name, value, help));
}

Flag CommandLine::text(const std::string& name, const std::string& kind, std::string& value,
                       const std::string& help) {
  return Flag(app_->add_option(name, value, help)->type_name(kind));
}

Flag CommandLine::call(const std::string& name, const std::string& kind,
                       const std::function<void(const std::string&)>& take,
                       const std::string& help) {
  return Flag(app_->add_option_function<std::string>(name, take, help)->type_name(kind));
}

Flag CommandLine::list(const std::string& name, const std::string& kind, Strings& values,
                       const std::string& help) {
  CLI::Option* option = app_->add_option(name, values, help)->type_name(kind);
  if (name.starts_with('-')) option->allow_extra_args(false);
  return Flag(option);
}

Flag CommandLine::number(const std::string& name, int& value, int least, int most,
                         const std::string& help) {
  return call(
             name, "N", [&value](const std::string& text) { value = *parse_integer<int>(text); },
             help)
      .check(whole_number(least, most));
}

Flag CommandLine::seed(const std::string& name, std::string& value, const std::string& help) {
  return text(name, "N", value, help).check([](const std::string& text) {
    return parse_integer<std::uint64_t>(text) ? "" : "a seed is a whole number from 0 to 2^64-1";
  });
}

void CommandLine::jobs() {
  number("-j,--jobs", options_->jobs, 1, 1024, "Processes at a time (default: the CPUs available)");
}

std::optional<int> parse_flags(int argc, const char* const* argv, Options& options,
                               void (*add_commands)(CommandLine&)) {
  CLI::App app;
  declare_program(app, options, add_commands);
  options.version = ASSAY_VERSION;
  try {
    std::vector<const char*> words(argv, argv + argc);
    if (argc > 1 && std::string_view(words[1]) == "help") {
      words.erase(words.begin() + 1);
      words.push_back("--help");
    }
    app.parse(argc, words.data());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    const int code = app.exit(request, text);
    print(text.str());
    return code;
  } catch (const CLI::ParseError& error) {
    refuse(app, error);
  }
  return std::nullopt;
}

CommandDescription describe_program(void (*add_commands)(CommandLine&)) {
  CLI::App app;
  Options options;
  declare_program(app, options, add_commands);
  return describe(app, {});
}

}  // namespace assay::cli
