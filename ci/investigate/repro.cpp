// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/repro.h"

#include <algorithm>

#include "ci/investigate/log_likeness.h"
#include "ci/record/queries.h"
#include "ci/record/verdict.h"

namespace assay::ci {
namespace {

using Finding = Reproduction::Finding;

class CommandList final : public EventSink {
 public:
  void accept(const Event& event) override {
    if (const auto* command = std::get_if<ByHand>(&event)) commands.push_back(*command);
  }
  std::vector<ByHand> commands;
};

Tools tools_of(const Run& run, const Failure& failure) {
  Tools tools;
  for (const Build* build : builds_of(run, failure.cell)) {
    if (build->name == failure.build)
      tools.insert(build->toolchain.begin(), build->toolchain.end());
  }
  return tools;
}

Strings caveats_of(const RunStart& start, const Workspace& workspace) {
  Strings caveats;
  if (start.source.in_git && is_within(workspace.source, workspace.state.work_tree())) {
    caveats.emplace_back("it ran in a work tree, which lacks the files that git ignores");
  }
  if (!start.build_dir.empty()) caveats.push_back(start.build_dir + " was used as it is now");
  Strings unset = start.secret_names;
  std::erase_if(unset, [&](const auto& name) { return workspace.environment.contains(name); });
  if (!unset.empty()) {
    caveats.push_back("secrets are not recorded, and these are not set now: " + join(unset, ", "));
  }
  return caveats;
}

Finding compare_with_log(const Run& run, const Failure& logged) {
  if (!says_how_it_failed(logged)) return Finding::failed_again;
  const auto is_it = [&](const Failure& failure) {
    return failure.stage == logged.stage && failure.test == logged.test &&
           resembles(logged, failure);
  };
  return std::ranges::any_of(run.failures, is_it) ? Finding::same_failure : Finding::other_failure;
}

}  // namespace

Replay replay_of(const Inquiry& inquiry) {
  Replay replay{.experiment = restage(inquiry, "repro"),
                .original = inquiry.failure,
                .machine = inquiry.run.start.machine,
                .tools = tools_of(inquiry.run, inquiry.failure)};
  replay.caveats = caveats_of(inquiry.run.start, replay.experiment.workspace);
  replay.caveats.insert(replay.caveats.end(), inquiry.caveats.begin(), inquiry.caveats.end());
  return replay;
}

Reproduction reproduce(Session& session, const Replay& replay) {
  Reproduction reproduction{.caveats = replay.caveats, .run = replay.experiment.perform(session)};
  const Run& run = reproduction.run;
  const Evidence evidence = weigh(run, replay.original);
  if (replay.is_from_log && evidence.same + evidence.other > 0) {
    reproduction.finding = compare_with_log(run, replay.original);
  } else if (evidence.same > 0) {
    reproduction.finding = Finding::same_failure;
  } else if (evidence.other > 0) {
    reproduction.finding = Finding::other_failure;
  } else if (evidence.passed > 0 && reasons_incomplete(run).empty()) {
    reproduction.finding = Finding::passed;
  } else {
    reproduction.reason =
        evidence.passed > 0 ? join(reasons_incomplete(run), "; ") : evidence.reason;
  }
  reproduction.differences = differences_between(replay.machine, run.start.machine);
  Tools tools = tools_of(run, replay.original);
  if (replay.is_from_log && !replay.tools.empty())
    tools.merge(find_tools(replay.experiment.workspace.environment));
  std::ranges::move(differences_between(replay.tools, tools),
                    std::back_inserter(reproduction.differences));
  return reproduction;
}

std::vector<ByHand> commands_for(Session& session, Replay replay) {
  replay.experiment.order.tests.by_hand = true;
  CommandList list;
  const Run run = replay.experiment.perform(session, &list);
  if (run.end.interrupted) throw Interrupted();
  const Stage stage = replay.original.stage == Stage::program ? Stage::test : replay.original.stage;
  auto& commands = list.commands;
  while (!commands.empty() && commands.back().stage != stage) commands.pop_back();
  if (commands.empty()) {
    throw WorkError({.cause = "there is no command for " + subject_of(replay.original) + ": " +
                              weigh(run, replay.original).reason,
                     .hint = "run 'assay repro' without flags to see why"});
  }
  ByHand own = std::move(commands.back());
  commands.pop_back();
  std::erase_if(commands, [](const ByHand& one) {
    return one.stage == Stage::build || one.stage == Stage::listing;
  });
  commands.push_back(std::move(own));
  return std::move(commands);
}

}  // namespace assay::ci
