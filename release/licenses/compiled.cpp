// SPDX-License-Identifier: Apache-2.0
#include "release/licenses/compiled.h"

#include <array>

#include "release/licenses/words.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay::release::licenses {
namespace {

using namespace std::string_view_literals;

struct Magic {
  std::string_view bytes;
  Content content;
};

constexpr auto magics = std::to_array<Magic>({
    {"\177ELF", Content::elf},
    {"\xFE\xED\xFA\xCE", Content::mach_o},
    {"\xFE\xED\xFA\xCF", Content::mach_o},
    {"\xCE\xFA\xED\xFE", Content::mach_o},
    {"\xCF\xFA\xED\xFE", Content::mach_o},
    {"\0asm"sv, Content::wasm},
    {"dex\n0", Content::dex},
    {"BC\xC0\xDE", Content::bitcode},
    {"\xDE\xC0\x17\x0B", Content::bitcode},
    {"\x50\xED\x55\xBA", Content::fatbin},
    {"\xB1\x43\x62\x46", Content::fatbin},
    {"\x03\x02\x23\x07", Content::spirv},
    {"\033Lua", Content::lua},
    {"\033LJ", Content::lua},
    {"gpch", Content::pch},
    {"CPCH", Content::pch},
    {"wOFF", Content::font},
    {"wOF2", Content::font},
    {"OTTO", Content::font},
    {"\0\1\0\0\0"sv, Content::font},
    {"\x1F\x8B", Content::archive},
    {"\3757zXZ", Content::archive},
    {"BZh", Content::archive},
    {"\x28\xB5\x2F\xFD", Content::archive},
    {"7z\xBC\xAF", Content::archive},
    {"\xED\xAB\xEE\xDB", Content::package},
});

std::string_view bytes_at(std::string_view head, std::size_t at, std::size_t count) {
  return at <= head.size() ? head.substr(at, count) : std::string_view();
}

/// A little-endian number.
std::size_t number_at(std::string_view head, std::size_t at, std::size_t width) {
  std::size_t number = 0;
  std::size_t shift = 0;
  for (const char byte : bytes_at(head, at, width)) {
    number |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return number;
}

bool is_pyc(std::string_view head) {
  const std::size_t version = number_at(head, 0, 2);
  return bytes_at(head, 2, 2) == "\r\n" &&
         ((version >= 3000 && version < 4000) || (version >= 62011 && version <= 62211));
}

bool is_coff(std::string_view head) {
  const std::size_t machine = number_at(head, 0, 2);
  return (machine == 0x8664 || machine == 0x14C || machine == 0xAA64) &&
         number_at(head, 16, 2) == 0 && bytes_at(head, 20, 1) == ".";
}

/// Entries are found by their marks, because a streamed zip does not say how long each is.
Content zip_content(std::string_view head, bool is_whole) {
  constexpr std::string_view mark = "PK\3\4";
  Content content = is_whole ? Content::data : Content::archive;
  for (auto at = head.find(mark); at != std::string_view::npos; at = head.find(mark, at + 4)) {
    const auto name =
        bytes_at(head, at + 30, std::min<std::size_t>(number_at(head, at + 26, 2), 512));
    const auto extension = name.substr(name.rfind('.') + 1);
    if (contains(name, ".so.") ||
        (extension != name &&
         is_one_of(extension, " class so dll dylib pyd pyc exe o a dex wasm "))) {
      return Content::compiled_zip;
    }
    // Its name alone cannot show that this is no program.
    const bool is_bare = !name.ends_with('/') && (extension == name || contains(extension, "/"));
    if (content == Content::data &&
        (is_bare || is_one_of(extension, " zip tar gz tgz xz bz2 zst 7z whl war ")))
      content = Content::archive;
    if (name.ends_with(".jar") || name.ends_with(".dist-info/WHEEL") ||
        (name == "META-INF/MANIFEST.MF" && !is_whole)) {
      content = Content::package;
    }
  }
  return content;
}

/// Whether it has a byte that no text has. Text in UTF-16 has to be decoded first.
bool is_binary(std::string_view head) {
  return head.substr(0, 1024).find('\0') != std::string_view::npos || head.starts_with("\177ELF");
}

}  // namespace

Content content_of(std::string_view head, std::uint64_t size) {
  if (head.starts_with("!<arch>\n")) return Content::ar;
  if (head.starts_with("PK\3\4")) return zip_content(head, head.size() >= size);
  if (!is_binary(head)) return Content::text;
  for (const auto& [bytes, content] : magics) {
    if (head.starts_with(bytes)) return content;
  }
  // Where a class has its version, a universal Mach-O file has a small count.
  if (head.starts_with("\xCA\xFE\xBA\xBE")) {
    return number_at(head, 7, 1) >= 45 ? Content::java_class : Content::mach_o;
  }
  if (head.starts_with("MZ") && bytes_at(head, number_at(head, 60, 4), 4) == "PE\0\0"sv) {
    return Content::pe;
  }
  if (head.starts_with("FOR1") && bytes_at(head, 8, 4) == "BEAM") return Content::beam;
  if (is_pyc(head)) return Content::pyc;
  if (is_coff(head)) return Content::coff;
  if (bytes_at(head, 257, 5) == "ustar") return Content::archive;
  return head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF") ? Content::text
                                                                      : Content::data;
}

std::string_view describe(Content content) {
  constexpr auto descriptions =
      std::to_array<std::string_view>({"text",
                                       "data",
                                       "a font",
                                       "an archive",
                                       "a built package",
                                       "an ELF program, library or object file",
                                       "a Windows program or library",
                                       "a Windows object file",
                                       "a Mach-O program, library or object file",
                                       "a static library",
                                       "a Java class",
                                       "Android bytecode",
                                       "Python bytecode",
                                       "a WebAssembly module",
                                       "LLVM bitcode",
                                       "a CUDA fat binary",
                                       "a SPIR-V module",
                                       "Lua bytecode",
                                       "Erlang bytecode",
                                       "a precompiled header",
                                       "a jar, wheel or zip of compiled files"});
  static_assert(descriptions.size() == static_cast<std::size_t>(Content::compiled_zip) + 1);
  return descriptions.at(static_cast<std::size_t>(content));
}

bool is_nvidia_library(std::string_view name) {
  // A wheel's repair tool puts a digest after the name.
  static const Regex library(
      R"((?i)\A(?:lib)?(?:cuda|cudart|cudadevrt|cudnn\w*|cublas(?:lt)?|cufftw?|curand|cusolver(?:mg)?|)"
      R"(cusparse(?:lt)?|cupti|cutensor|nvrtc(?:-builtins)?|nvjitlink|nvjpeg|nvblas|nvinfer\w*|)"
      R"(npp[cis][a-z]{0,3})(?:_static|64_[\d_]+)?(?:-[0-9a-f]{6,})?(?:\.\d+)*\.(?:so|a|dll|lib|dylib)\b)");
  return library.found_in(name);
}

}  // namespace assay::release::licenses
