// SPDX-License-Identifier: Apache-2.0
// What a real Slurm cannot be made to do on demand, with scripts in place of its programs.
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class SlurmTrouble : public Sandbox {
 protected:
  SlurmTrouble() {
    project(
        "matrix: {a: [1, 2]}\nbuild: {system: script, run: 'true ${{ matrix.a }}'}\n"
        "suites:\n  all: {kind: command, run: 'true'}\n");
    write_script("../bin/squeue", "true");
    env["PATH"] = (outside() / "bin:").string() + env["PATH"];
  }
};

TEST_F(SlurmTrouble, ARefusalIsMaskedAndJobsThatCouldNotBeCancelledAreNamed) {
  env["SLURM_TOKEN"] = "hunter2hunter2";
  write_script("../bin/sbatch", R"(mkdir "$OUTSIDE/first" 2>/dev/null && echo 41 && exit
echo "sbatch: error: bad token $SLURM_TOKEN" >&2; exit 1)");
  write_script("../bin/scancel", "false");
  const Captured done = assay({"run", "--on", "slurm"});

  EXPECT_EQ(done.status, 3);
  EXPECT_THAT(done.out + done.err, AllOf(HasSubstr("bad token ***"), Not(HasSubstr("hunter2")),
                                         HasSubstr("run: scancel 41")));
}

}  // namespace
}  // namespace assay::test
