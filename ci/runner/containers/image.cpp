// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/containers/image.h"

#include "ci/runner/work_list.h"
#include "support/digest.h"

namespace assay::ci {

Image expand_image(const std::optional<matrix::Image>& image, const matrix::Lookup& lookup,
                   const fs::path& root) {
  if (!image) return {};
  if (image->name) {
    const std::string name = image->name->text(lookup);
    if (name.starts_with('-')) {
      throw UserError({.place = image->name->place,
                       .cause = "'" + name + "' is no image's name",
                       .hint = "write it as NAME:TAG"});
    }
    return {.label = name == "none" ? "" : name};
  }
  const auto path_of = [&](const matrix::Template& text) {
    return (root / text.text(lookup)).lexically_normal();
  };
  Image built{.dockerfile = path_of(*image->dockerfile),
              .args = expand_variables(image->args, lookup)};
  built.context = image->context ? path_of(*image->context) : built.dockerfile.parent_path();
  Strings recipe = {built.context.lexically_relative(root)};
  for (const auto& [name, value] : built.args) recipe.insert(recipe.end(), {name, value});
  built.label = built.dockerfile.lexically_relative(root).string() + "#" + short_id(recipe);
  return built;
}

}  // namespace assay::ci
