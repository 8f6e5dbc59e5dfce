// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "ci/runner/trace/protocol.h"
#include "support/handle.h"
#include "support/process.h"

namespace assay::ci::trace {

/// A running assay-trace and the line to it. Closing the line makes it kill all that it started.
class Channel {
 public:
  /// Returns once assay-trace has answered. Throws WorkError if it does not.
  explicit Channel(const Command& launcher);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { hang_up(); }

  /// Never raises SIGPIPE: a dead peer shows in `is_lost` after the next `wait`.
  void send(const Message& message);

  /// Waits for more bytes, until `limit` or until `wake_fd` is readable. Ends the life of earlier
  /// messages' bodies.
  void wait(Clock::time_point limit, int wake_fd = -1);

  /// The next message that has arrived whole.
  std::optional<Message> next() { return inbox_.next(); }

  /// Waits for the answer to a question. Nothing if assay-trace is lost or stays silent.
  std::optional<Message> answer();

  bool is_lost() const { return lost_; }

  /// The start of what assay-trace and its launcher have written on stderr.
  std::string errors() const;

 private:
  void hang_up() noexcept;
  [[noreturn]] void throw_no_greeting(const Command& launcher) const;

  Fd socket_;
  Fd errors_;  ///< A file that takes the launcher's stderr.
  pid_t process_ = 0;
  Inbox inbox_;
  bool lost_ = false;
};

}  // namespace assay::ci::trace
