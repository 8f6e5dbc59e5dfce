// SPDX-License-Identifier: Apache-2.0
// Orders of events that real programs reach only by chance.

#include "ci/runner/trace/program/blame.h"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <csignal>

namespace assay::ci::trace {
namespace {

constexpr ProgramId parent_program{.inode = 1};
constexpr ProgramId child_program{.inode = 2};

Life parent_of_child_killed_by(int signal) {
  Life life{.program = parent_program};
  life.add_child(judge({.program = child_program}, W_EXITCODE(0, signal)));
  return life;
}

TEST(Judge, FatalFaultCountsEvenIfAnotherThreadExitsFirst) {
  EXPECT_TRUE(judge({.crash = Crash{.signal = SIGSEGV}}, W_EXITCODE(0, 0)).is_crash);
}

TEST(Judge, RequestToEndThatCameTooLateIsNoCrash) {
  EXPECT_FALSE(judge({.crash = Crash{.signal = SIGTERM}}, W_EXITCODE(0, 0)).crash);
}

TEST(Judge, ChildThatWasMerelyTerminatedIsNoEvidence) {
  EXPECT_FALSE(judge(parent_of_child_killed_by(SIGTERM), W_EXITCODE(1, 0)).crash);
}

TEST(Judge, ParentsOwnFaultIsNotTakenForItsChilds) {
  Life life = parent_of_child_killed_by(SIGSEGV);
  life.crash = {.signal = SIGSEGV, .program = parent_program, .is_raised = false};

  EXPECT_EQ(judge(life, W_EXITCODE(0, SIGSEGV)).crash->program, parent_program);
}

}  // namespace
}  // namespace assay::ci::trace
