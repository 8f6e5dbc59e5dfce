// SPDX-License-Identifier: Apache-2.0
#include <set>

#include "support/regex.h"
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class Schema : public Sandbox {
 protected:
  /// What an editor would say of assay.yaml. It reads a date as text.
  Captured validate() const {
    return capture({.argv = {"/usr/bin/python3", "-c", R"(import json, sys, jsonschema, yaml
document = json.loads(json.dumps(yaml.safe_load(open("assay.yaml")), default=str))
jsonschema.validate(document, json.load(open(sys.argv[1]))))",
                             path},
                    .env = env,
                    .cwd = root()});
  }

  void SetUp() override {
    if (capture({.argv = {"/usr/bin/python3", "-c", "import jsonschema, yaml"}}).status != 0)
      GTEST_SKIP() << "python3-jsonschema or python3-yaml is not installed";
  }

  const fs::path path = source_root() / "docs/assay.schema.json";
};

TEST_F(Schema, TakesTheProjectsOwnFiles) {
  for (const char* folder : {".", "examples/faults", "examples/googletest-samples"}) {
    write("assay.yaml", read_file(source_root() / folder / "assay.yaml"));
    EXPECT_EQ(validate().err, "") << folder;
  }
  project(R"(x-usual: &usual {kind: Command, run: [a, 1], retries: "2", trace: off}
matrix: {cc: {gcc: , clang: {flags: [-O2]}}, cover: PAIRS}
suites:
  a: {<<: *usual, quarantine: {test: a, reason: b, until: 2026-01-31}, setup: [c, {shell: d}]}
release: {policy: {checks: {git: off}}, waive: {check: headers, reason: e}}
)");
  EXPECT_EQ(validate().err, "");
  EXPECT_EQ(assay({"matrix"}).err, "");
}

TEST_F(Schema, RefusesWhatAssayRefuses) {
  for (const char* text :
       {"suites: {a: {kind: ctest, timout: 1s}}", "suites: {a: {run: x}}", "build: {system: bazel}",
        "build: {system: make, jobs: 0}", "build: {system: make}\nmatrix: {a: b}"}) {
    project(text);
    EXPECT_THAT(validate().err, HasSubstr("ValidationError")) << text;
    EXPECT_EQ(assay({"matrix"}).status, 2) << text;
  }
}

TEST_F(Schema, HasTheKeysThatAssayHas) {
  const Json schema = Json::parse(read_file(path));
  const Environment text_in_place_of_map = {
      {"/definitions/build", "build: x"},
      {"/definitions/need", "build: {system: make, needs: x}"},
      {"/definitions/plan", "build: {system: make}\nplans: {a: x}"},
      {"/definitions/suite", "suites: {a: x}"},
      {"/definitions/quarantine", "suites: {a: {kind: ctest, quarantine: x}}"},
      {"/definitions/seeds", "seeds: x"},
      {"/definitions/release", "release: x"},
      {"/definitions/waiver", "release: {waive: x}"},
      {"/definitions/version_source", "release: {version: x}"},
      {"/definitions/policy/properties/checks", "release: {policy: {checks: x}}"}};
  for (const auto& [pointer, text] : text_in_place_of_map) {
    project(text);
    const std::string hint =
        Regex("its keys are:| ").replace(ask({"matrix"}).text("/error/hint"), "");
    const auto known = split(hint, ',');
    Strings described;
    for (const auto& entry : schema.at(Json::json_pointer(pointer + "/properties")).items())
      described.push_back(entry.key());
    EXPECT_THAT(described, testing::UnorderedElementsAreArray(known)) << pointer;
  }
}

}  // namespace
}  // namespace assay::test
