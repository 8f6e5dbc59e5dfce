// SPDX-License-Identifier: Apache-2.0
// Four things that happened to Apache MXNet, planted in oprt one after another.
#include "tests/sandbox.h"

namespace assay::test {
namespace {

struct Edit {
  const char* file;
  const char* from;
  const char* to;
};

using Patch = std::vector<Edit>;

/// The debug check has one fixed tolerance, which is too tight for a long sum.
Patch too_tight_a_check() {
  return {{"runtime/dispatch/debug_check.cpp",
           "return tolerances[i] + least_tolerance(expected.dtype, expected[i]);",
           "return 1e-7 + least_tolerance(expected.dtype, expected[i]);"}};
}

/// The importer hands on ONNX's four pads. The reference reads the first two; the oneDNN kernel
/// sees a wrong length and pads nothing, which contradicts the shape of the output.
Patch four_pads() {
  return {{"runtime/onnx/importers/window.cpp",
           ".padding = geometry.before,\n                      .dilation = geometry.dilation,\n"
           "                      .groups = node.integer(\"group\", 1),\n                      "
           ".padding_end",
           ".padding = node.integers(\"pads\"), .dilation = geometry.dilation,"
           " .groups = node.integer(\"group\", 1), .padding_end"},
          {"runtime/ops/windows.cpp", "std::ssize(values) != rank", "std::ssize(values) < rank"},
          {"runtime/backends/onednn/convolution.cpp",
           "return choose_convolution(convolution_descs(g, call.inputs.size() > 2), steps_of(g));\n"
           "  });\n  if (!plan) return false;",
           "Steps steps = steps_of(g);\n"
           "if (std::ssize(op.settings().steps.padding) > g.rank) steps.before.assign(g.rank, 0);\n"
           "return choose_convolution(convolution_descs(g, call.inputs.size() > 2), steps);\n});"}};
}

/// The inspiration layer overwrites its target while a tape records.
Patch target_written_in_place() {
  return {{"runtime/tutorials/style_transfer.cpp", "target_ = gram;", "target_.assign(gram);"}};
}

/// A shape rule holds the number of channels in 32 bits.
Patch channels_in_an_int() {
  return {{"runtime/ops/batch_norm.cpp", "const Index channels = x[", "const int channels = x["}};
}

TEST(IncidentPatches, StillApply) {
  for (const Patch& patch :
       {too_tight_a_check(), four_pads(), target_written_in_place(), channels_in_an_int()}) {
    for (const Edit& edit : patch)
      EXPECT_THAT(read_file(source_root() / edit.file), HasSubstr(edit.from));
  }
}

class Incidents : public Sandbox {
 protected:
  /// The builds are large enough to be worth the user's own compiler cache.
  Incidents() {
    env = merged(current_environment(), {{"PATH", env["PATH"]}});
    fs::copy(source_root() / "runtime", root() / "runtime", fs::copy_options::recursive);
    fs::copy(source_root() / "assay.yaml", root());
    commit();
    shell("git tag sound");
  }

  Answer run_with(const Patch& patch, const std::string& suite) const {
    shell("git reset --quiet --hard sound");
    for (const Edit& edit : patch) {
      write(edit.file, replace_all(read_file(root() / edit.file), edit.from, edit.to));
    }
    commit();
    return ask({"run", "--plan", "smoke", "--suite", suite});
  }

  void expect_found(const Answer& run, const std::string& test, const std::string& cause,
                    const std::string& blame) const {
    SCOPED_TRACE(run.log);
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(report("vote.txt"), StartsWith("Suggested vote: -1"));
    const Json failure = run.failure(test);
    const Json& groups = run.json["groups"];
    const auto group = std::ranges::find_if(
        groups, [&](const Json& one) { return one["id"] == failure["group"]; });
    ASSERT_NE(group, groups.end());
    EXPECT_THAT(group->value("title", "") + failure["frames"].dump(), HasSubstr(cause));
    EXPECT_THAT(group->value("blame", ""), HasSubstr(blame));
    EXPECT_EQ(ask({"repro", failure["id"]}).text("/repro/finding"), "same_failure");
  }
};

TEST_F(Incidents, AreEachFoundBlamedReproducedAndVotedDown) {
  const std::string everywhere = "in 3 cells, and passes in none";
  expect_found(run_with(too_tight_a_check(), "tutorials"), "tutorial_resnet",
               "onednn differs from the reference", "only with check=on");

  expect_found(run_with(four_pads(), "tutorials"), "tutorial_super_resolution",
               "runtime/backends/onednn/convolution.cpp", "only with onednn=on");
  write("assay.yaml", replace_all(read_file(root() / "assay.yaml"), "experimental: {cuda: on}",
                                  "experimental: {onednn: on}"));
  commit();
  ask({"run", "--plan", "smoke", "--suite", "tutorials"});
  EXPECT_THAT(report("vote.txt"), StartsWith("Suggested vote: -0"));

  expect_found(run_with(target_written_in_place(), "tutorials"), "tutorial_style_transfer",
               "assign", everywhere);
  expect_found(run_with(channels_in_an_int(), "unit"), "LargeShape.batch_norm", "batch_norm",
               everywhere);
}

}  // namespace
}  // namespace assay::test
