// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class CellFrom : public Sandbox {
 protected:
  CellFrom() {
    project(R"(
matrix:
  cc:
    gcc: {cxx: g++, args: []}
    clang: {cxx: clang++, args: [-DUSE_OPENMP=0]}
  dnn: {off: {flag: 0}, on: {flag: 1}}
  cuda: [off, on]
  blas: [open, atlas]
  exclude: [{cuda: on, blas: open}, {cuda: on, cc: clang}]
build:
  system: cmake
  define: {"FAST:BOOL": "${{ matrix.dnn.flag }}", SHARED: on}
  args: ["${{ matrix.cc.args }}", "-DLIBS=${{ matrix.blas }}-${{ matrix.cuda }}"]
  env: {CXX: "${{ matrix.cc.cxx }}"}
suites:
  t: {kind: command, run: "true", env: {API_TOKEN: abc}}
plans:
  all: {}
  dnn: {cells: {dnn: on}}
)");
  }

  Captured map(const std::string& settings, Strings flags = {}) const {
    write("config.mk", settings);
    flags.insert(flags.begin(), {"matrix", "--cell-from", "config.mk"});
    Captured done = assay(flags);
    done.out = trim(done.out);
    done.err = unwrapped(done.err);
    return done;
  }
};

TEST_F(CellFrom, MapsThroughDefinesVariablesArgumentsAndAxisNames) {
  EXPECT_EQ(map("FAST = Yes\nexport CXX = \"clang++\"\nUSE_BLAS := ATLAS # why\n").out,
            "cc=clang,dnn=on,cuda=off,blas=atlas");
  EXPECT_EQ(map("USE_OPENMP = false").out, "cc=clang,dnn=off,cuda=off,blas=open");
  EXPECT_EQ(map("LIBS = atlas-on").out, "cc=gcc,dnn=off,cuda=on,blas=atlas");
  EXPECT_THAT(map("USE_OPENMP = 1").err, HasSubstr("gives cc=gcc, which leaves it at its default"));
}

TEST_F(CellFrom, AnAxisThatNothingSetsTakesItsFirstValueThatMakesACell) {
  const Captured done = map("USE_CUDA = 1");

  EXPECT_EQ(done.out, "cc=gcc,dnn=off,cuda=on,blas=atlas");
  EXPECT_THAT(done.err, HasSubstr("Assumed cc=gcc,dnn=off,blas=atlas"));
  EXPECT_EQ(map("USE_CUDA = 1", {"--plan", "dnn"}).out, "cc=gcc,dnn=on,cuda=on,blas=atlas");
}

TEST_F(CellFrom, SaysWhyEachSettingWasNotMappedAndRunsNoCommand) {
  const Captured done =
      map("CXX = g++\nUSE_OPENMP = 0\nUSE_BLAS = mkl\nSHARED = 0\nUSE_S3 = 1\nFAST =\n"
          "API_TOKEN = hunter2\nX != touch ran\nifeq ($(shell touch ran),)\nUSE_CUDA = 1\nendif\n"
          "include other.mk\nThen I ran make FAST=1\n");

  EXPECT_EQ(done.out, "cc=gcc,dnn=off,cuda=off,blas=open");
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("USE_OPENMP=0: it asks for cc=clang, but CXX=g++ gives cc=gcc"),
                    HasSubstr("USE_BLAS=mkl: axis blas has no such value, only 'open', 'atlas'"),
                    HasSubstr("SHARED=0: the project file fixes it at 'on'"),
                    HasSubstr("USE_S3: not used by the project file"),
                    HasSubstr("FAST: it is empty"), Not(HasSubstr("hunter2")),
                    HasSubstr("USE_CUDA: unknown, as it depends on $(shell ...)"),
                    HasSubstr("line 12: not followed"), HasSubstr("line 13: has a '='")));
  EXPECT_FALSE(fs::exists(root() / "ran"));
}

TEST_F(CellFrom, AnExcludedCombinationIsRefusedAndCellTermsWin) {
  const std::string settings = "USE_CUDA = 1\nCXX = clang++\nFAST = 1\n";
  const Captured refused = map(settings);
  const Captured changed = map(settings, {"--cell", "cuda=off"});

  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              HasSubstr("excludes cc=clang (from CXX=clang++) with cuda=on (from USE_CUDA=1)"));
  EXPECT_EQ(changed.out, "cc=clang,dnn=on,cuda=off,blas=open");
  EXPECT_THAT(changed.err, HasSubstr("it asks for cuda=on, but --cell gives cuda=off"));
}

TEST_F(CellFrom, InputThatGivesNoCellIsAnError) {
  const auto expect_error = [](const Captured& done, const std::string& cause) {
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.err, HasSubstr(cause));
  };
  expect_error(map("USE_S3 = 1\nUSE_BLAS = mkl"), "no setting maps to an axis; USE_BLAS: axis");
  expect_error(map("It crashes."), "there is no setting in it");
  expect_error(map("FAST = 1", {"--cell", "cc=gcc,cc=clang"}), "makes one cell");
  expect_error(assay({"run", "--cell-from", "absent.mk"}), "No such file");
  expect_error(assay({"run", "--cell-from", "."}), "Is a directory");
  expect_error(assay({"run", "--cell-from", "/dev/zero"}), "larger than 512 KiB");
  expect_error(assay({"run", "--cell-from", "config.mk", "--failed"}), "excludes");
}

TEST_F(CellFrom, ARunTakesStandardInputAndKeepsWhatWasNotMapped) {
  project(R"(
matrix: {fast: [off, on], level: [1, 2]}
suites: {t: {kind: command, run: "test ${{ matrix.fast }} = on"}}
)");
  shell(R"(printf '> USE_FAST = 1\r\n> USE_S3 = 0\r\n' | assay run --cell-from -)");
  const Answer stored = ask({"show"});

  EXPECT_EQ(stored.json["cells"].size(), 1U);
  EXPECT_EQ(stored.text("/cells/0/id"), "fast=on,level=1");
  EXPECT_EQ(stored.text("/unmapped"), R"(["USE_S3"])");
  EXPECT_THAT(stored.text("/warnings"), AllOf(HasSubstr("USE_S3"), HasSubstr("level=1")));
}

TEST_F(CellFrom, OprtsProjectFileKnowsMxnetsNames) {
  write("assay.yaml", read_file(source_root() / "assay.yaml"));

  EXPECT_EQ(map("USE_MKLDNN = 1\nDEBUG = 1\nUSE_CUDA = 1\nexport MXNET_MKLDNN_DEBUG=1").out,
            "onednn=on,cuda=on,build_type=Debug,check=on,variant=standard");
  EXPECT_THAT(map("USE_MKLDNN = 0").out, StartsWith("onednn=off"));
  EXPECT_THAT(map("USE_MKLDNN =").out, StartsWith("onednn=on"));
  EXPECT_THAT(map("USE_ONEDNN = 0\nUSE_MKLDNN =").out, StartsWith("onednn=off"));
}

}  // namespace
}  // namespace assay::test
