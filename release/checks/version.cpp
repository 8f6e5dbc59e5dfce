// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "release/candidate/stated_version.h"
#include "release/checks/check.h"
#include "support/git_history.h"

namespace assay::release {
namespace {

/// "1.2.0-rc1" as {"1.2.0", "1"}. Anything else after the number, such as -SNAPSHOT, stays in it.
Version read_stated(const std::string& text) {
  static const Regex candidate(R"((?i)[ ._-]?rc[._-]?(\d+))");
  static const Regex podling("(?i)[._-]incubating");
  const auto match = candidate.first(text);
  return {.number = podling.replace(candidate.replace(text, ""), ""),
          .rc = match ? std::string((*match)[1]) : ""};
}

void check_tag(const Candidate& candidate, Remarks& remarks, Strings& agreed) {
  static const Regex commit_id("^[0-9a-f]{7,40}$");
  const std::string& tag = candidate.tag.name;
  if (tag.empty() || commit_id.found_in(tag) || candidate.kind != Candidate::Kind::artifacts)
    return;
  const Version its = version_in(tag, candidate.terms.release.tag);
  const Version& own = candidate.version;
  if (its.number.empty()) return;
  if (!is_same_version(its.number, own.number)) {
    remarks.error("tag_differs", tag, "the tag's version is not the archive's, " + own.number);
  } else if (!its.rc.empty() && !own.rc.empty() && !is_same_version(its.rc, own.rc)) {
    remarks.error("tag_differs", tag,
                  "the tag is of another candidate than the archive, rc" + own.rc);
  } else {
    agreed.emplace_back("the tag");
  }
}

void check_stated(const StatedVersion& stated, const Candidate& candidate, Remarks& remarks,
                  Strings& agreed) {
  const Version its = read_stated(stated.version);
  if (stated.version.empty()) {
    remarks.error("not_stated", stated.file,
                  "the file is missing, or 'release.version' matches nothing in it");
  } else if (!is_same_version(its.number, candidate.version.number)) {
    remarks.error("source_differs", stated.file,
                  "the source states another version than " + candidate.version.number,
                  stated.version);
  } else if (!its.rc.empty() && (candidate.policy.is_asf() || its.rc != candidate.version.rc)) {
    remarks.error("rc_in_source", stated.file,
                  "the source names a candidate, but would be released as it is", stated.version);
  } else if (!contains(agreed, stated.file)) {
    agreed.push_back(stated.file);
  }
}

void check_source(const Contents& contents, const Candidate& candidate, Remarks& remarks,
                  Strings& agreed) {
  const std::string& number = candidate.version.number;
  const auto agrees = [&](const StatedVersion& stated) {
    return is_same_version(read_stated(stated.version).number, number);
  };
  std::vector<StatedVersion> stated = stated_versions(candidate.terms.release, contents.texts);
  if (stated.empty())
    remarks.gaps.emplace_back("no usual file states the source's version; set 'release.version'");
  // Of the usual files, some may belong to a tool or a part with a version of its own.
  if (candidate.terms.release.version.empty() && std::ranges::any_of(stated, agrees)) {
    std::erase_if(stated, std::not_fn(agrees));
  }
  for (const auto& one : stated) check_stated(one, candidate, remarks, agreed);
  for (const auto& log : versions_in_change_logs(contents.texts)) {
    if (!agrees(log) || read_stated(log.version).rc.empty() || !candidate.policy.is_asf()) continue;
    remarks.warning("rc_in_source", log.file, "the change log names a candidate as the version",
                    log.version);
  }
}

void check_names(const Package& package, const Contents& contents, const Candidate& candidate,
                 Remarks& remarks) {
  const std::string& number = candidate.version.number;
  for (const auto& [what, version] :
       {std::pair{"name",
                  version_in(package.artifact.base_name(), candidate.terms.release.archive)},
        {"root folder", version_in(contents.root)}}) {
    if (!version.rc.empty() && !candidate.version.rc.empty() &&
        !is_same_version(version.rc, candidate.version.rc)) {
      remarks.error("name_differs", "",
                    std::string("the archive's ") + what + " is of another candidate than rc" +
                        candidate.version.rc,
                    "rc" + version.rc);
    }
    if (version.number.empty() || is_same_version(version.number, number)) continue;
    remarks.error("name_differs", "",
                  std::string("the archive's ") + what + " has another version than " + number,
                  version.number);
  }
}

/// A stale link in the mail must not earn its subject a vote.
void check_mail(const VoteCall& call, const Candidate& candidate, Remarks& remarks) {
  const Version& own = candidate.version;
  const Version& called = call.version;
  // A subject may name several parts, each with its version.
  const bool is_named =
      called.number.empty() || is_same_version(called.number, own.number) ||
      Regex("(?i)\\bv?" + Regex::quote(own.number) + R"(\b([^.]|$|\.\D))").found_in(call.subject);
  if (!is_named || (!called.rc.empty() && !own.rc.empty() && !is_same_version(called.rc, own.rc))) {
    remarks.error("mail_differs", "",
                  "the vote is on another candidate than " + own.number +
                      (own.rc.empty() ? "" : " rc" + own.rc),
                  call.subject);
  }
}

/// For a candidate that is only a tag, whatever its name. For others the check `git` does it.
void check_commit(const VoteCall& call, const Candidate& candidate, Remarks& remarks) {
  const auto& tree = candidate.tag.tree;
  if (candidate.kind == Candidate::Kind::tag && !call.commits.empty() &&
      std::ranges::none_of(call.commits, [&](const auto& id) {
        return resolve_commit(tree->parts.front().repository, id) == tree->commit();
      })) {
    remarks.error("mail_differs", tree->tag,
                  "the tag is not at the commit that the vote mail names");
  }
}

void check_folder(const Candidate& candidate, Remarks& remarks) {
  const std::string name =
      percent_decoded((fs::path(candidate.staging.folder) / "").parent_path().filename().native());
  const Version its = version_in(name);
  if (!its.rc.empty() && !its.number.empty() &&
      (!is_same_version(its.rc, candidate.version.rc) ||
       !is_same_version(its.number, candidate.version.number))) {
    remarks.warning("folder_differs", name,
                    "the folder is named for another candidate than the archive in it");
  }
}

}  // namespace

void check_version(const Candidate& candidate, Remarks& remarks) {
  if (candidate.staging.call) check_commit(*candidate.staging.call, candidate, remarks);
  if (candidate.version.number.empty()) {
    remarks.gaps.emplace_back(candidate.kind == Candidate::Kind::checkout
                                  ? "a checkout has no name or tag to compare with"
                                  : "its name holds no version");
    return;
  }
  Strings agreed = {candidate.kind == Candidate::Kind::tag ? "the tag" : "the name"};
  check_tag(candidate, remarks, agreed);
  if (candidate.staging.call) check_mail(*candidate.staging.call, candidate, remarks);
  check_folder(candidate, remarks);
  if (candidate.tag.name.empty() && candidate.policy.asks_for("git") && !candidate.voted)
    remarks.gaps.emplace_back("the tag is not known");
  remarks.for_each_archive(candidate, true, [&](const Package& package, const Contents& contents) {
    check_names(package, contents, candidate, remarks);
    check_source(contents, candidate, remarks, agreed);
  });
  remarks.notes.push_back(candidate.version.number + " in " + list_some(agreed, 8));
}

}  // namespace assay::release
