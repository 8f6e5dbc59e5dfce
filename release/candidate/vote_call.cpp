// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/vote_call.h"

#include <algorithm>
#include <map>

#include "release/candidate/checksum_file.h"
#include "support/encoding.h"
#include "support/regex.h"
#include "support/url.h"

namespace assay::release {
namespace {

constexpr std::size_t most_links = 500;

struct Link {
  std::string url;
  std::string label;  ///< The words that lead up to it, in lower case.
};

Strings unquoted_lines(std::string_view text) {
  Strings lines;
  for (auto line : split_lines(text)) {
    line.remove_prefix(std::min(line.find_first_not_of("> \t"), line.size()));
    lines.emplace_back(trim(line));
  }
  return lines;
}

/// The nearest line above that says something. For `[2] URL`, the sentence that cites [2].
std::string label_of(const Strings& lines, std::size_t index, std::string_view before) {
  static const Regex footnote(R"(^(\[\d+\]):?$)");
  const auto mark = footnote.first(trim(before));
  if (!mark && trim(before).size() > 2) return to_lower(before);
  for (std::size_t i = index; i-- > 0;) {
    const auto at = mark ? lines[i].find((*mark)[1]) : lines[i].size();
    if (at == std::string::npos || lines[i].empty()) continue;
    const std::string words = lines[i].substr(0, at);
    return to_lower(mark ? words.substr(words.rfind(']') + 1) : words);
  }
  return {};
}

/// A link that ends its line may go on in the next, so each length is a reading, longest first.
std::vector<Link> links_in(const Strings& lines) {
  static const Regex url(R"((?i)https?://[^\s<>"'\]\)]*)");
  static const Regex goes_on(R"(^([\w%.~+=;&?/-]+)([>)\]].*)?$)");
  static const Regex punctuation("[.,;:*]+$");
  std::vector<Link> links;
  for (std::size_t i = 0; i < lines.size() && links.size() < most_links; ++i) {
    for (std::string_view rest = lines[i]; const auto match = url.first(rest);) {
      if (links.size() >= most_links) break;
      const auto at = static_cast<std::size_t>(match->front().data() - rest.data());
      const std::string label = label_of(lines, i, rest.substr(0, at));
      rest.remove_prefix(at + match->front().size());
      Strings readings = {std::string(match->front())};
      for (std::size_t next = i + 1; rest.empty() && next < std::min(lines.size(), i + 4); ++next) {
        const auto more = goes_on.first(lines[next]);
        if (!more || lines[next].starts_with("--")) break;
        readings.insert(readings.begin(), readings.front() + std::string((*more)[1]));
      }
      for (const auto& reading : readings)
        links.push_back({punctuation.replace(reading, ""), label});
    }
  }
  return links;
}

/// Above 0 if the link may lead to the artifacts.
int staging_score(const Link& link) {
  static const Regex other(
      R"((?i)/KEYS\b|[?#]|\.(html?|md|txt|git|asc|sha\d*)$|/(tag|tree|blob|commits?|compare|issues|pull|actions|milestone|jira|confluence|thread)/|)"
      R"(//(lists|issues|cwiki|gitbox|www)\.apache\.org/)");
  static const Regex other_label(
      "keys|notes|changes|changelog|tag|commit|repositor|how to|guide|checklist|thread");
  static const Regex label(
      "artifact|artefact|stag|candidate|download|source|archive|tarball|files|found at|hosted");
  static const Regex candidate(R"((?i)rc[._-]?\d)");
  const bool is_asf = contains(link.url, "/repos/dist/dev/");
  if (other.found_in(link.url)) return 0;
  const int by_label = other_label.found_in(link.label) ? -1 : 0;
  return (is_asf ? 8 : 0) + (label.found_in(link.label) ? 2 : by_label) +
         (candidate.found_in(link.url) ? 2 : 0) +
         (link.url.ends_with('/') || !package_suffix(link.url).empty() ? 1 : 0);
}

void read_git_link(const Link& link, VoteCall& call) {
  static const Regex forge(
      R"(^(https?://[^?#]+?)(?:/-)?/(releases/tag|tags|tree|commits?)/([^?#]+?)/?$)");
  static const Regex gitweb(R"(^(https?://[^?]+)\?p=([^;&]+)[;&](?:.*refs/tags/([^;&]+))?)");
  static const Regex commit("^[0-9a-f]{40}$");
  std::string repository;
  std::string tag;
  if (const auto page = forge.first(link.url)) {
    repository = (*page)[1];
    const bool is_tag =
        (*page)[2] == "releases/tag" || (*page)[2] == "tags" || contains(link.label, "tag");
    if (is_tag && !commit.found_in((*page)[3])) tag = percent_decoded((*page)[3]);
    if (tag.empty() && !commit.found_in((*page)[3])) return;
  } else if (const auto web = gitweb.first(link.url)) {
    repository = std::string((*web)[1]) + "/" + std::string((*web)[2]);
    tag = (*web)[3];
  } else if (link.url.ends_with(".git") || link.label.starts_with("repository")) {
    repository = link.url;
  }
  if (call.repository.empty() || (call.tag.empty() && !tag.empty())) call.repository = repository;
  // Of a wrapped link's readings, one that ends in a version is the whole.
  if (call.tag.empty() && !version_in(tag).number.empty() &&
      std::isdigit(static_cast<unsigned char>(tag.back())) != 0)
    call.tag = tag;
}

void read_git_words(const Strings& lines, VoteCall& call) {
  static const Regex tag(
      R"((?i)\btag\b[^:\n]{0,40}?(?::|\bis\b)?\s+[`"']?([\w./+-]*\d[\w./+-]*\w)[`"']?(?:[\s,.(]|$))");
  static const Regex commit(R"(\b[0-9a-f]{40}\b)");
  static const Regex speaks_of_git("(?i)commit|revision|git hash|\\btag\\b|/tree/");
  static const Regex speaks_of_other("(?i)fingerprint|\\bkey\\b|sha-?1|checksum");
  std::string above;
  for (const auto& line : lines) {
    if (line.empty()) continue;
    const std::string both = join({above, line}, "\n");
    if (const auto id = commit.first(line);
        id && speaks_of_git.found_in(both) && !speaks_of_other.found_in(line)) {
      call.commits.emplace_back(id->front());
    }
    if (const auto name = tag.first(both); name && call.tag.empty() && !commit.found_in((*name)[1]))
      call.tag = (*name)[1];
    above = line;
  }
}

}  // namespace

VoteCall read_vote_call(std::string_view bytes) {
  static const Regex keys(R"((?i)/KEYS(\.txt|\.asc)?$|/keys/.*\.asc$)");
  static const Regex subject(R"((?i)^.*\[VOTE\].*$)");
  VoteCall call{.mail = parse_mail(bytes)};
  const std::string text =
      call.mail ? call.mail->subject + "\n\n" + call.mail->body : decode_text(bytes);
  const Strings lines = unquoted_lines(text);
  std::multimap<int, std::string, std::greater<>> staging;
  for (const Link& link : links_in(lines)) {
    if (const int score = staging_score(link); score > 0) staging.emplace(score, link.url);
    if (keys.found_in(link.url)) call.keys.push_back(link.url);
    read_git_link(link, call);
  }
  for (const auto& entry : staging) {
    if (!contains(call.staging, entry.second)) call.staging.push_back(entry.second);
  }
  read_git_words(lines, call);
  call.digests = digests_in(text);
  if (const auto line = subject.first(text)) call.subject = line->front();
  call.version = version_in(call.subject);
  return call;
}

}  // namespace assay::release
