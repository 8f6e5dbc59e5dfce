// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "cli/reference/reference.h"

namespace assay::cli {
namespace {

enum class Value { other, file, folder, choice };

Value value_of(const FlagDescription& flag) {
  if (flag.is_positional())
    return contains(Strings{"ID", "TEST", "TAG", "A", "B"}, flag.names.front()) ? Value::other
                                                                                : Value::file;
  if (flag.kind.starts_with("DIR")) return Value::folder;
  if (flag.kind.starts_with("FILE") || contains(Strings{"PATH", "LOG", "MAIL", "VOTED"}, flag.kind))
    return Value::file;
  return contains(flag.kind, "|") && to_lower(flag.kind) == flag.kind ? Value::choice
                                                                      : Value::other;
}

std::string choices_of(const FlagDescription& flag) {
  return replace_all(flag.kind, "|", " ");
}

/// The lines of a `case` over "COMMAND:PREVIOUS WORD".
std::string bash_values(const CommandDescription& command) {
  std::string text;
  for (const auto& flag : command.flags) {
    if (flag.is_positional() || flag.kind.empty()) continue;
    if (flag.is_common && !command.words.empty()) continue;
    Strings patterns;
    for (const auto& name : flag.names)
      patterns.push_back(
          fmt::format("{}:{}", flag.is_common ? "*" : shell_quote(name_of(command)), name));
    std::string action = "return";
    if (value_of(flag) == Value::file) action = "compopt -o default; return";
    if (value_of(flag) == Value::folder) action = "compopt -o dirnames; return";
    if (value_of(flag) == Value::choice) action = fmt::format("words='{}'", choices_of(flag));
    text += fmt::format("    {}) {} ;;\n", join(patterns, " | "), action);
  }
  return text;
}

std::string bash_words(const CommandDescription& command) {
  Strings words = {"--help"};
  bool takes_files = false;
  for (const auto& below : command.commands) words.push_back(below.words.back());
  for (const auto& flag : command.flags) {
    takes_files = takes_files || (flag.is_positional() && value_of(flag) == Value::file);
    if (!flag.is_positional()) words.insert(words.end(), flag.names.begin(), flag.names.end());
  }
  return fmt::format("    {}) words='{}'{} ;;\n", shell_quote(name_of(command)), join(words, " "),
                     takes_files ? " files=yes" : "");
}

std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (contains("[]:\\", {&c, 1})) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string zsh_action(const FlagDescription& flag) {
  switch (value_of(flag)) {
    case Value::file:
      return "_files";
    case Value::folder:
      return "_files -/";
    case Value::choice:
      return "(" + choices_of(flag) + ")";
    default:
      return " ";
  }
}

std::string zsh_spec(const FlagDescription& flag, const std::string& name) {
  const std::string_view many = flag.is_repeated ? "*" : "";
  if (flag.is_positional()) return fmt::format("{}:{}:{}", many, name, zsh_action(flag));
  if (flag.kind.empty()) return fmt::format("{}[{}]", name, zsh_text(flag.help));
  return fmt::format("{}{}{}[{}]:{}:{}", many, name, name.starts_with("--") ? "=" : "+",
                     zsh_text(flag.help), zsh_text(flag.kind), zsh_action(flag));
}

std::string zsh_function(const CommandDescription& command) {
  Strings specs = {"'--help[Print the help]'"};
  for (const auto& flag : command.flags) {
    for (const auto& name : flag.names) specs.push_back(shell_quote(zsh_spec(flag, name)));
  }
  const std::string name = "_" + replace_all(name_of(command), " ", "_");
  const std::string arguments = join(specs, " \\\n    ");
  if (command.commands.empty())
    return fmt::format("{}() {{\n  _arguments {}\n}}\n", name, arguments);
  Strings commands;
  for (const auto& below : command.commands)
    commands.push_back(shell_quote(fmt::format("{}:{}", below.words.back(), below.summary)));
  return fmt::format(R"({0}() {{
  local curcontext=$curcontext state line
  local -a commands=({2})
  _arguments -C {1} \
    ':command:->command' '*::argument:->argument' && return
  case $state in
    command) _describe command commands ;;
    argument) (( $+functions[{0}_$words[1]] )) && {0}_$words[1] ;;
  esac
}}
)",
                     name, arguments, join(commands, "\n    "));
}

}  // namespace

std::string bash_completion(const CommandDescription& program) {
  Strings names;
  std::string words;
  std::string values;
  for (const auto& command : flattened(program)) {
    if (!command.words.empty()) names.push_back(shell_quote(name_of(command)));
    words += bash_words(command);
    values += bash_values(command);
  }
  return fmt::format(R"(# bash completion for assay
_assay() {{
  local command=assay word words files current=$2 previous=$3
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in
      {}) command+=" $word" ;;
    esac
  done
  # bash splits --flag=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command in
{}  esac
  [[ $current != -* && -n $files ]] && words=
  case "$command:$previous" in
{}  esac
  [[ -z $words ]] && compopt -o default
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -F _assay assay
)",
                     join(names, " | "), words, values);
}

std::string zsh_completion(const CommandDescription& program) {
  std::string text = "#compdef assay\n";
  for (const auto& command : flattened(program)) text += zsh_function(command);
  return text + "_assay \"$@\"\n";
}

}  // namespace assay::cli
