// SPDX-License-Identifier: Apache-2.0
#include "matrix/shell_script.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "matrix/words.h"

namespace assay::matrix {
namespace {

/// What a character of a script stands inside of.
enum class Context { commands, subshell, backticks, braces, arithmetic, double_quotes, document };

struct HereDocument {
  std::string delimiter;
  bool quoted = false;  ///< Its text is not expanded.
  bool strip_tabs = false;
};

/// Stands in for a quoted delimiter, since references need a here-document that is expanded.
constexpr std::string_view plain_delimiter = "ASSAY_END_OF_HERE_DOCUMENT";

bool separates_words(char c) {
  return contains(" \t\n;&|()<>`", {&c, 1});
}

/// Copies a script, following its quoting just far enough to expand a variable correctly.
class Rewriter {
 public:
  Rewriter(const Template& script, const Lookup& lookup) : text_(marked_text(script)) {
    for (const auto& name : script.references()) values_.push_back(lookup(name));
  }

  std::string rewrite() && {
    if (values_.empty()) return text_;
    while (at_ < text_.size()) step();
    return assignments_ + out_;
  }

 private:
  struct Frame {
    Context context = Context::commands;
    bool in_quotes = false;  ///< Single quotes and `#` are ordinary characters.
    int open_cases = 0;      ///< Within `case`, a `)` ends a pattern.
  };

  void step() {
    const char c = text_[at_];
    if (c == reference_mark) {
      write_reference();
    } else if ((c == '\\' || c == '$') && at_ + 1 < text_.size() &&
               text_[at_ + 1] == reference_mark) {
      out_ += '\\';  // Keeps it from acting on the expansion that follows.
      copy(1);
    } else if (c == '\\' || next_is("$$")) {
      copy(2);
    } else if (!close() && !open()) {
      step_in_context();
    }
  }

  bool close() {
    const Frame& frame = frames_.back();
    const bool closes =
        (frame.context == Context::double_quotes && next_is("\"")) ||
        (frame.context == Context::backticks && next_is("`")) ||
        (frame.context == Context::braces && next_is("}")) ||
        (frame.context == Context::arithmetic && next_is(")")) ||
        (frame.context == Context::subshell && next_is(")") && frame.open_cases == 0);
    if (!closes) return false;
    frames_.pop_back();
    copy(1);
    return true;
  }

  bool open() {
    const Frame frame = frames_.back();
    const auto enter = [&](std::string_view start, Context context, bool in_quotes) {
      if (!next_is(start)) return false;
      frames_.push_back({.context = context, .in_quotes = in_quotes});
      copy(start.size());
      return true;
    };
    // Arithmetic has a frame for each of its parentheses, the two that open it included.
    return (next_is("$((") && enter("$(", Context::arithmetic, true)) ||
           (frame.context == Context::arithmetic && enter("(", Context::arithmetic, true)) ||
           enter("$(", Context::subshell, false) || enter("`", Context::backticks, false) ||
           enter("${", Context::braces, frame.in_quotes) ||
           (frame.context != Context::document && enter("\"", Context::double_quotes, true)) ||
           (in_commands() && enter("(", Context::subshell, false));
  }

  void step_in_context() {
    const bool starts_word = in_commands() && (at_ == 0 || separates_words(text_[at_ - 1]));
    if (!frames_.back().in_quotes && next_is("'")) {
      copy_single_quoted();
    } else if (starts_word && next_is("#")) {
      copy(line_end() - at_);
    } else if (in_commands() && next_is("<<")) {
      read_delimiter();
    } else if (in_commands() && next_is("\n")) {
      copy(1);
      for (const auto& document : std::exchange(pending_, {})) copy_document(document);
    } else {
      int& open_cases = frames_.back().open_cases;
      if (starts_word && next_is("case ")) ++open_cases;
      if (starts_word && next_is("esac") && open_cases > 0) --open_cases;
      copy(1);
    }
  }

  void copy_single_quoted() {
    copy(1);
    while (at_ < text_.size() && !next_is("'")) {
      if (text_[at_] == reference_mark) {
        out_ += fmt::format("'\"{}\"'", variable(join(take_value(), " ")));
      } else {
        copy(1);
      }
    }
    copy(1);
  }

  void read_delimiter() {
    HereDocument document{.strip_tabs = next_is("<<-")};
    copy(document.strip_tabs ? 3 : 2);
    while (next_is(" ") || next_is("\t")) copy(1);
    char quote = 0;
    for (; at_ < text_.size() && text_[at_] != reference_mark; ++at_) {
      const char c = text_[at_];
      if (quote == 0 && separates_words(c)) break;
      if (c == quote || (quote == 0 && contains("'\"\\", {&c, 1}))) {
        document.quoted = true;
        quote = c == quote || c == '\\' ? '\0' : c;
      } else {
        document.delimiter += c;
      }
    }
    out_ += document.quoted ? plain_delimiter : document.delimiter;
    if (document.quoted || !document.delimiter.empty()) pending_.push_back(std::move(document));
  }

  void copy_document(const HereDocument& document) {
    const auto depth = frames_.size();
    frames_.push_back({.context = Context::document, .in_quotes = true});
    while (at_ < text_.size()) {
      const auto end = line_end();
      auto line = std::string_view(text_).substr(at_, end - at_);
      while (document.strip_tabs && line.starts_with('\t')) line.remove_prefix(1);
      if (line == document.delimiter) {
        out_ += document.quoted ? plain_delimiter : line;
        at_ = end;
        copy(1);
        break;
      }
      while (at_ <= end && at_ < text_.size()) {
        if (!document.quoted || text_[at_] == reference_mark) {
          step();
          continue;
        }
        if (next_is("\\") || next_is("$") || next_is("`")) out_ += '\\';
        copy(1);
      }
    }
    frames_.resize(depth);
  }

  void write_reference() {
    const bool whole_word = in_commands() && (at_ == 0 || separates_words(text_[at_ - 1])) &&
                            (at_ + 1 == text_.size() || separates_words(text_[at_ + 1]));
    Strings items = take_value();
    if (!whole_word) items = {join(items, " ")};
    const Context context = frames_.back().context;
    if (context == Context::arithmetic && !parse_integer<std::int64_t>(items[0])) {
      out_ += "${assay_value?is not a whole number}";  // A shell would evaluate any other text.
    } else if (in_commands() || context == Context::braces) {
      for (auto& item : items) item = fmt::format("\"{}\"", variable(item));
      out_ += items.empty() ? "${assay_value+}" : join(items, " ");
    } else {
      out_ += variable(items[0]);
    }
  }

  const Strings& take_value() {
    ++at_;
    return values_[next_value_++];
  }

  /// The expansion of a new variable that holds `value`.
  std::string variable(std::string_view value) {
    const std::string name = fmt::format("assay_value_{}", ++variables_);
    assignments_ += fmt::format("{}={}; ", name, shell_quote(value));
    return "${" + name + "}";
  }

  /// A reference among these characters, as in a comment, is dropped.
  void copy(std::size_t count) {
    for (const auto end = std::min(text_.size(), at_ + count); at_ < end; ++at_) {
      if (text_[at_] == reference_mark) {
        ++next_value_;
      } else {
        out_ += text_[at_];
      }
    }
  }

  bool in_commands() const { return frames_.back().context <= Context::backticks; }
  bool next_is(std::string_view start) const {
    return text_.compare(at_, start.size(), start) == 0;
  }
  std::size_t line_end() const { return std::min(text_.find('\n', at_), text_.size()); }

  std::string text_;
  std::vector<Strings> values_;
  std::size_t at_ = 0;
  std::size_t next_value_ = 0;
  int variables_ = 0;
  std::vector<Frame> frames_ = {Frame()};
  std::vector<HereDocument> pending_;  ///< Their text starts on the next line.
  std::string assignments_;
  std::string out_;
};

}  // namespace

std::string shell_script(const Template& script, const Lookup& lookup) {
  return Rewriter(script, lookup).rewrite();
}

}  // namespace assay::matrix
