// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"

namespace oprt {

/// Sees each operator that its thread invokes, from its construction until stop(). Of several, the
/// newest alone does.
class Recorder {
 public:
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder();

  /// `call` has passed the operator's rules. It has no values yet.
  virtual void record(const OperatorPtr& op, const Call& call) = 0;

  /// Whether it is there to take gradients, which puts the thread in training.
  bool trains() const { return trains_; }

 protected:
  explicit Recorder(bool trains);
  void stop();

 private:
  friend Recorder* active_recorder();
  friend bool has_training_recorder();

  bool trains_;
  int pauses_;  ///< Those that were open when it began, which do not apply to it.
  Recorder* older_;
};

/// This thread's newest, unless a PauseScope has been opened since. Else null.
Recorder* active_recorder();

/// Whether any of this thread's recorders trains, paused or not.
bool has_training_recorder();

}  // namespace oprt
