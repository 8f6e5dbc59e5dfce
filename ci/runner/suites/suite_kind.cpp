// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/suite_kind.h"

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

Ending Launch::run(const Strings& arguments, Watcher& watcher) const {
  if (slot.stop.stop_requested()) return {.kind = Ending::Kind::interrupted};
  Command whole = command;
  whole.argv.insert(whole.argv.end(), arguments.begin(), arguments.end());
  return slot.supervisor.run(whole, trace, watcher, slot.stop);
}

Observation Launch::observe(const Strings& arguments) const {
  const auto started = Clock::now();
  OutputKeeper keeper(started + timeout, notable);
  Observation observation = observe_ending(run(arguments, keeper), timeout);
  observation.duration = since(started);
  observation.output = keeper.text();
  return observation;
}

const SuiteKind& find_suite_kind(std::string_view id) {
  for (const SuiteKind* kind : {&command_kind(), &gtest_kind()}) {
    if (kind->id() == id) return *kind;
  }
  throw std::logic_error("no suite kind is called " + std::string(id));
}

}  // namespace assay::ci
