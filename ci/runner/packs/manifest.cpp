// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/packs/manifest.h"

#include <nlohmann/json.hpp>

#include "support/errors.h"

namespace assay::ci {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;

void visit_fields(auto& manifest, const auto& field) {
  field("build", manifest.build);
  field("source", manifest.source);
  field("outside", manifest.outside);
  field("commit", manifest.commit);
  field("config", manifest.config);
  field("settings", manifest.settings);

  field("toolchain", manifest.toolchain);
  field("unused_defines", manifest.unused_defines);
  field("places", manifest.places);
  field("left_out", manifest.left_out);
}

}  // namespace

std::string to_text(const PackManifest& manifest) {
  Json json = {{"schema", format_version}};
  visit_fields(manifest, [&](const char* key, const auto& value) { json[key] = value; });
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

PackManifest parse_manifest(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("schema") != format_version) {
      throw UserError({.cause = "it is of a format that this version of assay does not know"});
    }
    PackManifest manifest;
    visit_fields(manifest, [&](const char* key, auto& value) { json.at(key).get_to(value); });
    return manifest;
  } catch (const Json::exception&) {
    throw UserError({.cause = "its manifest is malformed"});
  }
}

}  // namespace assay::ci
