// SPDX-License-Identifier: Apache-2.0
#include "dispatch/recorder.h"

#include <utility>

#include "oprt/autograd.h"

namespace oprt {
namespace {

thread_local Recorder* newest_recorder = nullptr;
thread_local int open_pauses = 0;
thread_local const TrainingScope* innermost_training = nullptr;

}  // namespace

Recorder::Recorder(bool trains)
    : trains_(trains), pauses_(open_pauses), older_(std::exchange(newest_recorder, this)) {}

Recorder::~Recorder() {
  stop();
}

void Recorder::stop() {
  Recorder** link = &newest_recorder;
  while (*link && *link != this) link = &(*link)->older_;
  if (*link) *link = older_;
}

Recorder* active_recorder() {
  return newest_recorder && open_pauses <= newest_recorder->pauses_ ? newest_recorder : nullptr;
}

bool has_training_recorder() {
  for (const Recorder* recorder = newest_recorder; recorder; recorder = recorder->older_) {
    if (recorder->trains()) return true;
  }
  return false;
}

bool is_training() {
  if (innermost_training) return innermost_training->training_;
  const Recorder* recorder = active_recorder();
  return recorder != nullptr && recorder->trains();
}

TrainingScope::TrainingScope(bool training)
    : outer_(std::exchange(innermost_training, this)), training_(training) {}

TrainingScope::~TrainingScope() {
  innermost_training = outer_;
}

PauseScope::PauseScope() {
  ++open_pauses;
}

PauseScope::~PauseScope() {
  --open_pauses;
}

}  // namespace oprt
