// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

/// All that depends on the processor. Without support for it there are no registers, and so no
/// frames, but everything else works.
namespace assay::ci::trace {

using Address = std::uint64_t;

/// Reads a word of a stopped process's memory.
using ReadWord = std::function<std::optional<Address>(Address)>;

struct Registers {
  std::vector<Address> general;  ///< In DWARF's numbering.
  Address pc = 0;
  bool is_exiting = false;  ///< At a stop for exit: this thread asked to end the process.
};

/// The stack pointer's place in `Registers::general`.
unsigned stack_pointer_number();

/// Nothing unless the thread is in a ptrace stop and runs code of this program's word size.
std::optional<Registers> registers_of(pid_t thread);

/// The registers at the call that jumped to a bad address, from those just after it.
std::optional<Registers> before_call(Registers registers, const ReadWord& read);

/// Whether `stack_pointer` points to the frame that the kernel pushed for a signal's handler when
/// it interrupted a thread with these registers.
bool is_signal_frame(Address stack_pointer, const Registers& interrupted, const ReadWord& read);

}  // namespace assay::ci::trace
