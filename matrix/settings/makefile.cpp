// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/makefile.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "matrix/settings/expander.h"
#include "matrix/settings/limits.h"
#include "matrix/settings/lines.h"
#include "support/errors.h"
#include "support/regex.h"
#include "support/units.h"

namespace assay::matrix {
namespace make {
namespace {

/// What merging one variable of two branches counts as, against the limit of expansion.
constexpr std::size_t merge_bytes = 256;

/// An `ifeq` or the like whose `endif` has not come.
struct Conditional {
  const Line* start = nullptr;
  bool is_dead = false;  ///< It lies in a branch that is not taken.
  bool is_undecided = false;
  bool holds = false;
  bool in_else = false;
  bool is_chained = false;  ///< It follows an `else` on its line, and shares that one's `endif`.

  bool is_read() const { return !is_dead && (is_undecided || holds != in_else); }
};

/// Sentences may start with a directive's word too, so these look at the rest as well.
bool is_condition(std::string_view text) {
  static const Regex shape(R"(^\s*(?:ifn?eq\s*[("']|ifn?def\s+(?:\S+|\S*\$.*)\s*$))");
  return shape.found_in(text);
}

bool brings_in_text(std::string_view text) {
  static const Regex include(R"(^\s*[-s]?include\s+(?:\S+\s*$|\S*(?:[$/]|\.\w)))");
  static const Regex expansion(R"(^\s*\$[({])");
  static const Regex message(R"(^\s*\$[({](?:info|warning|error)\s)");
  return include.found_in(text) || (expansion.found_in(text) && !message.found_in(text));
}

bool is_rule(std::string_view text) {
  static const Regex shape(R"(^[a-z_.%$][^\s:=]*(?: +[^\s:=]*[.%$][^\s:=]*)* *:)");
  return shape.found_in(text);
}

class Reader {
 public:
  Reader(std::string_view bytes, const std::string& file)
      : lines_(pasted_lines(bytes)), settings_{.file = file} {}

  Settings read() {
    while (next_ < lines_.size()) {
      line_ = &lines_[next_++];
      placing_errors([&] { read_line(); });
    }
    if (!open_.empty()) {
      line_ = open_.back().start;
      placing_errors([] { fail("this conditional has no 'endif'"); });
    }
    for (const auto& entry : variables_.all()) {
      line_ = &*std::ranges::lower_bound(lines_, entry.second.line, {}, &Line::number);
      placing_errors([&] { add_setting(entry.first); });
    }
    std::ranges::sort(settings_.values, {},
                      [](const Setting& setting) { return std::tie(setting.line, setting.name); });
    return std::move(settings_);
  }

 private:
  [[noreturn]] static void fail(const std::string& cause) {
    throw UserError({.cause = cause, .hint = "check that the file was pasted whole"});
  }

  void placing_errors(const auto& action) {
    try {
      action();
    } catch (const UserError& error) {
      Problem problem = error.problem();
      problem.place = {.file = settings_.file,
                       .line = line_->number,
                       .column = 1,
                       .text = shorten(trim(line_->text), 100)};
      throw UserError(problem);
    }
  }

  void add_setting(const std::string& name) {
    Value value = expander_.value_of(name);
    settings_.values.push_back({.name = name,
                                .value = std::move(value.text),
                                .unknown = std::move(value.unknown),
                                .line = line_->number});
  }

  bool is_read() const { return open_.empty() || open_.back().is_read(); }

  void read_line() {
    const std::string text = without_comment(line_->text);
    if (in_rule_ && text.starts_with('\t')) {
      skip(text);
    } else if (read_variable(text)) {
      in_rule_ = in_rule_ && !is_read();
    } else if (!trim(text).empty() && !read_conditional(text) && is_read()) {
      in_rule_ = is_rule(text);
      if (!in_rule_ && brings_in_text(text)) {
        miss();
      } else {
        skip(text);
      }
    }
  }

  void skip(std::string_view text) {
    if (is_read() && contains(text, "=") && !trim(text).starts_with('=')) {
      settings_.skipped.push_back(line_->number);
    }
  }

  void miss() {
    variables_.miss(fmt::format("what line {} brings in", line_->number));
    settings_.not_followed.push_back(line_->number);
  }

  /// False if the line is no statement about variables.
  bool read_variable(std::string_view text) {
    bool is_fixed = false;
    bool is_export = false;
    while (true) {
      if (const auto assignment = parse_assignment(text)) {
        assign(*assignment, is_fixed);
        return true;
      }
      const auto [word, rest] = split_word(text);
      if (word == "define") return read_define(rest, is_fixed);
      if (word == "undefine") return undefine(rest, is_fixed);
      if (word != "override" && word != "export" && word != "unexport" && word != "private") break;
      is_fixed = is_fixed || word == "override";
      is_export = is_export || word.ends_with("export");
      text = rest;
    }
    if (!is_export || contains(text, "=")) return false;
    if (!is_read()) return true;
    // Naming a variable in `export` sets it, so that a later `?=` does nothing.
    for (const std::string& name : words_of(expander_.expand(text).text)) {
      if (!variables_.find(name)) variables_.set(name, {{.is_lazy = false, .line = line_->number}});
    }
    return true;
  }

  bool read_define(std::string_view header, bool is_fixed) {
    auto assignment = parse_assignment(header);
    if (!assignment && words_of(header).size() != 1) return false;
    if (!assignment) assignment = {.name = trim(header)};
    Strings body;
    for (int depth = 1; next_ < lines_.size();) {
      const std::string& text = lines_[next_++].text;
      const std::string_view word = text.starts_with('\t') ? "" : split_word(text).first;
      if (word == "define") ++depth;
      if (word == "endef" && --depth == 0) {
        const std::string value = join(body, "\n");
        assign({.name = assignment->name, .kind = assignment->kind, .value = value}, is_fixed);
        return true;
      }
      body.push_back(text);
    }
    fail("this 'define' has no 'endef'");
  }

  /// The variable that a statement is to change. Nothing if it changes none that is known.
  std::optional<std::string> target_of(std::string_view text, bool is_fixed) {
    static const Regex plausible(R"(\A[\w.][\w.+/-]*\z)");
    if (!is_read()) return std::nullopt;
    const Value name = expander_.expand(trim(text));
    if (!name.unknown.empty()) {
      miss();
    } else if (!plausible.found_in(name.text) || name.text.size() > limits::name_bytes) {
      skip(line_->text);
    } else {
      const auto old = variables_.find(name.text);
      expander_.spend(old ? old->text.size() : 0);
      if (is_fixed || !old || !old->is_fixed) return name.text;
    }
    return std::nullopt;
  }

  bool undefine(std::string_view text, bool is_fixed) {
    if (const auto name = target_of(text, is_fixed)) variables_.set(*name, std::nullopt);
    return true;
  }

  void assign(const Assignment& assignment, bool is_fixed) {
    const auto name = target_of(assignment.name, is_fixed);
    if (!name) return;
    const bool extends = assignment.kind == '+' || assignment.kind == '?';
    const auto old = extends ? variables_.find(*name) : std::nullopt;
    Variable variable = old.value_or(Variable{.is_lazy = assignment.kind != ':'});
    if (variable.unknown.empty()) {
      if (old && assignment.kind == '?') return;
      const Value value = value_of(assignment, variable.is_lazy);
      if (old && value.text.empty() && value.unknown.empty()) return;
      variable.text += (variable.text.empty() ? "" : " ") + value.text;
      variable.unknown = value.unknown;
    }
    variable.is_fixed = is_fixed;
    variable.line = line_->number;
    variables_.set(*name, std::move(variable));
  }

  Value value_of(const Assignment& assignment, bool is_lazy) {
    if (assignment.kind == '!') return {.unknown = "a command after '!='"};
    if (is_lazy) return {.text = std::string(assignment.value)};
    if (contains(assignment.value, "$(eval ")) miss();
    return expander_.expand(assignment.value);
  }

  /// False if the line is no part of a conditional.
  bool read_conditional(std::string_view text) {
    const auto [word, rest] = split_word(text);
    if (is_condition(text)) {
      begin(without_indent(text), false);
      return true;
    }
    if (word != "else" && word != "endif") return false;
    if (open_.empty() && !rest.empty() && !is_condition(rest)) return false;
    if (open_.empty()) fail(fmt::format("this '{}' belongs to no conditional", word));
    if (word == "else") {
      if (open_.back().in_else) fail("this conditional already has an 'else'");
      begin_else();
      if (is_condition(rest)) begin(rest, true);
      return true;
    }
    for (bool goes_on = true; goes_on; open_.pop_back()) {
      goes_on = open_.back().is_chained;
      if (!open_.back().in_else) begin_else();
      if (open_.back().is_undecided) expander_.spend(variables_.end_undecided() * merge_bytes);
    }
    return true;
  }

  void begin(std::string_view condition, bool is_chained) {
    if (open_.size() == limits::settings_nesting) {
      throw UserError({.cause = fmt::format("conditionals are nested more than {} levels deep",
                                            limits::settings_nesting),
                       .hint = "keep only the settings that matter, or use --cell"});
    }
    Conditional conditional{.start = line_, .is_dead = !is_read(), .is_chained = is_chained};
    if (!conditional.is_dead) {
      const Value answer = test(condition);
      conditional.holds = answer.text.empty() == condition.starts_with("ifn");
      conditional.is_undecided = !answer.unknown.empty();
      if (conditional.is_undecided) variables_.begin_undecided(answer.unknown);
    }
    open_.push_back(conditional);
  }

  void begin_else() {
    open_.back().in_else = true;
    if (open_.back().is_undecided) variables_.begin_other_branch();
  }

  /// Some text if the sides are equal or the variable has a value, and else none.
  Value test(std::string_view condition) {
    const auto end_of_word = condition.find_first_of(" \t(\"'");
    const std::string_view operands = trim(condition.substr(end_of_word));
    if (condition.substr(0, end_of_word).ends_with("def")) {
      Value name = expander_.expand(operands);
      if (!name.unknown.empty()) return name;
      const Variable variable = variables_.find(std::string(trim(name.text))).value_or(Variable());
      expander_.spend(variable.text.size());
      return {.text = variable.text, .unknown = variable.unknown};
    }
    const auto sides = parse_comparison(operands);
    if (!sides)
      throw UserError({.cause = R"(this condition is neither (A,B) nor "A" "B")",
                       .hint = "write it as ifeq ($(NAME), VALUE)"});
    const Value left = expander_.expand(sides->first);
    const Value right = expander_.expand(sides->second);
    return {.text = left.text == right.text ? "equal" : "",
            .unknown = left.unknown.empty() ? right.unknown : left.unknown};
  }

  std::vector<Line> lines_;
  std::size_t next_ = 0;
  const Line* line_ = nullptr;
  Settings settings_;
  VariableTable variables_;
  Expander expander_{variables_};
  std::vector<Conditional> open_;
  bool in_rule_ = false;
};

}  // namespace
}  // namespace make

Settings read_settings(std::string_view bytes, const std::string& file_name) {
  if (bytes.size() > limits::settings_bytes) {
    throw UserError({.place = {.file = file_name},
                     .cause = "the file is larger than " + format_size(limits::settings_bytes),
                     .hint = "keep only the build settings"});
  }
  return make::Reader(bytes, file_name).read();
}

}  // namespace assay::matrix
