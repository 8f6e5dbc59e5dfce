// SPDX-License-Identifier: Apache-2.0
#include "release/votes/posts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "release/votes/moments.h"
#include "release/votes/pasted.h"
#include "support/encoding.h"
#include "support/gzip.h"
#include "support/input.h"
#include "support/regex.h"

namespace assay::release {
namespace {

constexpr std::uint64_t most_bytes = std::uint64_t{256} << 20U;
constexpr std::size_t longest_body = std::size_t{1} << 20U;
constexpr std::size_t longest_paste = std::size_t{16} << 20U;

[[noreturn]] void refuse(const std::string& name, const std::string& cause,
                         const std::string& hint) {
  throw UserError({.place = {.file = name}, .cause = cause, .hint = hint});
}

/// Headers that no person types or copies from a screen.
bool is_raw_mail(std::string_view text) {
  static const Regex raw(R"((?i)^(?:Message-ID|Received|MIME-Version|Content-Type):)");
  return raw.found_in(text.substr(0, std::min(text.find("\n\n"), text.find("\n\r\n"))));
}

/// Mails saved one after another without an mbox's separators.
std::vector<std::string_view> split_raw_mails(std::string_view text) {
  static const Regex start(R"(\n\r?\n((?:[A-Z][\w-]*:.*\n(?:[ \t].*\n)*)+))");
  static const Regex id("(?i)^Message-ID:");
  static const Regex from("^From:");
  static const Regex encloses(R"((?i)message/rfc822|forwarded message|original message)");
  std::vector<std::string_view> mails;
  std::string_view rest = text;
  while (const auto match = start.first(rest)) {
    const std::string_view headers = (*match)[1];
    if (id.found_in(headers) && from.found_in(headers) &&
        !encloses.found_in({rest.begin(), headers.begin()})) {
      mails.emplace_back(text.begin(), headers.begin());
      text = {headers.begin(), text.end()};
    }
    // The headers of an attached mail follow those of its part, and are passed over with them.
    rest = {headers.end() - (encloses.found_in(headers) ? 0 : 1), rest.end()};
  }
  mails.push_back(text);
  return mails;
}

void add_mail(std::string_view bytes, const std::string& place, Posts& result) {
  auto mail = parse_mail(bytes);
  if (!mail) {
    result.damage.push_back(place + ": not read: it does not begin with a mail's headers");
    return;
  }
  if (!mail->date && is_mbox(bytes)) mail->date = find_moment(first_line(bytes), Missing::utc);
  if (mail->body.size() > longest_body) {
    mail->body = shorten(mail->body, longest_body);
    result.damage.push_back(place + ": only the first 1 MiB of its text was read");
  }
  result.posts.push_back({.mail = std::move(*mail), .place = place});
}

void add_mails(std::string_view saved, const std::string& name, Posts& result) {
  const std::string bytes = with_empty_lines(saved);
  std::size_t line = 1;
  std::string_view rest = bytes;
  for (const auto piece : split_mbox(bytes)) {
    // A mail whose separator is damaged would else be read as the words of the one before it.
    for (const auto mail : split_raw_mails(piece)) {
      line += static_cast<std::size_t>(std::count(rest.begin(), mail.begin(), '\n'));
      rest = {mail.begin(), rest.end()};
      add_mail(mail, fmt::format("{}:{}", name, line), result);
    }
  }
}

void put_in_order(Posts& result) {
  std::set<std::string> seen;
  std::erase_if(result.posts, [&](const Post& post) {
    const Mail& mail = post.mail;
    return !mail.id.empty() &&
           !seen.insert(fmt::format("{} {} {}", mail.id, mail.date.value_or(0), mail.body)).second;
  });
  sort_by_date(result.posts);
}

void refuse_other_formats(std::string_view text, const std::string& name) {
  static const Regex page(R"((?i)\A\s*(?:<!doctype html|<html|<\?xml))");
  static const Regex json(R"(\A\s*(?:\[\s*)?\{\s*")");
  const std::string hint = "give the thread as an mbox, a folder of .eml files, or plain text";
  if (trim(text).empty()) refuse(name, "the thread is empty", hint);
  if (text.starts_with("PK\x03\x04")) refuse(name, "this is a zip file", "unpack it first");
  if (page.found_in(text)) {
    refuse(name, "this is a web page, not mail", "use the archive's link to its mbox");
  }
  if (json.found_in(text)) {
    refuse(name, "this is JSON, in which archives hide the senders",
           "use the archive's link to its mbox");
  }
  if (contains(text.substr(0, 64), {"\0", 1}))
    refuse(name, "this is a binary file, not mail", hint);
}

/// Archives offer their months gzipped.
std::string unpacked(std::string_view bytes, Posts& result) {
  std::string text;
  Gunzip gunzip;
  try {
    gunzip.feed(bytes, [&](std::string_view piece) {
      if (text.size() + piece.size() > most_bytes)
        throw UserError({.cause = "it unpacks to over 256 MiB"});
      text += piece;
    });
  } catch (const UserError& error) {
    refuse(result.source, error.problem().cause, "fetch the thread alone, and again");
  }
  if (!gunzip.is_complete()) result.damage.push_back(result.source + ": the gzip file is cut off");
  return text;
}

Posts checked(Posts result) {
  if (!result.posts.empty()) return result;
  refuse(result.source,
         result.damage.empty() ? "the thread is empty: it holds no mail"
                               : "no mail could be read: " + list_some(result.damage, 3, "; "),
         "save the thread again from the mail program or the list's archive");
}

std::vector<fs::path> mail_files(const fs::path& dir) {
  static const Strings endings = {".eml", ".mbox", ".txt", ""};
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(dir, fs::directory_options::skip_permission_denied)) {
    const fs::path& path = entry.path();
    const bool in_maildir = contains(Strings{"cur", "new"}, path.parent_path().filename().string());
    if (entry.is_regular_file() && !path.filename().string().starts_with('.') &&
        (in_maildir || contains(endings, to_lower(path.extension().string())))) {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

Posts read_folder(const std::string& source, const fs::path& base, const HttpSettings& http) {
  Posts result{.source = source};
  for (const auto& file : mail_files(base / source)) {
    const std::string name = fs::path(source) / file.lexically_relative(base / source);
    try {
      const std::string bytes = read_source(name, base, http, most_bytes);
      if (trim(bytes).empty()) result.damage.push_back(name + ": not read: the file is empty");
      add_mails(bytes, name, result);
    } catch (const Error& error) {
      result.damage.push_back(name + ": not read: " + error.problem().cause);
    }
  }
  put_in_order(result);
  return checked(std::move(result));
}

}  // namespace

Posts parse_posts(std::string_view bytes, const std::string& name) {
  Posts result{.source = name};
  const std::string text =
      is_gzip(bytes) ? decode_text(unpacked(bytes, result)) : decode_text(bytes);
  refuse_other_formats(text, name);
  const std::string_view start = std::string_view(text).substr(text.find_first_not_of(" \t\n"));
  if (is_mbox(start) || is_raw_mail(start) || split_mbox(text).size() > 1) {
    add_mails(text, name, result);
    put_in_order(result);
    return checked(std::move(result));
  }
  if (text.size() > longest_paste) {
    refuse(name, "pasted text may be 16 MiB at most", "give the thread as an mbox");
  }
  result.posts = pasted_posts(printable(text), name);
  if (std::ranges::all_of(result.posts, [](const Post& post) { return post.mail.from.empty(); })) {
    refuse(name, "no mail found: the text names no sender",
           R"(give an mbox, or keep each mail's "From:" or "On DATE, NAME wrote:" line)");
  }
  return result;
}

Posts read_posts(const std::string& source, const fs::path& base, const HttpSettings& http) {
  if (!is_url(source) && fs::is_directory(base / source)) return read_folder(source, base, http);
  return parse_posts(read_source(source, base, http, most_bytes),
                     is_url(source) ? without_credentials(source) : source);
}

}  // namespace assay::release
