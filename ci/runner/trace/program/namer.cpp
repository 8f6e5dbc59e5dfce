// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/namer.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>

#include "support/files.h"

namespace assay::ci::trace {
namespace {

std::string demangle(const char* symbol) {
  if (!symbol) return {};
  // Drops a version (@@GLIBC_2.34), and a compiler's suffix (.cold, .isra.0) where a dot cannot be
  // part of the name, as it is in Go's.
  std::string name = symbol;
  name.resize(std::min(name.size(), name.find('@')));
  if (!name.starts_with("_Z")) {
    for (const char* suffix : {".cold", ".isra.", ".part.", ".constprop.", ".lto_priv."}) {
      name.resize(std::min(name.size(), name.find(suffix)));
    }
    return name;
  }
  name.resize(std::min(name.size(), name.find('.')));
  const Handle<char, std::free> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr));
  return plain ? plain.get() : name;
}

const char* text_of(Dwarf_Die* entry, unsigned attribute) {
  Dwarf_Attribute found;
  return dwarf_formstring(dwarf_attr_integrate(entry, attribute, &found));
}

Dwarf_Word number_of(Dwarf_Die* entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(entry, attribute, &found), &number);
  return number;
}

std::string function_of(Dwarf_Die* entry) {
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
    if (const char* name = text_of(entry, attribute)) return demangle(name);
  }
  return {};
}

std::string source_path(Dwarf_Die* unit, const char* file) {
  if (!file) return {};
  const char* folder = text_of(unit, DW_AT_comp_dir);
  const bool can_anchor = folder != nullptr && *folder == '/';
  return (can_anchor ? fs::path(folder) / file : fs::path(file)).lexically_normal();
}

std::string calling_file(Dwarf_Die* unit, Dwarf_Die* call) {
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(unit, &files, nullptr) != 0) return {};
  return source_path(unit,
                     dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr));
}

/// Clang writes no index of addresses by default, and libdw then finds no unit or a wrong one.
Dwarf_Die* unit_at(Dwfl_Module* module, Address address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
  if (unit && dwarf_haspc(unit, address - bias) > 0) return unit;
  unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit && dwarf_haspc(unit, address - bias) <= 0) {
    unit = dwfl_module_nextcu(module, unit, &bias);
  }
  return unit;
}

/// Adds the inlined calls around `pc`, innermost first. Whether `pc` lies below `parent`.
/// Unlike dwarf_getscopes, this looks into namespaces, where Clang puts its functions.
bool find_inlined(Dwarf_Die* parent, Address pc, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die entry;
  for (int end = dwarf_child(parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_namespace || tag == DW_TAG_module) {
      if (find_inlined(&entry, pc, calls)) return true;
    } else if (dwarf_haspc(&entry, pc) > 0) {
      find_inlined(&entry, pc, calls);
      if (tag == DW_TAG_inlined_subroutine) calls.push_back(entry);
      return true;
    }
  }
  return false;
}

Frames frames_at(Dwfl_Module* module, Address address, const std::string& module_name) {
  Frames frames;
  Frame frame{.module = module_name};
  Dwarf_Addr bias = 0;
  if (Dwarf_Die* unit = unit_at(module, address, bias)) {
    if (Dwarf_Line* line = dwarf_getsrc_die(unit, address - bias)) {
      frame.file = source_path(unit, dwarf_linesrc(line, nullptr, nullptr));
      dwarf_lineno(line, &frame.line);
    }
    std::vector<Dwarf_Die> calls;
    find_inlined(unit, address - bias, calls);
    for (Dwarf_Die& call : calls) {
      frame.function = function_of(&call);
      frames.push_back(frame);
      frame.file = calling_file(unit, &call);
      frame.line = static_cast<int>(number_of(&call, DW_AT_call_line));
    }
  }
  frame.function = demangle(dwfl_module_addrname(module, address));
  frames.push_back(std::move(frame));
  return frames;
}

std::string file_name(std::string_view path) {
  if (path.starts_with("[vdso")) return "[vdso]";  // libdw adds the process's id.
  constexpr std::string_view deleted = " (deleted)";
  if (path.ends_with(deleted)) path.remove_suffix(deleted.size());
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace

Frames Namer::name(const Stack& stack) {
  Frames frames;
  for (const Address address : stack.addresses) {
    for (Frame& frame : name(stack, address)) frames.push_back(std::move(frame));
  }
  return frames;
}

Frames Namer::name(const Stack& stack, Address address) {
  Dwfl_Module* module = dwfl_addrmodule(stack.modules.get(), address);
  Address start = 0;
  Address end = 0;
  const char* path =
      dwfl_module_info(module, nullptr, &start, &end, nullptr, nullptr, nullptr, nullptr);
  if (!path || address < start || address >= end) return {Frame{}};

  File& file = files_[{path, end - start}];
  if (!file.module) file = {.owner = stack.modules, .module = module, .start = start};
  Frames& frames = file.named[address - start];
  if (frames.empty())
    frames = frames_at(file.module, address - start + file.start, file_name(path));
  return frames;
}

}  // namespace assay::ci::trace
