// SPDX-License-Identifier: Apache-2.0
#include "support/mail_text.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "support/characters.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Deeper quotations are marked as this deep, so that the text stays in proportion to the HTML.
constexpr std::size_t deepest_mark = 40;

std::string character(unsigned code) {
  std::string text;
  append_utf8(text, code == 0xA0 ? ' ' : code);
  return text;
}

/// What stands between `&` and `;`. Empty if it is unknown.
std::string entity(std::string_view name) {
  static const std::map<std::string_view, std::string_view> names = {
      {"amp", "&"},    {"lt", "<"},     {"gt", ">"},     {"quot", "\""},    {"apos", "'"},
      {"nbsp", " "},   {"ensp", " "},   {"emsp", " "},   {"thinsp", " "},   {"plus", "+"},
      {"minus", "−"},  {"ndash", "–"},  {"mdash", "—"},  {"hyphen", "-"},   {"dash", "-"},
      {"lpar", "("},   {"rpar", ")"},   {"lsqb", "["},   {"rsqb", "]"},     {"lsquo", "'"},
      {"rsquo", "'"},  {"ldquo", "\""}, {"rdquo", "\""}, {"hellip", "..."}, {"plusmn", "±"},
      {"auml", "ä"},   {"ouml", "ö"},   {"uuml", "ü"},   {"szlig", "ß"},    {"eacute", "é"},
      {"agrave", "à"}, {"egrave", "è"}, {"bull", "*"},   {"commat", "@"},   {"colon", ":"}};
  if (!name.starts_with('#')) {
    const auto found = names.find(name);
    return found == names.end() ? "" : std::string(found->second);
  }
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  name.remove_prefix(hex ? 2 : 1);
  unsigned code = 0;
  const auto parsed = std::from_chars(name.begin(), name.end(), code, hex ? 16 : 10);
  return parsed.ptr == name.end() && code > 0 && code < 0x110000 ? character(code) : "";
}

class HtmlReader {
 public:
  explicit HtmlReader(std::string_view html) : rest_(html) {}

  std::string read() {
    while (!rest_.empty()) {
      if (rest_.starts_with("<!--")) {
        skip_past("-->");
      } else if (starts_tag()) {
        read_tag();
      } else {
        read_character();
      }
    }
    end_line();
    return std::move(text_);
  }

 private:
  bool starts_tag() const {
    return rest_.size() > 1 && rest_[0] == '<' &&
           (std::isalpha(static_cast<unsigned char>(rest_[1])) != 0 ||
            contains("/!?", rest_.substr(1, 1)));
  }

  void skip_past(std::string_view end) {
    const auto found = std::ranges::search(
        rest_, end, [](unsigned char a, unsigned char b) { return std::tolower(a) == b; });
    rest_ = {found.end(), rest_.end()};
  }

  void read_character() {
    const auto end = rest_[0] == '&' ? rest_.substr(0, 12).find(';') : npos;
    if (const std::string meant = end == npos ? "" : entity(rest_.substr(1, end - 1));
        !meant.empty()) {
      line_ += meant;
      rest_.remove_prefix(end + 1);
      return;
    }
    if (rest_[0] == '\n' && preformatted_) {
      break_line();
    } else if (preformatted_ || std::isspace(static_cast<unsigned char>(rest_[0])) == 0) {
      line_ += rest_[0];
    } else if (!line_.empty() && line_.back() != ' ') {
      line_ += ' ';
    }
    rest_.remove_prefix(1);
  }

  /// The tag's text, up to a `>` that is not in an attribute's value.
  std::string take_tag() {
    char quote = 0;
    std::size_t end = 1;
    for (; end < rest_.size() && (quote != 0 || rest_[end] != '>'); ++end) {
      if (rest_[end] == quote) {
        quote = 0;
      } else if (quote == 0 && rest_[end - 1] == '=' && contains("\"'", rest_.substr(end, 1))) {
        quote = rest_[end];
      }
    }
    std::string tag = to_lower(rest_.substr(1, end - 1));
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return tag;
  }

  void read_tag() {
    static const Strings unseen = {"style", "script", "title", "s", "del", "strike"};
    static const Strings blocks = {"div", "p",  "li", "tr", "ul", "ol",  "table",
                                   "hr",  "h1", "h2", "h3", "h4", "pre", "blockquote"};
    const std::string tag = take_tag();
    const bool closes = tag.starts_with('/');
    std::string name = tag.substr(closes ? 1 : 0);
    name.resize(std::min(name.find_first_of(" \t\n/"), name.size()));
    if (!closes && !tag.ends_with('/') && contains(unseen, name)) skip_past("</" + name + ">");
    if (name == "br") break_line();
    if (name == "td" && closes) line_ += ' ';
    if (!contains(blocks, name)) return;
    end_line();
    if (name == "p" && closes) break_line();
    if (name == "pre") preformatted_ = !closes;
    if (name == "li" && !closes) line_ = "* ";
    if (name == "div" || name == "blockquote") nest(closes, name, tag);
  }

  void nest(bool closes, const std::string& name, const std::string& tag) {
    static const Regex quotation(
        R"(yahoo_quoted|protonmail_quote|zmail_extra|type=["']?cite|name=["']?quote)");
    if (!closes) {
      const bool quotes = name == "blockquote" || quotation.found_in(tag);
      open_.push_back({.is_div = name == "div", .depth = depth() + (quotes ? 1 : 0)});
      return;
    }
    // A stray </div> never ends a quotation, and </blockquote> ends the divs left open in it.
    while (name == "blockquote" && !open_.empty() && open_.back().is_div) open_.pop_back();
    if (!open_.empty() && open_.back().is_div == (name == "div")) open_.pop_back();
  }

  std::size_t depth() const { return open_.empty() ? 0 : open_.back().depth; }

  void end_line() {
    if (!trim(line_).empty() && line_ != "* ") break_line();
  }

  void break_line() {
    line_.erase(line_.find_last_not_of(' ') + 1);
    text_.append(std::min(depth(), deepest_mark), '>');
    if (depth() > 0 && !line_.empty()) text_ += ' ';
    text_.append(line_).append("\n");
    line_.clear();
  }

  struct Element {
    bool is_div = false;
    std::size_t depth = 0;  ///< Of quotation, inside it.
  };

  std::string_view rest_;
  std::string text_;
  std::string line_;
  std::vector<Element> open_;
  bool preformatted_ = false;
};

/// ">like this", as some mail programs quote: beside such a line, ">From " is a quotation too.
bool is_tight_quote(std::string_view line) {
  return line.size() > 1 && line[0] == '>' && line[1] != ' ' && line[1] != '>' &&
         !line.starts_with(">From ");
}

bool is_among_tight_quotes(const std::vector<std::string_view>& lines, std::size_t at) {
  return (at > 0 && is_tight_quote(lines[at - 1])) ||
         (at + 1 < lines.size() && is_tight_quote(lines[at + 1]));
}

}  // namespace

std::string html_to_text(std::string_view html) {
  return HtmlReader(html).read();
}

std::string unflowed(std::string_view text, bool delete_space) {
  std::string result;
  std::size_t open_depth = npos;  // Of the line that awaits its continuation.
  for (auto line : split_lines(text)) {
    const std::size_t depth =
        line.starts_with(">From ") ? 0 : std::min(line.find_first_not_of('>'), line.size());
    line.remove_prefix(depth);
    if (line.starts_with(' ')) line.remove_prefix(1);
    if (depth != open_depth || line == "-- ") {
      if (open_depth != npos) result += '\n';
      if (depth > 0) result.append(depth, '>').append(" ");
    }
    const bool flows = line.ends_with(' ') && line != "-- ";
    result += line.substr(0, line.size() - (flows && delete_space ? 1 : 0));
    if (!flows) result += '\n';
    open_depth = flows ? depth : npos;
  }
  return result;
}

std::string unescaped_body(std::string_view text) {
  enum class Part { plain, armour, signed_text, signature } part = Part::plain;
  const auto lines = split_lines(text);
  std::string result;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string_view line = lines[i];
    if (line.starts_with("-----BEGIN PGP SIGNED MESSAGE-----")) {
      part = Part::armour;
    } else if (line.starts_with("-----BEGIN PGP SIGNATURE-----")) {
      part = Part::signature;
    } else if (part == Part::signature) {
      if (line.starts_with("-----END PGP SIGNATURE-----")) part = Part::plain;
    } else if (part == Part::armour && (line.starts_with("Hash:") || trim(line).empty())) {
      if (trim(line).empty()) part = Part::signed_text;
    } else {
      if (part != Part::plain && line.starts_with("- ")) line.remove_prefix(2);
      if (line.starts_with(">From ") && !is_among_tight_quotes(lines, i)) line.remove_prefix(1);
      result.append(line).append("\n");
    }
  }
  return result;
}

}  // namespace assay
