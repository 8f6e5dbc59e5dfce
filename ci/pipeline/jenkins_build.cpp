// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/jenkins_build.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "ci/pipeline/jenkins_url.h"
#include "support/encoding.h"
#include "support/input.h"
#include "support/regex.h"

namespace assay::ci {
namespace {

using Document = nlohmann::json;

constexpr std::uint64_t largest_answer = std::uint64_t{256} << 20U;

/// Null if there is none. Plug-ins leave out, and set to null, what they like.
const Document& member(const Document& object, const char* key) {
  static const Document null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string text_of(const Document& object, const char* key) {
  const Document& value = member(object, key);
  return value.is_string() ? printable(value.get_ref<const std::string&>()) : "";
}

void add_case(pugi::xml_node suite, const Document& test) {
  pugi::xml_node node = suite.append_child("testcase");
  node.append_attribute("classname") = text_of(test, "className").c_str();
  node.append_attribute("name") = text_of(test, "name").c_str();
  const std::string status = text_of(test, "status");
  if (status == "SKIPPED") node.append_child("skipped");
  if (status == "SKIPPED" || status == "PASSED" || status == "FIXED") return;
  pugi::xml_node failure = node.append_child("failure");
  failure.append_attribute("message") = text_of(test, "errorDetails").c_str();
  failure.text() = text_of(test, "errorStackTrace").c_str();
}

/// As the file that Jenkins made it from, so that it is read like any other.
std::string as_junit(const Document& report) {
  pugi::xml_document xml;
  const pugi::xml_node root = xml.append_child("testsuite");
  const auto add_suites = [&](const Document& result) {
    for (const auto& suite : member(result, "suites")) {
      for (const auto& test : member(suite, "cases")) add_case(root, test);
    }
  };
  add_suites(report);
  for (const auto& child : member(report, "childReports")) add_suites(member(child, "result"));
  std::ostringstream text;
  xml.save(text);
  return std::move(text).str();
}

/// A console and a report spell a test's file and class differently, but end its name alike.
std::string last_words(const std::string& test) {
  static const Regex noise(R"(\.py\b)");
  static const Regex separator(R"(::|[./ ]+)");
  const std::string name = separator.replace(noise.replace(test, ""), "/");
  const std::size_t last = name.rfind('/');
  return last == std::string::npos || last == 0 ? name : name.substr(name.rfind('/', last - 1) + 1);
}

/// The console's account of a test stays, since it has the seeds and the stack.
void add_report(Triage& console, Triage report) {
  std::set<std::string> known;
  for (const auto& failure : console.failures) known.insert(last_words(failure.test));
  std::erase_if(report.failures, [&](const Failure& failure) {
    const std::string words = last_words(failure.test);
    return known.contains(words) || known.contains(words.substr(words.find('/') + 1));
  });
  const auto counts = report.counts;
  LogHints hints = console.hints;
  console = combined({std::move(console), std::move(report)});
  console.counts = counts;
  console.hints = std::move(hints);
}

}  // namespace

std::optional<std::string> JenkinsBuild::get(const std::string& path) const {
  try {
    return read_source(url_ + path, {}, settings_, largest_answer);
  } catch (const HttpError& error) {
    if (error.status() == 404) return std::nullopt;
    if (error.status() != 401 && error.status() != 403) throw;
    throw WorkError({.cause = error.problem().cause,
                     .hint = settings_.token.empty()
                                 ? "set JENKINS_USER_ID and JENKINS_API_TOKEN, and JENKINS_URL to "
                                   "this server: the token goes to no other"
                                 : "check JENKINS_USER_ID and JENKINS_API_TOKEN"});
  }
}

std::optional<JenkinsBuild> JenkinsBuild::open(const std::string& url,
                                               const Environment& environment) {
  const auto build_url = jenkins_build_url(url);
  if (!build_url) return std::nullopt;
  JenkinsBuild build;
  build.url_ = *build_url;
  build.settings_ = settings_for(url, environment);
  const auto answer = build.get(
      "api/json?tree=number,result,building,artifacts%5BrelativePath%5D,"
      "actions%5BlastBuiltRevision%5BSHA1%5D%5D");
  if (!answer) return std::nullopt;
  const Document info = Document::parse(*answer, nullptr, false);
  if (!info.is_object()) {
    throw WorkError({.cause = without_credentials(build.url_) + " does not answer as Jenkins does",
                     .hint = "if it asks for a login, set JENKINS_URL, JENKINS_USER_ID and "
                             "JENKINS_API_TOKEN"});
  }
  // `lastBuild` may stand for another build by the next request.
  if (const Document& number = member(info, "number"); number.is_number_unsigned()) {
    build.url_.resize(build.url_.rfind('/', build.url_.size() - 2) + 1);
    build.url_ += number.dump() + "/";
  }
  if (member(info, "building") != true) build.result_ = shorten(text_of(info, "result"), 40);
  static const Regex commit(R"(\A[0-9a-f]{40,64}\z)");
  // Shared libraries are checked out first, and the project last.
  for (const auto& action : member(info, "actions")) {
    const std::string id = text_of(member(action, "lastBuiltRevision"), "SHA1");
    if (commit.found_in(id)) build.commit_ = id;
  }
  for (const auto& artifact : member(info, "artifacts")) {
    if (text_of(artifact, "relativePath") == "assay/run.assay")
      build.bundle_url_ = build.url_ + "artifact/assay/run.assay";
  }
  return build;
}

std::optional<Triage> JenkinsBuild::test_report(const std::string& name, const Masker& masker,
                                                const fs::path& source_root) const {
  const std::string suites =
      "suites%5Bcases%5BclassName,name,status,errorDetails,errorStackTrace%5D%5D";
  const auto answer =
      get("testReport/api/json?tree=" + suites + ",childReports%5Bresult%5B" + suites + "%5D%5D");
  if (!answer) return std::nullopt;
  const Document report = Document::parse(*answer, nullptr, false);
  if (!report.is_object()) return Triage{.gaps = {"its test report is not JSON"}};
  LogReader reader(name, masker, source_root);
  reader.feed(as_junit(report));
  return reader.finish();
}

Triage JenkinsBuild::triage(const std::string& name, const Masker& masker,
                            const fs::path& source_root) const {
  LogReader reader(name, masker, source_root);
  std::string broke_off;
  try {
    http_get(url_ + "consoleText", settings_, [&](std::string_view piece) { reader.feed(piece); });
  } catch (const HttpError& error) {
    broke_off = masker.mask(error.problem().cause);
  }
  Triage triage = reader.finish();
  if (auto report = test_report(name, masker, source_root)) add_report(triage, std::move(*report));
  if (!commit_.empty()) triage.hints.commit = commit_;
  if (!broke_off.empty()) triage.gaps.push_back("its console was not read whole: " + broke_off);
  if (result_.empty()) {
    triage.gaps.emplace_back("the build is still going");
  } else if (result_ != "SUCCESS" && triage.failures.empty()) {
    triage.gaps.push_back("Jenkins says " + result_ + ", but no failure was recognised");
  }
  return triage;
}

}  // namespace assay::ci
