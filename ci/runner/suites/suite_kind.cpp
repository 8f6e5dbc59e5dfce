// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/suite_kind.h"

#include <csignal>
#include <stdexcept>

#include "support/streams.h"

namespace assay::ci {
namespace {

class OutputKeeper final : public Watcher {
 public:
  OutputKeeper(Clock::time_point deadline, const Regex* notable)
      : deadline_(deadline), output_(notable) {}
  void on_output(std::string_view bytes) override { output_.append(bytes); }
  Clock::time_point deadline() const override { return deadline_; }
  std::string text() const { return output_.text(); }

 private:
  Clock::time_point deadline_;
  BoundedText output_;
};

}  // namespace

Command Launch::whole(const Strings& arguments) const {
  Command all = command;
  all.argv.insert(all.argv.begin(), wrap.begin(), wrap.end());
  all.argv.insert(all.argv.end(), seed_args.begin(), seed_args.end());
  all.argv.insert(all.argv.end(), arguments.begin(), arguments.end());
  return all;
}

Ending Launch::run(const Strings& arguments, Watcher& watcher) const {
  if (slot.stop.stop_requested()) return {.kind = Ending::Kind::interrupted};
  slot.memory.mark();
  Ending ending = slot.supervisor.run(whole(arguments), trace, watcher, slot.stop, services);
  const bool was_killed = ending.signal == "SIGKILL" || ending.exit_code == 128 + SIGKILL;
  if (was_killed && slot.memory.has_struck()) {
    ending.kind = Ending::Kind::crashed;
    ending.signal = "SIGKILL";
    ending.out_of_memory = true;
  }
  return ending;
}

Observation Launch::observe(const Strings& arguments) const {
  const auto started = Clock::now();
  OutputKeeper keeper(started + timeout, notable);
  Observation observation = observe_ending(run(arguments, keeper), timeout);
  observation.duration = since(started);
  observation.output = keeper.text();
  return observation;
}

Observation Launch::observe_into(const fs::path& file, const Strings& arguments) const {
  Launch redirected = *this;
  redirected.wrap.insert(redirected.wrap.begin(),
                         {"/bin/sh", "-c", R"(out=$1; shift; exec "$@" >"$out")", "sh", file});
  return redirected.observe(arguments);
}

Launch Launch::for_listing() const {
  Launch patient = *this;
  patient.timeout = list_timeout;
  return patient;
}

Command TestRunner::by_hand(const Launch& launch, std::span<const std::string> /*tests*/) const {
  return launch.whole(launch.select);
}

Listing SuiteKind::list(const Launch& /*launch*/) const {
  throw std::logic_error("a " + std::string(id()) + " suite was asked to list its tests");
}

Observation SuiteKind::attempt(const Launch& /*launch*/, std::span<const std::string> /*tests*/,
                               const OnObservation& /*on_test*/) const {
  throw std::logic_error("a " + std::string(id()) + " suite listed a test without a runner");
}

const SuiteKind& find_suite_kind(std::string_view id) {
  for (const SuiteKind* kind : {&benchmark_kind(), &catch2_kind(), &command_kind(), &ctest_kind(),
                                &gtest_kind(), &meson_kind(), &pytest_kind()}) {
    if (kind->id() == id) return *kind;
  }
  throw std::logic_error("no suite kind is called " + std::string(id));
}

}  // namespace assay::ci
