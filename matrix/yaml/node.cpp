// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/node.h"

#include <fmt/format.h>

#include <utility>

#include "matrix/limits.h"

namespace assay::matrix::yaml {
namespace {

std::string describe(const Node& node) {
  if (node.is_scalar()) return node.scalar.empty() ? "empty" : in_quotes(node.scalar);
  if (node.is_list()) return node.children.empty() ? "an empty list" : "a list";
  if (node.is_map()) return node.children.empty() ? "an empty map" : "a map";
  return "empty";
}

}  // namespace

const std::string& Node::text() const {
  if (is_scalar()) return scalar;
  if (type == Type::empty) fail_type("text", "give a value; empty text is written \"\"");
  fail_type("text", is_map() ? "put quotes around text that holds ': ' or starts with '{'"
                             : "give one value; text that starts with '[' needs quotes");
}

std::string Node::word(const Strings& choices) const {
  if (!is_scalar()) fail_type("one of " + join(choices, ", "));
  std::string lower = to_lower(scalar);
  if (!contains(choices, lower)) {
    fail(fmt::format("unknown value {} for {}", in_quotes(scalar), in_quotes(key)),
         did_you_mean(scalar, choices));
  }
  return lower;
}

bool Node::flag() const {
  const std::string value = word({"on", "off", "true", "false"});
  return value == "on" || value == "true";
}

int Node::integer(int least, int most) const {
  const auto number = parse_integer<int>(scalar);
  if (!number || *number < least || *number > most) {
    fail_type(fmt::format("a whole number from {} to {}", least, most));
  }
  return *number;
}

std::span<const Node> Node::one_or_many() const {
  return is_list() ? std::span(children) : std::span(this, 1);
}

const std::vector<Node>& Node::entries() const {
  if (!is_map())
    fail_type("a map", "write each entry as 'NAME: VALUE', with a space after the colon");
  if (children.size() > limits::entries) {
    fail_at_key(fmt::format("{} has more than {} entries", in_quotes(key), limits::entries));
  }
  return children;
}

const Node* Node::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  for (const Node& child : children) {
    if (child.key == name) return &child;
  }
  return nullptr;
}

void Node::fail(std::string cause, std::string hint) const {
  source->fail(span, std::move(cause), std::move(hint));
}

void Node::fail_at_key(std::string cause, std::string hint) const {
  source->fail(key_span, std::move(cause), std::move(hint));
}

void Node::fail_at(std::string_view piece, std::string cause, std::string hint) const {
  const std::string_view written = source->from(span.offset).substr(0, span.length);
  // The name in a reference may also stand in the text before it, as in "--seed ${{ seed }}".
  auto from = written.find(fmt::format("{{ {} }}", piece));
  // The first character may be a quote, or the sign of a block of text.
  if (from == std::string_view::npos) from = written == scalar ? 0 : 1;
  const auto at = piece.empty() ? std::string_view::npos : written.find(piece, from);
  if (at == std::string_view::npos) fail(std::move(cause), std::move(hint));
  source->fail({.offset = span.offset + at, .length = piece.size()}, std::move(cause),
               std::move(hint));
}

void Node::fail_type(std::string_view expected, std::string hint) const {
  const std::string subject =
      key.empty() ? "the file" : fmt::format("{}{}", is_item ? "an item of " : "", in_quotes(key));
  fail(fmt::format("{} must be {}, but is {}", subject, expected, describe(*this)),
       hint.empty() ? fmt::format("give it {}", expected) : std::move(hint));
}

void Node::fail_unsupported(std::string_view subject, std::string hint) const {
  fail(fmt::format("{} is not supported by this version of assay", subject), std::move(hint));
}

void check_keys(const Node& map, std::string_view owner, const Strings& keys) {
  if (!map.is_map()) map.fail_type("a map", "its keys are: " + join(keys, ", "));
  for (const Node& entry : map.children) {
    if (contains(keys, entry.key)) continue;
    const std::string subject = fmt::format("key {} in {}", in_quotes(entry.key), owner);
    if (contains(entry.key, "\xC2\xA0"))
      entry.fail_at_key("unknown " + subject, "it has a no-break space in it; use plain spaces");
    entry.fail_at_key("unknown " + subject, contains(entry.key, ":")
                                                ? "put a space after the colon"
                                                : did_you_mean(entry.key, keys));
  }
}

std::string in_quotes(std::string_view text) {
  return fmt::format("'{}'", shorten(text, limits::name_bytes));
}

}  // namespace assay::matrix::yaml
