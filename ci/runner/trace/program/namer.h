// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string>
#include <utility>

#include "ci/record/frame.h"
#include "ci/runner/trace/program/unwinder.h"

struct Dwfl_Module;

namespace assay::ci::trace {

/// Turns addresses into functions, files and lines. Reading debug information is the slow part of
/// a backtrace, so a file is read once however many processes have it loaded.
class Namer {
 public:
  Frames name(const Stack& stack);

 private:
  struct File {
    std::shared_ptr<Dwfl> owner;
    Dwfl_Module* module = nullptr;
    Address start = 0;                ///< In the process where the file was first met.
    std::map<Address, Frames> named;  ///< By offset.
  };

  Frames name(const Stack& stack, Address address);

  std::map<std::pair<std::string, Address>, File> files_;  ///< By path and size.
};

}  // namespace assay::ci::trace
