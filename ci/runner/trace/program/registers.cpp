// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/registers.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/ucontext.h>
#include <sys/uio.h>
#include <sys/user.h>

#include <csignal>

namespace assay::ci::trace {

#if defined(__x86_64__) || defined(__aarch64__)
namespace {

#ifdef __x86_64__

constexpr unsigned sp_number = 7;
constexpr unsigned pc_number = 16;
constexpr Address saved_registers = offsetof(ucontext_t, uc_mcontext.gregs);
constexpr Address saved_pc = saved_registers + REG_RIP * sizeof(greg_t);
constexpr Address saved_sp = saved_registers + REG_RSP * sizeof(greg_t);

Registers convert(const user_regs_struct& r) {
  return {.general = {r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp, r.r8, r.r9, r.r10,
                      r.r11, r.r12, r.r13, r.r14, r.r15, r.rip},
          .pc = r.rip,
          .is_exiting = r.orig_rax == SYS_exit_group};
}

bool undo_call(Registers& registers, const ReadWord& read) {
  const auto return_address = read(registers.general[sp_number]);
  if (!return_address) return false;
  registers.general[sp_number] += sizeof(Address);
  registers.pc = registers.general[pc_number] = *return_address - 1;
  return true;
}

#else

constexpr unsigned link_number = 30;
constexpr unsigned sp_number = 31;
constexpr Address saved_pc = sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.pc);
constexpr Address saved_sp = sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.sp);

Registers convert(const user_regs_struct& r) {
  Registers registers{.general = std::vector<Address>(std::begin(r.regs), std::end(r.regs)),
                      .pc = r.pc,
                      .is_exiting = r.regs[8] == SYS_exit_group};
  registers.general.push_back(r.sp);
  return registers;
}

bool undo_call(Registers& registers, const ReadWord& /*read*/) {
  registers.pc = registers.general[link_number] - 4;
  return true;
}

#endif

}  // namespace

unsigned stack_pointer_number() {
  return sp_number;
}

std::optional<Registers> registers_of(pid_t thread) {
  user_regs_struct raw{};
  iovec place{.iov_base = &raw, .iov_len = sizeof raw};
  if (ptrace(PTRACE_GETREGSET, thread, long{NT_PRSTATUS}, &place) != 0) return std::nullopt;
  if (place.iov_len != sizeof raw) return std::nullopt;
  return convert(raw);
}

std::optional<Registers> before_call(Registers registers, const ReadWord& read) {
  if (!undo_call(registers, read)) return std::nullopt;
  return registers;
}

bool is_signal_frame(Address stack_pointer, const Registers& interrupted, const ReadWord& read) {
  return read(stack_pointer + saved_pc) == interrupted.pc &&
         read(stack_pointer + saved_sp) == interrupted.general[sp_number];
}

#else

unsigned stack_pointer_number() {
  return 0;
}

std::optional<Registers> registers_of(pid_t) {
  return std::nullopt;
}

std::optional<Registers> before_call(Registers, const ReadWord&) {
  return std::nullopt;
}

bool is_signal_frame(Address, const Registers&, const ReadWord&) {
  return false;
}

#endif

}  // namespace assay::ci::trace
