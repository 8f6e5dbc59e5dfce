// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "matrix/read/sections.h"
#include "matrix/words.h"

namespace assay::matrix {

using yaml::Node;

std::optional<Image> read_image(const Node& node, const Scope& scope) {
  if (node.is_scalar()) {
    if (node.text() == "none") return std::nullopt;
    Template name = scope.path(node);
    const std::string text = marked_text(name);
    if (text.starts_with('-') || text.find_first_of(" \t\n") != std::string::npos) {
      node.fail(fmt::format("{} is not an image's name", yaml::in_quotes(node.text())),
                "write it as NAME:TAG, or as {dockerfile: PATH}");
    }
    return Image{.name = std::move(name)};
  }
  if (!node.is_map()) {
    node.fail_type("a name or a map", "write it as NAME:TAG, or as {dockerfile: PATH}");
  }
  yaml::check_keys(node, "'image'", {"dockerfile", "context", "args"});
  const Node* dockerfile = node.find("dockerfile");
  if (!dockerfile) {
    node.fail_at_key("'image' has no 'dockerfile'", "add one, or write it as 'image: NAME:TAG'");
  }
  Image image{.dockerfile = scope.path(*dockerfile)};
  if (const Node* value = node.find("context")) image.context = scope.path(*value);
  if (const Node* value = node.find("args")) image.args = scope.environment(*value);
  return image;
}

}  // namespace assay::matrix
