// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ci/runner/trace/supervisor.h"

/// What a Supervisor and assay-trace say to each other. Both run on one machine, so numbers travel
/// in its byte order.
namespace assay::ci::trace {

/// Changes with the layout of any message.
constexpr std::string_view greeting = "assay-trace 2";

/// Begins what assay-trace writes on stderr when it ends because it cannot send a message.
constexpr const char* cannot_report = "assay-trace cannot report to assay";

enum class Type : std::uint8_t {
  // To assay-trace.
  listen,     ///< Open the event port. The number is the port wanted, or 0 for any.
  run,        ///< The body is a Request.
  time_out,   ///< Take stacks, then kill. Ignored if the program has ended already.
  interrupt,  ///< Kill. Ignored likewise.
  // From assay-trace.
  hello,        ///< The body is `greeting`.
  port,         ///< The number is the event port, or 0.
  output,       ///< The body is output.
  events,       ///< The body was sent over the connection with this number.
  ending,       ///< The body is an Ending.
  last_ending,  ///< The same, but something could not be killed and this assay-trace is spent.
  hosting,  ///< The same, but it looks after the processes that are left until it is hung up on.
};

struct Message {
  Type type = Type::hello;
  int number = 0;
  std::string_view body;
};

/// Appends the message's bytes to `wire`.
void append(std::string& wire, const Message& message);

/// Cuts a stream of bytes into messages.
class Inbox {
 public:
  /// Reads once, which ends the life of earlier bodies. False at the end of the stream.
  [[nodiscard]] bool fill(int fd);

  /// The next whole message. Throws WorkError on bytes that are none.
  std::optional<Message> next();

 private:
  std::string bytes_;
  std::size_t used_ = 0;
};

struct Request {
  Strings argv;
  Strings variables;  ///< As NAME=VALUE.
  std::string cwd;
  bool trace = false;
  bool may_leave_processes = false;  ///< If it exits with 0.
};

/// The decoders throw WorkError on a body that is cut short.
std::string encode(const Request& request);
Request decode_request(std::string_view body);
std::string encode(const Ending& ending);
Ending decode_ending(std::string_view body);

}  // namespace assay::ci::trace
