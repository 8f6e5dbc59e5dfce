// SPDX-License-Identifier: Apache-2.0
#include "support/units.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ctime>
#include <map>

#include "support/text.h"

namespace assay {
namespace {

using Units = std::map<std::string_view, double>;

/// The sum of the "number unit" terms in `input`. Only a lone term may leave its unit out.
std::optional<double> parse_quantity(std::string_view input, const Units& units, double limit) {
  const std::string lower = to_lower(trim(input));
  std::string_view text = lower;
  std::optional<double> total;
  while (!text.empty()) {
    double number = 0;
    const auto [end, error] =
        std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
    if (error != std::errc() || !std::isfinite(number) || std::signbit(number)) return {};
    text = trim({end, text.end()});
    const auto name = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    text = trim(text.substr(name.size()));
    const auto unit = units.find(name);
    if (unit == units.end() || (name.empty() && (total || !text.empty()))) return {};
    total = total.value_or(0) + number * unit->second;
  }
  return total && *total <= limit ? total : std::nullopt;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  static const Units units = {{"", 1e6},  {"ms", 1e3},  {"s", 1e6},  {"sec", 1e6},
                              {"m", 6e7}, {"min", 6e7}, {"h", 3.6e9}};
  const auto microseconds = parse_quantity(text, units, 365 * 24 * 3.6e9);
  if (!microseconds) return std::nullopt;
  return Duration(std::llround(*microseconds));
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  static const Units units = {{"", 1},         {"b", 1},       {"kb", 1e3},     {"mb", 1e6},
                              {"gb", 1e9},     {"tb", 1e12},   {"k", 0x1p10},   {"m", 0x1p20},
                              {"g", 0x1p30},   {"t", 0x1p40},  {"kib", 0x1p10}, {"mib", 0x1p20},
                              {"gib", 0x1p30}, {"tib", 0x1p40}};
  const auto bytes = parse_quantity(text, units, 0x1p62);
  if (!bytes) return std::nullopt;
  return static_cast<std::uint64_t>(*bytes);
}

std::string format_duration(Duration duration) {
  const auto milliseconds = duration.count() / 1000;
  const auto seconds = milliseconds / 1000;
  if (seconds == 0) return fmt::format("{}ms", milliseconds);
  if (seconds < 10 && milliseconds % 1000 >= 100) {
    return fmt::format("{}.{}s", seconds, milliseconds % 1000 / 100);
  }
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m {}s", seconds / 60, seconds % 60);
  return fmt::format("{}h {}m", seconds / 3600, seconds / 60 % 60);
}

std::string format_size(std::uint64_t bytes) {
  constexpr std::array names = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; ++unit) value /= 1024;
  return fmt::format("{:g} {}", std::round(value * 10) / 10, names.at(unit));
}

std::string utc_now() {
  return utc_time(std::time(nullptr));
}

std::string utc_time(std::int64_t seconds) {
  const std::time_t moment = seconds;
  std::tm parts{};
  gmtime_r(&moment, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

}  // namespace assay
