// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matrix/yaml/source.h"
#include "support/text.h"

namespace assay::matrix::yaml {

/// A YAML value with aliases and merge keys resolved, and `x-` keys left out.
/// Each accessor throws UserError, with the place, if the value is not of its type.
struct Node {
  enum class Type { empty, scalar, list, map };

  Type type = Type::empty;
  std::string scalar;          ///< As typed: `on`, `3.10` and `null` are text.
  std::vector<Node> children;  ///< A list's items or a map's values, in the file's order.
  std::string key;             ///< The key that it, or the list that holds it, stands under.
  bool is_item = false;
  const Source* source = nullptr;  ///< Must outlive the node.
  Span span;
  Span key_span;

  bool is_scalar() const { return type == Type::scalar; }
  bool is_list() const { return type == Type::list; }
  bool is_map() const { return type == Type::map; }

  const std::string& text() const;
  /// The text in lower case, which must be one of `choices`.
  std::string word(const Strings& choices) const;
  /// `on`, `off`, `true` or `false`.
  bool flag() const;
  int integer(int least, int most) const;
  /// A list's items, or else the node itself.
  std::span<const Node> one_or_many() const;
  /// The values of a map whose keys the user chooses.
  const std::vector<Node>& entries() const;
  /// The value under `name`, or null if there is none or this is no map.
  const Node* find(std::string_view name) const;

  Place place() const { return source->place(span); }
  Place key_place() const { return source->place(key_span); }
  [[noreturn]] void fail(std::string cause, std::string hint = {}) const;
  [[noreturn]] void fail_at_key(std::string cause, std::string hint = {}) const;
  /// Points at `piece` of a scalar, or at all of it if the file spells that piece otherwise.
  [[noreturn]] void fail_at(std::string_view piece, std::string cause, std::string hint) const;
  /// "'KEY' must be EXPECTED, but is a list".
  [[noreturn]] void fail_type(std::string_view expected, std::string hint = {}) const;
  /// "SUBJECT is not supported by this version of assay".
  [[noreturn]] void fail_unsupported(std::string_view subject, std::string hint) const;
};

/// Requires a map with only these keys. `owner` is such as "suite 'unit'".
void check_keys(const Node& map, std::string_view owner, const Strings& keys);

/// `text` in single quotes, shortened for a message.
std::string in_quotes(std::string_view text);

}  // namespace assay::matrix::yaml
