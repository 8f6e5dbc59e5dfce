// SPDX-License-Identifier: Apache-2.0
#include "support/mail.h"

#include <gmime/gmime.h>

#include <algorithm>
#include <mutex>

#include "support/encoding.h"
#include "support/handle.h"
#include "support/mail_text.h"
#include "support/regex.h"

namespace assay {
namespace {

template <typename T>
using Object = Handle<T, g_object_unref>;

/// Parts nested deeper than this are not read.
constexpr int deepest_part = 32;

void start_gmime() {
  static std::once_flag once;
  std::call_once(once, g_mime_init);
}

std::string taken(char* text) {
  const Handle<char, g_free> owner(text);
  return text == nullptr ? "" : text;
}

/// A header's text as one harmless line.
std::string one_line(std::string_view text) {
  static const Regex blanks(R"(\s+)");
  return std::string(trim(blanks.replace(printable(text), " ")));
}

std::string header_text(const char* text) {
  return text == nullptr ? "" : one_line(text);
}

std::string header(GMimeMessage* message, const char* name) {
  return header_text(g_mime_object_get_header(GMIME_OBJECT(message), name));
}

std::vector<Mailbox> mailboxes(InternetAddressList* list) {
  std::vector<Mailbox> found;
  for (int i = 0; list != nullptr && i < internet_address_list_length(list); ++i) {
    InternetAddress* entry = internet_address_list_get_address(list, i);
    if (!INTERNET_ADDRESS_IS_MAILBOX(entry)) continue;
    found.push_back({.name = header_text(internet_address_get_name(entry)),
                     .address = header_text(
                         internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(entry)))});
  }
  return found;
}

/// Archives write "name at host (Name)" or hide the address, and neither is a legal header.
std::vector<Mailbox> senders(GMimeMessage* message) {
  static const Regex spelt_out(R"(^(\S+) at (\S+) \((.*)\)$)");
  static const Regex named(R"re(^"?([^<"]*)"?\s*(?:<.*)?$)re");
  const std::string text = header(message, "From");
  if (const auto match = spelt_out.first(text)) {
    return {{.name = std::string((*match)[3]),
             .address = std::string((*match)[1]) + "@" + std::string((*match)[2])}};
  }
  auto found = mailboxes(g_mime_message_get_from(message));
  if (!found.empty() && contains(found.front().address, "@")) return found;
  const auto match = named.first(text);
  if (!match || trim((*match)[1]).empty()) return {};
  return {{.name = std::string(trim((*match)[1]))}};
}

Strings ids_in(const std::string& text) {
  const Handle<GMimeReferences, g_mime_references_free> list(
      g_mime_references_parse(nullptr, text.c_str()));
  Strings ids;
  for (int i = 0; list && i < g_mime_references_length(list.get()); ++i) {
    ids.push_back(header_text(g_mime_references_get_message_id(list.get(), i)));
  }
  return ids;
}

bool has_type(GMimeObject* part, const char* type, const char* subtype) {
  return g_mime_content_type_is_type(g_mime_object_get_content_type(part), type, subtype) != 0;
}

std::string parameter(GMimeObject* part, const char* name) {
  return to_lower(header_text(g_mime_object_get_content_type_parameter(part, name)));
}

std::optional<std::string> text_of_leaf(GMimeObject* part) {
  const bool html = has_type(part, "text", "html");
  if (!GMIME_IS_TEXT_PART(part) || (!html && !has_type(part, "text", "plain")) ||
      g_mime_part_is_attachment(GMIME_PART(part)) != 0 ||
      g_mime_part_get_filename(GMIME_PART(part)) != nullptr) {
    return std::nullopt;
  }
  // Text that claims to be ASCII often is not, and converting it would drop the other bytes.
  if (parameter(part, "charset") == "us-ascii") {
    g_mime_object_set_content_type_parameter(part, "charset", "utf-8");
  }
  std::string text = taken(g_mime_text_part_get_text(GMIME_TEXT_PART(part)));
  if (g_utf8_validate(text.c_str(), -1, nullptr) == 0) {
    text = taken(g_mime_utils_decode_8bit(nullptr, text.data(), text.size()));
  }
  text = decode_text(text);
  if (html) return html_to_text(text);
  return parameter(part, "format") == "flowed" ? unflowed(text, parameter(part, "delsp") == "yes")
                                               : text;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by deepest_part.
std::optional<std::string> text_of(GMimeObject* part, int depth) {
  if (part == nullptr || depth > deepest_part) return std::nullopt;
  if (!GMIME_IS_MULTIPART(part)) return text_of_leaf(part);
  const bool alternatives = has_type(part, "multipart", "alternative");
  std::optional<std::string> whole;
  for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(part)); ++i) {
    GMimeObject* child = g_mime_multipart_get_part(GMIME_MULTIPART(part), i);
    auto text = text_of(child, depth + 1);
    if (!text) continue;
    if (!whole || trim(*whole).empty()) {
      whole = std::move(text);
    } else if (!alternatives) {
      whole->append("\n").append(*text);
    } else if (has_type(child, "text", "plain") && !trim(*text).empty()) {
      return text;
    }
  }
  return whole;
}

bool is_automatic(GMimeMessage* message) {
  // "auto-generated" is left out: tools that send a person's vote for them say that.
  return to_lower(header(message, "Auto-Submitted")).starts_with("auto-replied") ||
         to_lower(header(message, "Precedence")) == "auto_reply" ||
         !header(message, "X-Autoreply").empty() || !header(message, "X-Autorespond").empty() ||
         to_lower(header(message, "Content-Type")).starts_with("multipart/report");
}

Mail read_message(GMimeMessage* message) {
  static const Regex mailto(R"((?i)mailto:([^>?\s]+))");
  Mail mail{.from = senders(message),
            .reply_to = mailboxes(g_mime_message_get_reply_to(message)),
            .to = mailboxes(g_mime_message_get_to(message)),
            .cc = mailboxes(g_mime_message_get_cc(message)),
            .subject = header_text(g_mime_message_get_subject(message)),
            .id = header_text(g_mime_message_get_message_id(message)),
            .references = ids_in(header(message, "References")),
            .original_from = parse_mailboxes(header(message, "X-Original-From")),
            .automatic = is_automatic(message)};
  const std::string list = header(message, "List-Post");
  if (const auto match = mailto.first(list)) mail.list_post = (*match)[1];
  if (GDateTime* date = g_mime_message_get_date(message)) mail.date = g_date_time_to_unix(date);
  if (const Strings ids = ids_in(header(message, "In-Reply-To")); !ids.empty()) {
    mail.in_reply_to = ids.front();
  }
  const auto text = text_of(g_mime_message_get_mime_part(message), 0);
  mail.has_text = text.has_value();
  mail.body = printable(unescaped_body(text.value_or("")));
  return mail;
}

bool starts_with_headers(std::string_view bytes) {
  static const Regex any_header(R"(\A[A-Za-z][\w-]*:)");
  static const Regex mail_header(R"((?i)^(?:From|Subject|Message-ID|To):)");
  const auto end = std::min(bytes.find("\n\n"), bytes.find("\n\r\n"));
  return any_header.found_in(bytes.substr(0, 200)) && mail_header.found_in(bytes.substr(0, end));
}

void add_mailboxes(GMimeMessage* message, GMimeAddressType type, const std::vector<Mailbox>& list) {
  static const Regex illegal(R"([\s<>,;])");
  for (const auto& [name, address] : list) {
    const std::string clean = illegal.replace(one_line(address), "");
    if (!clean.empty()) {
      g_mime_message_add_mailbox(message, type, one_line(name).c_str(), clean.c_str());
    }
  }
}

void set_ids(GMimeMessage* message, const char* name, const Strings& ids) {
  static const Regex illegal(R"([^!-~]|[<>])");
  Strings bracketed;
  for (const auto& id : ids) {
    if (!id.empty()) bracketed.push_back("<" + illegal.replace(printable(id), "") + ">");
  }
  if (bracketed.empty()) return;
  g_mime_object_set_header(GMIME_OBJECT(message), name, join(bracketed, " ").c_str(), nullptr);
}

}  // namespace

bool is_mbox(std::string_view bytes) {
  // The sender and a time, or else a header on the next line: prose may start with "From " too.
  static const Regex separator(
      R"(\AFrom (?:\S+ +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d:\d\d|)"
      R"(.*\n(?i:From|Return-Path|Received|Delivered-To|Message-ID|MIME-Version|X-[\w-]+): ))");
  return bytes.starts_with("From ") && separator.found_in(bytes.substr(0, 400));
}

std::vector<std::string_view> split_mbox(std::string_view bytes) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  const auto cut = [&](std::size_t end) {
    const auto piece = bytes.substr(start, end - start);
    if (!trim(piece).empty()) pieces.push_back(piece);
    start = end;
  };
  for (auto at = bytes.find("\nFrom "); at != std::string_view::npos;
       at = bytes.find("\nFrom ", at + 1)) {
    if (is_mbox(bytes.substr(at + 1))) cut(at + 1);
  }
  cut(bytes.size());
  return pieces;
}

std::vector<Mailbox> parse_mailboxes(const std::string& text) {
  start_gmime();
  const Object<InternetAddressList> list(internet_address_list_parse(nullptr, text.c_str()));
  auto found = mailboxes(list.get());
  std::erase_if(found, [](const Mailbox& entry) { return !contains(entry.address, "@"); });
  return found;
}

std::string folded(std::string_view text) {
  static const Regex accents(R"(\p{Mn})");
  const std::string parts = taken(g_utf8_normalize(printable(text).c_str(), -1, G_NORMALIZE_NFKD));
  return accents.replace(taken(g_utf8_casefold(parts.c_str(), -1)), "");
}

std::string with_empty_lines(std::string_view bytes) {
  static const Regex more_headers(R"(\A(?:[A-Za-z][\w-]*:|[ \t]+\S))");
  const bool has_empty_line = contains(trim(bytes), "\n\n") || contains(trim(bytes), "\n\r\n");
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    const auto word = line.find_first_not_of(" \t");
    const bool is_padded = word > 0 && line.ends_with('\n') && trim(line).empty();
    if (is_padded && !(has_empty_line && more_headers.found_in(bytes.substr(0, 200))))
      line.remove_prefix(word);
    text += line;
  }
  return text;
}

std::optional<Mail> parse_mail(std::string_view bytes) {
  const bool is_marked =
      bytes.starts_with("\xEF\xBB\xBF") || contains(bytes.substr(0, 4), {"\0", 1});
  std::string decoded = is_marked ? with_empty_lines(decode_text(bytes)) : with_empty_lines(bytes);
  bytes = decoded;
  bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  if (is_mbox(bytes)) {
    bytes = split_mbox(bytes).front();
    bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  }
  if (!starts_with_headers(bytes)) return std::nullopt;
  // Blanks may follow a soft line break (RFC 2045), and GMime then keeps the break.
  static const Regex quoted_printable("(?i)^Content-Transfer-Encoding: *quoted-printable");
  static const Regex padded_break(R"(=[ \t]+(\r?\n)(\S))");
  if (quoted_printable.found_in(bytes)) {
    bytes = decoded = padded_break.replace(std::string(bytes), R"(=\1\2)");
  }
  start_gmime();
  const Object<GMimeStream> stream(g_mime_stream_mem_new_with_buffer(bytes.data(), bytes.size()));
  const Object<GMimeParser> parser(g_mime_parser_new_with_stream(stream.get()));
  const Object<GMimeMessage> message(g_mime_parser_construct_message(parser.get(), nullptr));
  if (!message) return std::nullopt;
  return read_message(message.get());
}

std::string format_mail(const Mail& mail) {
  start_gmime();
  const Object<GMimeMessage> message(g_mime_message_new(TRUE));
  add_mailboxes(message.get(), GMIME_ADDRESS_TYPE_FROM, mail.from);
  add_mailboxes(message.get(), GMIME_ADDRESS_TYPE_REPLY_TO, mail.reply_to);
  add_mailboxes(message.get(), GMIME_ADDRESS_TYPE_TO, mail.to);
  add_mailboxes(message.get(), GMIME_ADDRESS_TYPE_CC, mail.cc);
  g_mime_message_set_subject(message.get(), one_line(mail.subject).c_str(), "utf-8");
  if (mail.date) {
    const Handle<GDateTime, g_date_time_unref> date(g_date_time_new_from_unix_utc(*mail.date));
    if (date) g_mime_message_set_date(message.get(), date.get());
  }
  set_ids(message.get(), "Message-ID", {mail.id});
  set_ids(message.get(), "In-Reply-To", {mail.in_reply_to});
  set_ids(message.get(), "References", mail.references);
  g_mime_object_set_header(GMIME_OBJECT(message.get()), "X-Unsent", "1", nullptr);

  const std::string body = printable(mail.body);
  const Object<GMimeTextPart> part(g_mime_text_part_new_with_subtype("plain"));
  const Object<GMimeStream> stream(g_mime_stream_mem_new_with_buffer(body.data(), body.size()));
  const Object<GMimeDataWrapper> content(
      g_mime_data_wrapper_new_with_stream(stream.get(), GMIME_CONTENT_ENCODING_DEFAULT));
  g_mime_part_set_content(GMIME_PART(part.get()), content.get());
  g_mime_text_part_set_charset(part.get(), "utf-8");
  // Left as it is where SMTP allows, so that links and digests can be copied from the file.
  const bool too_long =
      std::ranges::any_of(split_lines(body), [](auto line) { return line.size() > 990; });
  g_mime_part_set_content_encoding(
      GMIME_PART(part.get()),
      too_long ? GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE : GMIME_CONTENT_ENCODING_8BIT);
  g_mime_message_set_mime_part(message.get(), GMIME_OBJECT(part.get()));
  return taken(g_mime_object_to_string(GMIME_OBJECT(message.get()), nullptr));
}

Mail reply_to(const Mail& original) {
  const bool is_reply = to_lower(original.subject).starts_with("re:");
  Mail reply{.subject = (is_reply ? "" : "Re: ") + original.subject,
             .in_reply_to = original.id,
             .references = original.references};
  if (!original.id.empty()) reply.references.push_back(original.id);
  if (!original.list_post.empty()) reply.to = {{.address = original.list_post}};
  for (const auto* choice : {&original.reply_to, &original.to, &original.from}) {
    if (reply.to.empty()) reply.to = *choice;
  }
  return reply;
}

}  // namespace assay
