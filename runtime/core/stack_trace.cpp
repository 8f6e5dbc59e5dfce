// SPDX-License-Identifier: Apache-2.0
#include "core/stack_trace.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <memory>

#include "core/debug_info.h"
#include "core/text.h"

namespace oprt {
namespace {

std::string hexadecimal(std::uintptr_t value) {
  std::array<char, 16> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
  return concat("0x", std::string_view(digits.data(), end));
}

std::string readable_name(std::string symbol) {
  if (symbol.empty()) return "??";
  if (!symbol.starts_with("_Z")) return symbol;
  // The optimiser's suffixes, such as ".cold", name the same function.
  symbol.resize(std::min(symbol.size(), symbol.find('.')));
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string program_path() {
  std::array<char, PATH_MAX> path{};
  return readlink("/proc/self/exe", path.data(), path.size() - 1) > 0 ? path.data() : "??";
}

/// What the dynamic loader knows, which is there even in a stripped program.
struct LoaderInfo {
  std::string symbol;
  std::string place = "(unknown module)";
};

LoaderInfo ask_loader(std::uintptr_t address) {
  Dl_info info{};
  void* extra = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is looked up, never dereferenced.
  if (dladdr1(reinterpret_cast<void*>(address), &info, &extra, RTLD_DL_LINKMAP) == 0) return {};
  const auto* module = static_cast<const link_map*>(extra);
  const std::string path = *module->l_name == '\0' ? program_path() : module->l_name;
  return {.symbol = info.dli_sname ? info.dli_sname : "",
          .place = concat("(", path, "+", hexadecimal(address - module->l_addr), ")")};
}

}  // namespace

std::vector<std::uintptr_t> capture_stack(const void* first) {
  std::array<void*, 64> frames{};
  const std::span found(frames.data(), backtrace(frames.data(), frames.size()));
  auto frame = std::ranges::find(found, first);
  if (frame == found.end()) frame = found.begin();
  std::vector<std::uintptr_t> addresses;
  for (; frame != found.end(); ++frame) {
    addresses.push_back(reinterpret_cast<std::uintptr_t>(*frame));
  }
  return addresses;
}

std::string format_stack(std::span<const std::uintptr_t> return_addresses) {
  std::string text = "Stack trace:";
  int number = 0;
  for (const std::uintptr_t return_address : return_addresses) {
    const std::uintptr_t address = return_address - 1;  // Inside the call, so on the call's line.
    const LoaderInfo loader = ask_loader(address);
    std::vector<SourceFrame> frames = source_frames(address);
    if (frames.empty()) frames.emplace_back();
    if (frames.back().symbol.empty()) frames.back().symbol = loader.symbol;
    for (const SourceFrame& frame : frames) {
      text +=
          concat("\n  #", number++, " ", hexadecimal(address), " in ", readable_name(frame.symbol),
                 " ", frame.line > 0 ? concat(frame.file, ":", frame.line) : loader.place);
    }
  }
  return text;
}

}  // namespace oprt
