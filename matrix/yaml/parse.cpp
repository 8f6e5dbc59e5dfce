// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/parse.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "matrix/limits.h"
#include "matrix/yaml/diagnose.h"
#include "matrix/yaml/syntax.h"

namespace assay::matrix::yaml {
namespace {

std::size_t offset_of(const YAML::Mark& mark) {
  return static_cast<std::size_t>(std::max(mark.pos, 0));
}

void check_keys_differ(const Node& map) {
  std::map<std::string_view, const Node*> seen;
  for (const Node& entry : map.children) {
    const auto [first, is_new] = seen.emplace(entry.key, &entry);
    if (is_new) continue;
    entry.fail_at_key(fmt::format("repeated key {}", in_quotes(entry.key)),
                      fmt::format("it is first given on line {}", first->second->key_place().line));
  }
}

/// Drops `x-` keys, and replaces `<<` by those entries of its maps that are not yet there.
void resolve_keys(Node& map) {
  check_keys_differ(map);
  std::set<std::string> keys;
  for (const Node& entry : map.children) keys.insert(entry.key);
  for (Node& entry : std::exchange(map.children, {})) {
    if (entry.key != "<<") {
      if (!entry.key.starts_with("x-")) map.children.push_back(std::move(entry));
      continue;
    }
    for (const Node& other : entry.one_or_many()) {
      if (!other.is_map()) other.fail_type("a map", "write '<<: *NAME' for the anchor of a map");
      for (const Node& merged : other.children) {
        if (keys.insert(merged.key).second) map.children.push_back(merged);
      }
    }
  }
}

/// Builds from events, because yaml-cpp's own tree hides repeated keys and can hold cycles.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const Source& source) : source_(source) {}

  std::optional<Node>& root() { return root_; }

  [[noreturn]] void fail(std::string_view message, const YAML::Mark& mark) const {
    Stop stop{.message = message, .offset = offset_of(mark), .progress = progress_};
    for (const Collection& collection : open_) {
      const std::string_view text = source_.from(collection.node.span.offset);
      if (text.starts_with('[') || text.starts_with('{'))
        stop.bracket = collection.node.span.offset;
    }
    fail_syntax(source_, stop);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!root_) return;
    const Span span{.offset = offset_of(mark), .length = 3};
    if (source_.from(span.offset).starts_with("---")) {
      source_.fail(span, "a second YAML document starts here", "a project file holds just one");
    }
    fail("this stands after the end of the document", mark);
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t offset = skip_anchor(source_, offset_of(mark));
    const std::string_view word = null_word_at(source_, offset, expects_key());
    if (!word.empty()) {
      OnScalar(mark, {}, anchor, std::string(word));
      return;
    }
    // An empty value is marked at whatever follows it.
    const bool has_key = !open_.empty() && open_.back().key;
    const Span span = has_key ? open_.back().key->span : span_before(source_, offset);
    count(span, 0);
    add({.source = &source_, .span = span}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    const Span span = scalar_span(source_, start_of(mark), value);
    if (value.find('\0') != std::string::npos)
      source_.fail(span, "text cannot hold a zero byte", "remove it");
    count(span, value.size());
    add({.type = Node::Type::scalar, .scalar = value, .source = &source_, .span = span}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Span span = token_span(source_, offset_of(mark));
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      source_.fail(span, "this alias stands inside the value that it names",
                   "move the alias out of that value");
    }
    count_copy(found->second, span, open_.size());
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Type::list, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Type::map, mark, anchor);
  }
  void OnMapEnd() override {
    resolve_keys(open_.back().node);
    close();
  }

 private:
  struct Collection {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;  ///< Of a map, while it waits for its value.
  };

  bool expects_key() const {
    return !open_.empty() && open_.back().node.is_map() && !open_.back().key;
  }

  std::size_t start_of(const YAML::Mark& mark) {
    progress_ = skip_anchor(source_, offset_of(mark));
    if (source_.from(progress_).starts_with('!')) {
      source_.fail(token_span(source_, progress_), "YAML tags have no meaning in a project file",
                   "put quotes around text that starts with '!'");
    }
    return progress_;
  }

  void open(Node::Type type, const YAML::Mark& mark, YAML::anchor_t anchor) {
    const Span span = token_span(source_, start_of(mark));
    check_depth(span, open_.size());
    count(span, 0);
    open_.push_back({.node = {.type = type, .source = &source_, .span = span}, .anchor = anchor});
  }

  void close() {
    Collection finished = std::move(open_.back());
    open_.pop_back();
    add(std::move(finished.node), finished.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    node.key_span = node.span;
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (expects_key()) {
      check_key(node);
      open_.back().key = std::move(node);
    } else {
      if (const auto key = std::exchange(open_.back().key, {})) name(node, *key);
      open_.back().node.children.push_back(std::move(node));
    }
  }

  static void check_key(const Node& key) {
    if (key.is_scalar() && key.scalar.size() <= limits::kib) return;
    if (key.is_map() && key.source->from(key.span.offset - 1).starts_with("{{")) {
      key.fail("'{{' starts a map inside a map",
               "a reference starts with a dollar sign: ${{ source.dir }}");
    }
    key.fail("a key must be a short piece of text",
             "look for a missing value or wrong indentation before it");
  }

  static void name(Node& node, const Node& key) {
    node.key = key.scalar;
    node.key_span = key.span;
    if (!node.is_list()) return;
    for (Node& item : node.children) {
      name(item, key);
      item.is_item = true;
    }
  }

  void check_depth(Span span, std::size_t depth) const {
    if (depth < limits::nesting) return;
    source_.fail(span, fmt::format("lists and maps are nested more than {} deep", limits::nesting),
                 "look for a bracket that is never closed");
  }

  void count(Span span, std::size_t bytes) {
    bytes_ += bytes;
    if (++nodes_ <= limits::nodes && bytes_ <= limits::text_bytes) return;
    source_.fail(span,
                 fmt::format("with its aliases expanded, the file has more than {} keys and "
                             "values or {} KiB of text",
                             limits::nodes, limits::text_bytes / limits::kib),
                 "look for aliases that repeat one another");
  }

  void count_copy(const Node& node, Span alias, std::size_t depth) {
    count(alias, node.scalar.size());
    if (node.is_list() || node.is_map()) check_depth(alias, depth);
    for (const Node& child : node.children) {
      if (node.is_map()) count(alias, child.key.size());
      count_copy(child, alias, depth + 1);
    }
  }

  const Source& source_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::optional<Node> root_;
  std::size_t progress_ = 0;
  std::size_t nodes_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Node parse(const Source& source) {
  TreeBuilder builder(source);
  try {
    std::istringstream stream{std::string(source.text())};
    YAML::Parser parser(stream);
    // The builder refuses a second document, so two calls read everything.
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    builder.fail(error.msg, error.mark);
  }
  if (!builder.root() || builder.root()->type == Node::Type::empty) {
    source.fail({}, "the file is empty", "a project file starts with 'version: 1'");
  }
  return std::move(*builder.root());
}

}  // namespace assay::matrix::yaml
