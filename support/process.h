// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <sys/types.h>

#include <string>

#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"

namespace assay {

/// A program to start. `argv[0]` is looked up in the PATH of `env`, which is its whole environment.
struct Command {
  Strings argv;
  Environment env;
  fs::path cwd;  ///< Empty for the caller's.
};

/// Descriptors for a child's standard streams. -1 is /dev/null.
struct Streams {
  int in = -1;
  int out = -1;
  int err = -1;
};

/// The one way that assay starts a process: in a session of its own, with default signal handling
/// and no other descriptors. Throws WorkError if it cannot start. The caller must `wait_for` it.
pid_t spawn(const Command& command, const Streams& streams);

/// Waits for the child. Gives its exit code, or 128 plus the signal that ended it.
int wait_for(pid_t child);

struct Captured {
  int status = 0;  ///< As from `wait_for`, and 127 if the program could not start.
  std::string out;
  std::string err;
};

/// Runs a short, trusted program such as `git` or `cc --version` to its end.
Captured capture(const Command& command);

}  // namespace assay
