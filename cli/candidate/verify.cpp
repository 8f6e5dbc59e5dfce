// SPDX-License-Identifier: Apache-2.0
#include "release/checks/verify.h"

#include <algorithm>

#include "cli/candidate/terms_flags.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/verdict.h"
#include "reports/candidate/verification.h"

namespace assay::cli {
namespace {

struct VerifyFlags {
  TermsFlags terms;
  std::string same_as;
  bool checkout = false;
  bool all = false;
  std::string output;
};

/// A staging folder never counts as one, since its signatures would then go unchecked.
bool looks_like_checkout(const std::string& source) {
  if (is_url(source) || !fs::is_directory(source) || !fs::exists(fs::path(source) / ".git"))
    return false;
  return std::ranges::none_of(fs::directory_iterator(source), [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return !release::package_suffix(name).empty() || release::sidecar_name(name).has_value();
  });
}

int verify_command(const Options& options, const VerifyFlags& flags) {
  ReleaseSettings settings = read_release_settings(options);
  const std::string source = candidate_of(flags.terms, settings);
  const fs::path output = settings.locations.start / flags.output;
  const std::string same_as =
      flags.same_as.empty() ? "" : candidate_of({.candidate = flags.same_as}, settings);
  const bool is_checkout = flags.checkout || (same_as.empty() && looks_like_checkout(source));
  if (!is_checkout) distrust_own_file(flags.terms, options, settings);
  release::Terms terms = terms_of(flags.terms, settings);
  terms.same_as = same_as;
  refuse_to_overwrite(flags.output, {source, same_as, terms.release.keys}, settings);

  const Interrupts interrupts;
  return until_stopped(interrupts.token(), [&] {
    const release::Outside outside = outside_for(flags.terms, options, interrupts.token());
    const TempDir work;
    const ci::Verification verification = release::verify(
        is_checkout ? release::read_checkout(source, terms, outside)
                    : release::read_candidate(source, terms, false, work.path(), outside));
    if (!flags.output.empty() && flags.output != "-") {
      write_file(output, options.json || output.extension() == ".json"
                             ? reports::verification_json(verification)
                             : reports::verification_text(verification, {}, true));
    }
    print_either(
        options, [&] { print(reports::verification_json(verification)); },
        [&](const reports::Style& style) {
          return reports::verification_text(verification, style, flags.all);
        });
    return exit_code_of(ci::judge(verification).verdict);
  });
}

}  // namespace

void add_verify(CommandLine& program) {
  const auto flags = std::make_shared<VerifyFlags>();
  auto command = program.command(
      "verify", "Check a candidate's signatures, archives, licences and tag",
      "assay verify https://dist.example.org/foo/1.2.0-rc1/ --keys KEYS --repo ~/foo", flags,
      verify_command);
  command
      .text("CANDIDATE", "", flags->terms.candidate,
            "A folder, an archive, a staging URL, the vote mail, or a checkout")
      .required();
  add_terms_flags(command, flags->terms);
  command.text(
      "--same-as", "VOTED", flags->same_as,
      "Prove that these are the files voted on: a candidate, or a mail or report with digests");
  command.flag("--checkout", flags->checkout, "It is a source tree: run only the licence checks")
      .excludes({"--same-as"});
  command.flag("--all", flags->all, "Show every finding in full");
  command.text("-o,--output", "FILE", flags->output, "Also write the whole report to this file");
}

}  // namespace assay::cli
