// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/catch2/arguments.h"

#include <algorithm>

#include "support/digest.h"

namespace assay::ci {
namespace {

/// Removes each of `options` with its value, which follows it in the same word or the next.
void remove_options(Strings& argv, const Strings& options) {
  for (auto word = argv.begin() + 1; word != argv.end();) {
    const std::string name = word->substr(0, word->find_first_of(" :="));
    if (contains(options, name)) {
      word = argv.erase(word, word + (name == *word && word + 1 != argv.end() ? 2 : 1));
    } else {
      ++word;
    }
  }
}

/// Whether the word after this one is its value. An option of the project's own main may have one.
bool takes_value(const std::string& word) {
  static const Regex flag(
      R"(^(-[sbeia#]+|--(success|break|nothrow|invisibles|abort|filenames-as-tags|skip-benchmarks|)"
      R"(benchmark-no-analysis|allow-running-no-tests)|-.*[ :=].*)$)");
  return word.starts_with('-') && !flag.found_in(word);
}

std::string line_for(std::string name) {
  if (name.starts_with("exclude:")) name[0] = 'E';  // No escape hides this prefix.
  std::string line = "\"";
  for (const char c : name) {
    if (contains("\\\",[]", {&c, 1})) line += '\\';
    line += c;
  }
  return line + "\"\n";
}

}  // namespace

std::string name_with_place(const std::string& name, const Frame& place) {
  return name + " @" + fs::path(place.file).filename().string() + ":" + std::to_string(place.line);
}

Launch with_catch2_settings(Launch launch) {
  remove_options(launch.command.argv, {"-r", "--reporter", "-o", "--out"});
  const auto gives_seed = [](const std::string& word) { return contains(word, "--rng-seed"); };
  if (std::ranges::none_of(launch.command.argv, gives_seed) &&
      std::ranges::none_of(launch.seed_args, gives_seed)) {
    // To v2, 0 means no seed.
    const auto seed = std::max(1U, number_from({launch.seed, "catch2"}));
    launch.seed_args.insert(launch.seed_args.end(), {"--rng-seed", std::to_string(seed)});
  }
  return launch;
}

Launch without_selection(Launch launch) {
  Strings& argv = launch.command.argv;
  remove_options(argv, {"-f", "--input-file", "--shard-count", "--shard-index"});
  // Filters that follow each other must all match, so only one with a comma can select more.
  for (std::size_t i = argv.size() - 1; i > 0; --i) {
    if (!contains(argv[i], ",") || argv[i].starts_with('-') || takes_value(argv[i - 1])) continue;
    if (std::error_code error; fs::exists(launch.command.cwd / argv[i], error)) continue;
    argv.erase(argv.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return launch;
}

std::string input_file_for(std::span<const std::string> tests) {
  static const Regex placed(R"(\A(.*) @[^/]+:\d+\z)");
  std::string lines;
  for (const auto& test : tests) {
    const auto match = placed.first(test);
    if (match) lines += line_for(std::string((*match)[1]));
    lines += line_for(test);
  }
  // The first line joins the suite's own filter, if there is one, so it comes twice.
  return lines.substr(0, lines.find('\n') + 1) + lines;
}

}  // namespace assay::ci
