// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/unwinder.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>

#include <ranges>

#include "ci/runner/trace/program/procfs.h"

namespace assay::ci::trace {
namespace {

constexpr std::size_t most_frames = 128;

}  // namespace

/// libdw's own callbacks always start from a thread's present registers; these start from any.
struct Unwinder::Callbacks {
  static pid_t next_thread(Dwfl* /*modules*/, void* self, void** argument) {
    if (*argument) return 0;
    *argument = self;
    return static_cast<Unwinder*>(self)->thread_;
  }

  static bool read(Dwfl* /*modules*/, Dwarf_Addr address, Dwarf_Word* word, void* self) {
    const auto found = static_cast<const Unwinder*>(self)->reader()(address);
    *word = found.value_or(0);
    return found.has_value();
  }

  static bool set_registers(Dwfl_Thread* thread, void* self) {
    const Registers& start = *static_cast<Unwinder*>(self)->start_;
    dwfl_thread_state_register_pc(thread, start.pc);
    return dwfl_thread_state_registers(thread, 0, static_cast<unsigned>(start.general.size()),
                                       start.general.data());
  }

  static int add_frame(Dwfl_Frame* frame, void* list) {
    auto& steps = *static_cast<std::vector<Step>*>(list);
    Step step;
    bool is_exact = false;
    if (!dwfl_frame_pc(frame, &step.address, &is_exact)) return DWARF_CB_ABORT;
    if (!is_exact) --step.address;  // A return address may belong to the next line or function.
    dwfl_frame_reg(frame, stack_pointer_number(), &step.stack_pointer);
    steps.push_back(step);
    return steps.size() < most_frames ? DWARF_CB_OK : DWARF_CB_ABORT;
  }

  static constexpr Dwfl_Callbacks for_files{.find_elf = dwfl_linux_proc_find_elf,
                                            .find_debuginfo = dwfl_standard_find_debuginfo};
  static constexpr Dwfl_Thread_Callbacks for_threads{
      .next_thread = next_thread, .memory_read = read, .set_initial_registers = set_registers};
};

Unwinder::Unwinder(pid_t thread)
    : thread_(thread),
      memory_(open(proc_path(thread, "mem").c_str(), O_RDONLY | O_CLOEXEC)),
      modules_(dwfl_begin(&Callbacks::for_files), dwfl_end) {
  Dwfl* modules = modules_.get();
  if (!modules || dwfl_linux_proc_report(modules, thread) != 0 ||
      dwfl_report_end(modules, nullptr, nullptr) != 0 ||
      !dwfl_attach_state(modules, nullptr, thread, &Callbacks::for_threads, this)) {
    modules_.reset();
  }
}

ReadWord Unwinder::reader() const {
  return [this](Address address) -> std::optional<Address> {
    Address word = 0;
    const auto size = pread(memory_.get(), &word, sizeof word, static_cast<off_t>(address));
    return size == sizeof word ? std::optional(word) : std::nullopt;
  };
}

std::vector<Unwinder::Step> Unwinder::walk(const Registers& registers) {
  std::vector<Step> steps;
  start_ = &registers;
  // An error only means that the walk got no further.
  if (modules_) dwfl_getthread_frames(modules_.get(), thread_, Callbacks::add_frame, &steps);
  start_ = nullptr;
  return steps;
}

Stack Unwinder::stack_at(const Registers& registers) {
  Stack stack{.modules = modules_};
  for (const Step& step : walk(registers)) stack.addresses.push_back(step.address);
  return stack;
}

Stack Unwinder::stack_at(const Fault& fault) {
  // No unwinding rule covers a bad address, but nothing has run since the call.
  const auto caller = fault.is_bad_jump ? before_call(fault.registers, reader()) : std::nullopt;
  return stack_at(caller ? *caller : fault.registers);
}

const Fault* Unwinder::unfinished(std::span<const Fault> faults, const Registers& registers) {
  if (faults.empty()) return nullptr;
  const ReadWord read = reader();
  const auto steps = walk(registers);
  for (const Step& step : std::views::reverse(steps)) {
    for (const Fault& fault : std::views::reverse(faults)) {
      if (is_signal_frame(step.stack_pointer, fault.registers, read)) return &fault;
    }
  }
  return nullptr;
}

}  // namespace assay::ci::trace
