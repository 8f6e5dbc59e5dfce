// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/expander.h"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "matrix/settings/limits.h"
#include "matrix/settings/lines.h"
#include "support/errors.h"
#include "support/units.h"

namespace assay::matrix::make {
namespace {

/// What a reference counts as beside its text, so that empty ones are limited too.
constexpr std::size_t reference_bytes = 32;

}  // namespace

Value Expander::expand(std::string_view text) {
  return result(text_of(text));
}

Value Expander::value_of(const std::string& name) {
  return result(variable(name));
}

void Expander::spend(std::size_t bytes) {
  spent_ += bytes;
  if (spent_ <= limits::expansion_bytes) return;
  throw UserError(
      {.cause = "the variables expand to more than " + format_size(limits::expansion_bytes),
       .hint = "keep only the lines with build options"});
}

Value Expander::result(std::string text) {
  if (unknown_.empty()) return {.text = std::move(text)};
  return {.unknown = std::exchange(unknown_, "")};
}

std::string Expander::text_of(std::string_view text) {
  if (++depth_ > limits::settings_nesting) {
    throw UserError({.cause = fmt::format("references are nested more than {} levels deep",
                                          limits::settings_nesting),
                     .hint = "keep only the settings that matter, or use --cell"});
  }
  spend(text.size() + reference_bytes);
  std::string expanded;
  while (unknown_.empty()) {
    const auto dollar = text.find('$');
    expanded += text.substr(0, dollar);
    if (dollar == std::string_view::npos) break;
    const auto end = end_of_reference(text, dollar);
    if (end == std::string_view::npos) {
      give_up("a reference that is not closed");
      break;
    }
    const std::string_view body = text.substr(dollar + 1, end - dollar - 1);
    if (body.size() > 1) {
      expanded += reference(body.substr(1, body.size() - 2), body[0] == '(' ? "()" : "{}");
    } else {
      expanded += body.empty() || body == "$" ? "$" : variable(std::string(body));
    }
    text.remove_prefix(end);
  }
  --depth_;
  spend(expanded.size());
  return expanded;
}

std::string Expander::reference(std::string_view inside, std::string_view brackets) {
  const auto [word, rest] = split_word(inside);
  if (!word.empty() && word.size() < inside.size() && inside.starts_with(word) &&
      word.find_first_of("$:") == std::string_view::npos) {
    return function(word, rest, brackets);
  }
  const std::string name = text_of(inside);
  const auto colon = name.find(':');
  const auto equals = name.find('=', colon);
  if (equals == std::string::npos) return variable(name);

  const std::string from = name.substr(colon + 1, equals - colon - 1);
  const std::string stem = contains(from, "%") ? "" : "%";
  return call(*find_text_function("patsubst"),
              {stem + from, stem + name.substr(equals + 1), variable(name.substr(0, colon))});
}

std::string Expander::variable(const std::string& name) {
  const auto found = variables_.find(name);
  if (!found) return {};
  spend(found->text.size() + reference_bytes);
  if (!found->unknown.empty()) return give_up(found->unknown);
  if (!found->is_lazy) return found->text;
  if (contains(open_, name)) return give_up(shorten(name, 60) + ", which refers to itself");
  open_.push_back(name);
  std::string text = text_of(found->text);
  open_.pop_back();
  return text;
}

std::string Expander::function(std::string_view name, std::string_view text,
                               std::string_view brackets) {
  if (name == "if") {
    const auto parts = split_arguments(text, brackets, 3);
    const std::size_t chosen = text_of(trim(parts[0])).empty() ? 2 : 1;
    return chosen < parts.size() ? text_of(parts[chosen]) : "";
  }
  if (name == "or" || name == "and") {
    std::string last;
    for (const std::string_view part : split_arguments(text, brackets, SIZE_MAX)) {
      last = text_of(trim(part));
      if (last.empty() == (name == "and")) break;
    }
    return last;
  }
  const TextFunction* known = find_text_function(name);
  const auto parts = split_arguments(text, brackets, known ? known->arity : 1);
  if (!known || parts.size() != known->arity) {
    return give_up(fmt::format("$({} ...)", shorten(name, 60)));
  }
  Strings arguments;
  for (const std::string_view part : parts) arguments.push_back(text_of(part));
  return call(*known, arguments);
}

std::string Expander::call(const TextFunction& function, const Strings& arguments) {
  // At worst, each byte of the last argument is compared with or replaced by all of another.
  for (const std::string& argument : arguments) {
    if (&argument != &arguments.back()) spend(argument.size() * arguments.back().size());
  }
  return function.call(arguments);
}

std::string Expander::give_up(std::string reason) {
  if (unknown_.empty()) unknown_ = std::move(reason);
  return {};
}

}  // namespace assay::matrix::make
