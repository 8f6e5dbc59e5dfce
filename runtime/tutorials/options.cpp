// SPDX-License-Identifier: Apache-2.0
#include "tutorials/options.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <stdexcept>

#include "core/text.h"

namespace oprt::tutorial {
namespace {

namespace fs = std::filesystem;

constexpr int largest_count = 1'000'000;

std::optional<int> parse_count(std::string_view text) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (count < 1 || count > largest_count) return std::nullopt;
  return count;
}

std::string needs(const Flag& flag) {
  if (flag.value == Value::count) {
    return concat(flag.name, " needs a whole number from 1 to ", largest_count);
  }
  if (flag.value == Value::new_file)
    return concat(flag.name, " needs a file in a folder that exists");
  return concat(flag.name, " needs a ", flag.value == Value::file ? "file" : "folder",
                " that exists");
}

bool is_valid(Value value, std::string_view text) {
  const fs::path path = text;
  std::error_code ignored;
  if (value == Value::count) return parse_count(text).has_value();
  if (value == Value::folder) return fs::is_directory(path, ignored);
  if (text.empty() || fs::is_directory(path, ignored)) return false;
  if (value == Value::file) return fs::exists(path, ignored);
  return !path.has_parent_path() || fs::is_directory(path.parent_path(), ignored);
}

void prepare(const Options& options, const std::vector<Flag>& flags) {
  std::error_code error;
  fs::create_directories(options.out, error);
  if (error) {
    throw std::runtime_error(
        concat("cannot make the folder '", options.out.string(), "': ", error.message()));
  }
  for (const Flag& flag : flags) {
    const auto found = options.given.find(flag.name);
    if (found == options.given.end() || is_valid(flag.value, found->second)) continue;
    throw std::runtime_error(concat(needs(flag), ", but got '", found->second, "'"));
  }
}

std::string_view placeholder(Value value) {
  if (value == Value::count) return "N";
  return value == Value::folder ? "DIR" : "FILE";
}

std::string help_line(std::string usage, std::string_view help) {
  usage.resize(std::max<std::size_t>(usage.size(), 14), ' ');
  return concat("  ", usage, "  ", help, "\n");
}

}  // namespace

std::optional<fs::path> Options::path(std::string_view flag) const {
  const auto found = given.find(flag);
  if (found == given.end()) return std::nullopt;
  return found->second;
}

std::optional<int> Options::count(std::string_view flag) const {
  const auto found = given.find(flag);
  return found == given.end() ? std::nullopt : parse_count(found->second);
}

void Options::save(std::string_view name, const Picture& picture) const {
  picture.save_png(out / name);
  std::printf("Wrote %s\n", (out / name).c_str());
}

std::optional<Options> parse_options(const std::vector<std::string_view>& words,
                                     const std::vector<Flag>& flags, bool takes_image) {
  Options options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const auto flag = std::ranges::find(flags, word, &Flag::name);
    if (word == "--help" || word == "-h") return std::nullopt;
    if (word == "--quick") {
      options.quick = true;
    } else if (word == "--out") {
      if (++i == words.size()) throw std::runtime_error("--out needs a folder");
      options.out = words[i];
    } else if (flag != flags.end()) {
      if (++i == words.size()) throw std::runtime_error(needs(*flag));
      options.given[flag->name] = words[i];
    } else if (word.starts_with('-') || options.image || !takes_image) {
      throw std::runtime_error(concat("unexpected argument '", word, "'; see --help"));
    } else {
      options.image = Picture::load(word);
    }
  }
  prepare(options, flags);
  return options;
}

std::string describe_options(const std::vector<Flag>& flags, const char* image) {
  std::string text = image ? help_line("IMAGE", image) : "";
  for (const Flag& flag : flags) {
    text += help_line(concat(flag.name, " ", placeholder(flag.value)), flag.help);
  }
  return concat(text, help_line("--quick", "Use a small size"),
                help_line("--out DIR", "Where to write the picture (default: the current folder)"),
                help_line("-h, --help", "Print this help"));
}

}  // namespace oprt::tutorial
