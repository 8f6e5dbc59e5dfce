// SPDX-License-Identifier: Apache-2.0
#include <fcntl.h>

#include <cstring>

#include "ci/pipeline/jenkins_build.h"
#include "ci/pipeline/jenkins_url.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/pipeline/bundles.h"
#include "reports/triage/triage.h"

#include "support/advice.h"
#include "support/http.h"

namespace assay::cli {
namespace {

struct TriageFlags {
  Strings inputs;
  bool full = false;
};

void read_file_into(ci::LogReader& reader, const std::string& input, const std::string& name,
                    const fs::path& base) {
  const Fd file(input == "-" ? dup(STDIN_FILENO)
                             : open((base / input).c_str(), O_RDONLY | O_CLOEXEC));
  std::string buffer(std::size_t{128} * 1024, '\0');
  while (file.is_open()) {
    const auto count = read(file.get(), buffer.data(), buffer.size());
    if (count == 0) return;
    if (count < 0 && errno != EINTR) break;
    if (count > 0) reader.feed({buffer.data(), static_cast<std::size_t>(count)});
  }
  const int error = errno;
  throw UserError({.place = {.file = name},
                   .cause = std::string("cannot read it: ") + std::strerror(error),
                   .hint = error == EISDIR
                               ? "name the files in it, as in " + shell_quote(input) + "/*.xml"
                               : advice_for(error)});
}

/// Gives why the download broke off, if it did after its start.
std::string download_into(ci::LogReader& reader, const std::string& url) {
  bool has_started = false;
  try {
    http_get(url, ci::settings_for(url, current_environment()), [&](std::string_view piece) {
      has_started = true;
      reader.feed(piece);
    });
  } catch (const HttpError& error) {
    if (!has_started) throw;
    return error.problem().cause;
  }
  return {};
}

ci::Triage triage_of(const std::string& input, const Locations& locations, const Masker& masker) {
  const std::string name = name_of_input(input);
  const fs::path root = fs::exists(locations.config) ? locations.root : fs::path();
  if (const auto build = ci::JenkinsBuild::open(input, current_environment()))
    return build->triage(name, masker, root);
  ci::LogReader reader(name, masker, root);
  std::string gap;
  if (is_url(input)) {
    gap = download_into(reader, input);
  } else {
    read_file_into(reader, input, name, locations.start);
  }
  ci::Triage triage = reader.finish();
  if (!gap.empty()) triage.gaps.push_back("only its start could be read: " + masker.mask(gap));
  return triage;
}

int triage_command(const Options& options, const TriageFlags& flags) {
  const Locations locations = locate(options);
  Masker masker;
  masker.learn(current_environment());
  reports::TriageReport report;
  std::vector<ci::Triage> parts;
  for (const auto& input : flags.inputs) {
    const std::string name = name_of_input(input);
    ci::Triage& part = parts.emplace_back(triage_of(input, locations, masker));
    for (Strings* remarks : {&part.gaps, &part.notes}) {
      for (auto& remark : *remarks) remark.insert(0, name + ": ");
    }
    report.inputs.push_back({.name = name, .failures = part.failures.size(), .hints = part.hints});
  }
  report.triage = ci::combined(std::move(parts));
  if (options.json) {
    reports::write_triage_json(report, print);
  } else {
    print(reports::triage_text(report, style_for(STDOUT_FILENO, options), flags.full));
  }
  if (!report.triage.failures.empty()) return exit_subject_failed;
  return report.triage.gaps.empty() ? exit_ok : exit_incomplete;
}

}  // namespace

void add_triage(CommandLine& program) {
  const auto flags = std::make_shared<TriageFlags>();
  auto command = program.command("triage", "Find the failures in anybody's log, mail or JUnit file",
                                 "assay triage console.log", flags, triage_command);
  command
      .list("FILE", "", flags->inputs,
            "A file, URL or Jenkins build, or - for standard input; gzipped or not")
      .required();
  command.flag("--full", flags->full, "Show every failure, with its whole message and all frames");
}

}  // namespace assay::cli
