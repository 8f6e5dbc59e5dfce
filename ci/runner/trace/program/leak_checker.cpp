// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/leak_checker.h"

#include <fcntl.h>
#include <gelf.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "support/files.h"
#include "support/text.h"

namespace assay::ci::trace {
namespace {

using namespace std::string_view_literals;

constexpr std::array entry_points = {"__asan_init"sv, "__lsan_init"sv, "__hwasan_init"sv};
constexpr std::array libraries = {"libasan.so"sv, "liblsan.so"sv, "libclang_rt.asan"sv};
/// All that gives away a runtime linked statically into a program that was then stripped.
constexpr std::array messages = {"LeakSanitizer has encountered a fatal error"sv};

bool holds_any(std::string_view bytes, const auto& parts) {
  return !bytes.empty() && std::ranges::any_of(parts, [bytes](std::string_view part) {
    return memmem(bytes.data(), bytes.size(), part.data(), part.size()) != nullptr;
  });
}

std::string_view section(Elf* elf, std::string_view wanted) {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return {};
  for (Elf_Scn* each = elf_nextscn(elf, nullptr); each; each = elf_nextscn(elf, each)) {
    GElf_Shdr header;
    const char* name =
        gelf_getshdr(each, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
    if (!name || name != wanted) continue;
    const Elf_Data* data = elf_rawdata(each, nullptr);
    if (data && data->d_buf) return {static_cast<const char*>(data->d_buf), data->d_size};
  }
  return {};
}

/// A weak reference does not count: that is how a program asks whether it has a sanitizer.
bool has_entry_point(Elf* elf) {
  for (Elf_Scn* each = elf_nextscn(elf, nullptr); each; each = elf_nextscn(elf, each)) {
    GElf_Shdr header;
    if (!gelf_getshdr(each, &header) ||
        (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
      continue;
    Elf_Data* const data = elf_getdata(each, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      if (symbol.st_shndx == SHN_UNDEF && GELF_ST_BIND(symbol.st_info) == STB_WEAK) continue;
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name && std::ranges::count(entry_points, name) > 0) return true;
    }
  }
  return false;
}

bool is_linked_in(pid_t process) {
  elf_version(EV_CURRENT);
  const Fd file(open(proc_path(process, "exe").c_str(), O_RDONLY | O_CLOEXEC));
  const Handle<Elf, elf_end> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr));
  if (!elf) return false;
  if (holds_any(section(elf.get(), ".dynstr"), libraries) || has_entry_point(elf.get()))
    return true;
  return section(elf.get(), ".strtab").empty() &&
         holds_any(section(elf.get(), ".rodata"), messages);
}

/// The way to test an instrumented extension of an ordinary interpreter.
bool is_preloaded(pid_t process) {
  const auto variables = try_read_file(proc_path(process, "environ")).value_or("");
  return std::ranges::any_of(split(variables, '\0'), [](std::string_view variable) {
    return variable.starts_with("LD_PRELOAD=") && holds_any(variable, libraries);
  });
}

}  // namespace

bool LeakCheckerSearch::found_in(pid_t process, const ProgramId& program) {
  const auto [entry, is_new] = known_.try_emplace(program);
  if (is_new) entry->second = is_linked_in(process);
  return entry->second || is_preloaded(process);
}

}  // namespace assay::ci::trace
