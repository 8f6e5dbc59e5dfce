// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

// Mail, read and written through GMime. All text is UTF-8 with LF line ends.
namespace assay {

struct Mailbox {
  std::string name;
  std::string address;
};

struct Mail {
  std::vector<Mailbox> from;
  std::vector<Mailbox> reply_to;
  std::vector<Mailbox> to;
  std::vector<Mailbox> cc;
  std::string list_post;  ///< The address in List-Post.
  std::string subject;
  std::optional<std::int64_t> date;  ///< Seconds since 1970.
  /// Message ids, without their angle brackets.
  std::string id;
  std::string in_reply_to;
  Strings references;
  /// Without attachments. Where there is only HTML, its text, with quotations marked by `>`.
  /// A clear-signed text comes without its armour, and flowed paragraphs as single lines.
  std::string body;
  std::vector<Mailbox> original_from;  ///< What a list that rewrites From says it was.
  bool automatic = false;              ///< An absence notice or a bounce.
  bool has_text = true;                ///< False if no part of a parsed mail could be read as text.
};

/// One message, or the first of an mbox. Nothing if the bytes do not begin with mail headers.
std::optional<Mail> parse_mail(std::string_view bytes);

/// The messages of an mbox, each with its `From ` line, and before them any text that is not
/// blank. Bytes with no such line are one piece. The views point into `bytes`.
std::vector<std::string_view> split_mbox(std::string_view bytes);

/// Empties the lines that hold only blanks, since one may be meant to end the headers. It keeps
/// those that may instead lie inside a folded header. No line is added or removed.
std::string with_empty_lines(std::string_view bytes);

/// Whether the text starts with the `From ` line of an mbox.
bool is_mbox(std::string_view bytes);

/// "Name <address>, other@address", as in a header. Entries that are no address are left out.
std::vector<Mailbox> parse_mailboxes(const std::string& text);

/// A name as it is compared: without accents, letter case, or compatibility forms.
std::string folded(std::string_view text);

/// An `.eml` that a mail program opens as a draft. No text can become a header.
std::string format_mail(const Mail& mail);

/// A draft with no body that answers `original` in its thread, addressed to its list.
Mail reply_to(const Mail& original);

}  // namespace assay
