// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/profiler.h"

namespace oprt {
namespace {

double microseconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

/// Operators' names are identifiers, which JSON takes as they are.
std::string complete_event(const ProfileEvent& event, int process) {
  return concat(R"({"name": ")", event.name, R"(", "cat": ")", to_string(event.backend),
                R"(", "ph": "X", "ts": )", microseconds(event.start), R"(, "dur": )",
                microseconds(event.duration), R"(, "pid": )", process, R"(, "tid": )", event.thread,
                event.caller.empty() ? "" : concat(R"(, "args": {"in": ")", event.caller, "\"}"),
                "}");
}

}  // namespace

void save_chrome_trace(const std::vector<ProfileEvent>& events, const std::string& path) {
  const int process = getpid();
  std::ofstream file(path);
  file << R"({"traceEvents": [)";
  const char* separator = "\n";
  for (const ProfileEvent& event : events) {
    file << separator << complete_event(event, process);
    separator = ",\n";
  }
  file << "\n]}\n";
  if (file.is_open()) file.close();
  if (!file) throw Error(concat("cannot write ", path, ": ", std::strerror(errno)));
}

}  // namespace oprt
