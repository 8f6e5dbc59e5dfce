// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/shell_line.h"

#include <algorithm>

namespace assay::ci {
namespace {

class Quoter {
 public:
  Quoter(Masker masker, const Environment& present) : masker_(std::move(masker)) {
    static const Regex is_name(R"(\A[A-Za-z_]\w*\z)");
    for (const auto& [name, value] : present) {
      if (!value.empty() && is_name.found_in(name) && masker_.mask(value) != value)
        secrets_.emplace(name, value);
    }
  }

  std::string operator()(std::string_view word) const {
    for (const auto& [name, value] : secrets_) {
      const auto at = word.find(value);
      if (at == std::string_view::npos) continue;
      const auto part = [&](std::string_view text) { return text.empty() ? "" : (*this)(text); };
      return part(word.substr(0, at))
          .append("\"$")
          .append(name)
          .append("\"")
          .append(part(word.substr(at + value.size())));
    }
    return shell_quote(masker_.mask(word));
  }

 private:
  Masker masker_;
  Environment secrets_;
};

std::string line_for(const Command& command, const Environment& present, const Quoter& quote) {
  Strings words = {"env"};
  for (const auto& variable : present) {
    if (!command.env.contains(variable.first))
      words.insert(words.end(), {"-u", shell_quote(variable.first)});
  }
  for (const auto& [name, value] : command.env) {
    const auto found = present.find(name);
    if (name != "PWD" && (found == present.end() || found->second != value))
      words.push_back(shell_quote(name).append("=").append(quote(value)));
  }
  // `env` would take a program's path for a variable, if it has a `=` in it.
  if (contains(command.argv.at(0), "=")) words.emplace_back("nice -n0");
  if (words.size() == 1) words.clear();
  std::ranges::transform(command.argv, std::back_inserter(words), std::cref(quote));
  return "(cd " + shell_quote(command.cwd.native()) + " && " + join(words, " ") + ")";
}

}  // namespace

std::string shell_line(const std::vector<ByHand>& commands, const Experiment& experiment,
                       const Environment& present) {
  Masker masker = plan_run(experiment.file, experiment.order, experiment.workspace).masker;
  masker.learn(present);
  const Quoter quote(std::move(masker), present);
  std::string line;
  const char* separator = "";
  for (const auto& [stage, command] : commands) {
    line.append(separator).append(line_for(command, present, quote));
    separator = stage == Stage::test ? "; " : " && ";
  }
  const std::string tmp = tmp_by_hand(experiment.workspace);
  return (contains(line, tmp) ? "mkdir -p " + shell_quote(tmp) + " && " : "") + line;
}

}  // namespace assay::ci
