// SPDX-License-Identifier: Apache-2.0
#include "support/advice.h"

#include <cerrno>

namespace assay {

std::string advice_for(int error) {
  switch (error) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "free some space there, or write to another disk";
    case EACCES:
    case EPERM:
    case EROFS:
      return "check its permissions, or name another place";
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
    case EEXIST:
    case ELOOP:
    case ENAMETOOLONG:
      return "check the path; a relative one starts at -C DIR, if that is given";
    case EAGAIN:
    case EMFILE:
    case ENFILE:
    case ENOMEM:
      return "the machine is short of memory, processes or open files: run less at once, or raise "
             "the limits that 'ulimit -a' shows";
    default:
      return "try again; if it recurs, report it with the output of 'assay diagnose'";
  }
}

}  // namespace assay
