// SPDX-License-Identifier: Apache-2.0
#include "matrix/words.h"

#include <fmt/format.h>

#include <cctype>
#include <utility>

namespace assay::matrix {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_one_of(char c, std::string_view set) {
  return set.find(c) != npos;
}

[[noreturn]] void refuse_shell_syntax(std::string_view syntax, std::string_view advice = {}) {
  throw TextError({.cause = fmt::format("'{}' is shell syntax, but no shell runs this", syntax),
                   .hint = fmt::format("{}use 'shell:' in place of 'run:', or put it in single "
                                       "quotes to pass it on as text",
                                       advice)},
                  syntax);
}

class Splitter {
 public:
  explicit Splitter(const Template& command)
      : text_(marked_text(command)), names_(command.references()), place_(command.place) {}

  std::vector<Template> split() && {
    while (at_ < text_.size()) read_unquoted();
    return std::move(words_);
  }

 private:
  void read_unquoted() {
    const char c = text_[at_++];
    if (is_one_of(c, " \t\n")) {
      in_word_ = false;
      line_ended_ = line_ended_ || (c == '\n' && !words_.empty());
    } else if (c == '\\' && next_is("\n")) {
      ++at_;
    } else if (c == '\\' && at_ < text_.size() && text_[at_] != reference_mark) {
      add(text_[at_++]);
    } else if (c == '\'' || c == '"') {
      read_quoted(c);
    } else {
      check_unquoted(c);
      add(c);
    }
  }

  void check_unquoted(char c) const {
    if (is_one_of(c, "|&;<>")) {
      const auto start = at_ - 1;
      refuse_shell_syntax(text_.substr(start, text_.find_first_not_of("|&;<>", start) - start));
    }
    if (is_one_of(c, "()") || (c == '#' && !in_word_)) refuse_shell_syntax({&c, 1});
    if (c == '~' && !in_word_ && next_is("/")) refuse_shell_syntax("~", "write ${{ env.HOME }}, ");
    check_expansion(c);
  }

  /// What a shell would expand both outside quotes and in double quotes.
  void check_expansion(char c) const {
    if (c == '`') refuse_shell_syntax("`");
    if (c != '$') return;
    auto end = at_;
    while (std::isalnum(static_cast<unsigned char>(text_[end])) != 0 || text_[end] == '_') ++end;
    if (end > at_) {
      const std::string name = text_.substr(at_, end - at_);
      refuse_shell_syntax("$" + name, "write ${{ env." + name + " }}, ");
    }
    if (next_is("{")) refuse_shell_syntax("${", "write a value as ${{ NAME }}, ");
    if (next_is("(@*#?$!-")) refuse_shell_syntax(text_.substr(at_ - 1, 2));
  }

  void read_quoted(char quote) {
    literal();  // Makes '' a word, and a quoted reference more than "nothing but a reference".
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == quote) return;
      if (quote == '"' && c == '\\' && next_is("$`\"\\\n")) {
        if (text_[at_++] != '\n') add(text_[at_ - 1]);
        continue;
      }
      if (quote == '"') check_expansion(c);
      add(c);
    }
    throw TextError({.cause = fmt::format("the quote {} in this command is never closed", quote),
                     .hint = "close it, or put \\ before it to pass it on as text"},
                    {&quote, 1});
  }

  bool next_is(std::string_view set) const {
    return at_ < text_.size() && is_one_of(text_[at_], set);
  }

  void add(char c) {
    if (c == reference_mark) {
      parts().push_back({.text = names_[next_name_++], .is_reference = true});
    } else {
      literal() += c;
    }
  }

  std::vector<Template::Part>& parts() {
    if (line_ended_) {
      throw TextError({.cause = "this command has several lines, but no shell runs it",
                       .hint = "use 'shell:' for a script, or end a line with \\ to continue it"},
                      {});
    }
    if (!std::exchange(in_word_, true)) words_.push_back({.place = place_});
    return words_.back().parts;
  }

  std::string& literal() {
    auto& list = parts();
    if (list.empty() || list.back().is_reference) list.emplace_back();
    return list.back().text;
  }

  std::string text_;
  Strings names_;
  Place place_;
  std::size_t at_ = 0;
  std::size_t next_name_ = 0;
  bool line_ended_ = false;
  bool in_word_ = false;
  std::vector<Template> words_;
};

}  // namespace

TextError::TextError(Problem problem, std::string_view culprit)
    : UserError(std::move(problem)), culprit_(culprit) {}

Template parse_template(std::string_view text) {
  Template result;
  for (auto open = text.find("${{"); open != npos; open = text.find("${{")) {
    if (open > 0) result.parts.push_back({.text = std::string(text.substr(0, open))});
    text.remove_prefix(open);
    const auto close = text.find("}}");
    if (close == npos || text.find("${{", 1) < close) {
      throw TextError({.cause = "this '${{' is never closed",
                       .hint = "a reference looks like ${{ source.dir }}"},
                      first_line(text));
    }
    result.parts.push_back(
        {.text = std::string(trim(text.substr(3, close - 3))), .is_reference = true});
    text.remove_prefix(close + 2);
  }
  if (!text.empty()) result.parts.push_back({.text = std::string(text)});
  return result;
}

std::vector<Template> split_words(const Template& command) {
  return Splitter(command).split();
}

std::string marked_text(const Template& source) {
  std::string text;
  for (const auto& part : source.parts) {
    text += part.is_reference ? std::string(1, reference_mark) : part.text;
  }
  return text;
}

}  // namespace assay::matrix
