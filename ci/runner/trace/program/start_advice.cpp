// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/start_advice.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "support/handle.h"
#include "support/text.h"

namespace assay::ci::trace {
namespace {

/// As much as the kernel reads of it.
std::string first_line_of(const fs::path& file) {
  const Fd opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::string head;
  if (!read_some(opened.get(), head)) return {};
  return head.substr(0, std::min<std::size_t>(head.find('\n'), 256));
}

}  // namespace

std::string start_advice(const fs::path& file, int error) {
  if (error == EACCES && !is_executable(file)) return "make it executable, with chmod +x";
  if (error != ENOENT && error != ENOEXEC) return {};
  const std::string line = first_line_of(file);
  if (line.starts_with("\177ELF")) return "it was built for another system; build it here";
  if (line.starts_with("\xEF\xBB\xBF") || line.starts_with("\xFF\xFE") ||
      line.starts_with("\xFE\xFF"))
    return "it starts with a byte order mark; save it as UTF-8 without one";
  if (!line.starts_with("#!")) return "give it a first line such as #!/bin/sh";
  if (line.ends_with('\r')) return "its #! line ends in a carriage return; save it with LF";
  return "install what its first line names: " + std::string(trim(line.substr(2)));
}

}  // namespace assay::ci::trace
