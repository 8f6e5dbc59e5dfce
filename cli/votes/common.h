// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>

#include "cli/candidate/settings.h"
#include "cli/flags.h"
#include "release/votes/tally.h"
#include "reports/votes/mail_template.h"

// What the vote commands share.
namespace assay::cli {

void add_vote_call(CommandLine& group);
void add_vote_tally(CommandLine& group);
void add_vote_cancel(CommandLine& group);
void add_vote_announce(CommandLine& group);

struct TimeFlags {
  std::string now;
  std::string period;

  void declare(CommandLine& command);
  release::Moment present() const;
  std::chrono::seconds vote_period(const ReleaseSettings& settings) const;
};

struct ThreadFlags {
  std::string thread;
  std::string roster;
  std::string subject;
  std::string opened;
  TimeFlags time;

  void declare(CommandLine& command);
  /// Throws UserError if `output`, the file for the command's mail, is the thread or the roster.
  release::Tally count(const ReleaseSettings& settings, const std::string& output) const;
};

struct MailFlags {
  std::string kind;  ///< Which mail this command writes.
  std::string output;
  std::string from;
  Strings to;
  std::string template_file;
  bool print_template = false;

  void declare(CommandLine& command);

  /// Carries out `--print-template`.
  int print_usual_template(const Options& options) const;

  /// Gives `draft` its text, and its addresses where flags or settings name any.
  Mail compose(Mail draft, const reports::MailValues& values, const ReleaseSettings& settings,
               release::Moment now) const;

  /// False if no file was asked for.
  bool save(const Mail& mail, const ReleaseSettings& settings) const;

  /// Saves or prints a mail that is all that the command has to say.
  void deliver(const Mail& mail, const reports::MailValues& values, const Strings& warnings,
               const Options& options, const ReleaseSettings& settings) const;
};

/// An empty mail in the vote's thread.
Mail answer_to(const release::Tally& tally);

int exit_code_of(release::VoteOutcome outcome);

/// The flag's value, or else the project file's template for this version, or else nothing.
std::string link_from(const std::string& flag, const std::optional<matrix::Template>& form,
                      const std::string& number, const std::string& rc);

/// The flag's value, the project file's name, or `fallback`; marked as a podling's if it is one.
std::string project_name(const std::string& flag, const ReleaseSettings& settings,
                         const std::string& fallback);

}  // namespace assay::cli
