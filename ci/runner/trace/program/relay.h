// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <poll.h>

#include <string>
#include <vector>

#include "ci/runner/trace/protocol.h"
#include "support/handle.h"

namespace assay::ci::trace {

/// Passes a program's output and events on to assay. It holds one round's bytes at most: when
/// assay reads slowly, the program waits.
class Relay {
 public:
  /// Writes to assay at once.
  void send(const Message& message);

  /// Opens the event port, at `wanted` if that is free. Gives its number, or 0.
  int listen(int wanted);

  /// Turns away connections made since the last attempt. Call it before the program can run.
  void begin();
  void read_output_from(Fd output) { output_ = std::move(output); }

  /// Adds what should be polled. Gives the time at which to ask again even if nothing is ready.
  Clock::time_point watch(std::vector<pollfd>& fds) const;

  /// Passes on what has arrived: output first, then the events that were sent before it was read.
  void pump();

  /// Passes on the rest, once the program's processes are gone.
  void finish();

  /// From now on `pump` throws away what it reads.
  void mute() { is_muted_ = true; }

 private:
  struct Connection {
    int number = 0;
    Fd socket;
  };

  Fd accept_one() const;
  void add_sources(std::vector<pollfd>& fds) const;
  std::string take_events();
  std::string take_output();

  Fd listener_;
  Fd output_;
  std::vector<Connection> connections_;
  int connections_made_ = 0;
  Clock::time_point rest_until_;
  Clock::time_point flood_until_;
  std::string wire_;
  bool is_muted_ = false;
};

}  // namespace assay::ci::trace
