// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/machine.h"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>

#include "support/process.h"
#include "support/regex.h"

namespace assay::ci {
namespace {

std::string field_of(const fs::path& file, std::string_view pattern) {
  const std::string text = try_read_file(file).value_or("");
  const auto match = Regex(pattern).first(text);
  return match ? std::string((*match)[1]) : "";
}

/// Nothing for a missing file, and for "max" or -1, which mean no limit.
std::optional<std::uint64_t> number_in(const fs::path& file, std::size_t position = 0) {
  const std::string text = try_read_file(file).value_or("");
  const auto words = split(trim(text), ' ');
  return position < words.size() ? parse_integer<std::uint64_t>(words[position]) : std::nullopt;
}

void limit_cpus(Machine& machine, std::optional<std::uint64_t> quota,
                std::optional<std::uint64_t> period) {
  if (!quota || period.value_or(0) == 0) return;
  const auto share = std::max<std::uint64_t>(1, (*quota + *period - 1) / *period);
  machine.cpus = static_cast<int>(std::min<std::uint64_t>(machine.cpus, share));
}

/// Applies the limits of this process's control groups, of either version, and of their parents.
void apply_control_groups(Machine& machine) {
  const std::string groups = try_read_file("/proc/self/cgroup").value_or("");
  for (const auto line : split_lines(groups)) {
    const auto fields = split(line, ':');
    if (fields.size() < 3 || !fields[2].starts_with('/')) continue;
    for (fs::path group = fields[2];; group = group.parent_path()) {
      const fs::path dir = fs::path("/sys/fs/cgroup") / fields[1] / group.relative_path();
      limit_cpus(machine, number_in(dir / "cpu.max"), number_in(dir / "cpu.max", 1));
      limit_cpus(machine, number_in(dir / "cpu.cfs_quota_us"),
                 number_in(dir / "cpu.cfs_period_us"));
      for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
        machine.memory = std::min(machine.memory, number_in(dir / name).value_or(machine.memory));
      }
      if (!group.has_relative_path()) break;
    }
  }
}

Strings visible_gpus(const Environment& environment) {
  static const Regex listed(R"(^GPU (\d+): (.*?)(?: \(UUID: ([^)]*)\))?$)");
  const Captured listing = capture({.argv = {"nvidia-smi", "-L"}, .env = environment});
  const auto chosen = environment.find("CUDA_VISIBLE_DEVICES");
  Strings gpus;
  for (const auto line : split_lines(listing.out)) {
    const auto match = listed.first(line);
    if (listing.status != 0 || !match) continue;
    const auto names_it = [&](std::string_view word) {
      return word == (*match)[1] || (word.starts_with("GPU-") && (*match)[3].starts_with(word));
    };
    if (chosen == environment.end() || std::ranges::any_of(split(chosen->second, ','), names_it)) {
      gpus.emplace_back((*match)[2]);
    }
  }
  return gpus;
}

}  // namespace

Machine probe_machine(const Environment& environment) {
  utsname names{};
  uname(&names);
  Machine machine{
      .host = names.nodename,
      .system = field_of("/etc/os-release", R"re(^PRETTY_NAME="?([^"\n]*))re"),
      .kernel = std::string(names.sysname) + " " + names.release,
      .architecture = names.machine,
      .cpu = field_of("/proc/cpuinfo", R"(^model name\s*: (.*))"),
      .cpus = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)),
      .memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)),
      .gpus = visible_gpus(environment)};
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    machine.cpus = CPU_COUNT(&allowed);
  }
  apply_control_groups(machine);
  return machine;
}

}  // namespace assay::ci
