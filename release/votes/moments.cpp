// SPDX-License-Identifier: Apache-2.0
#include "release/votes/moments.h"

#include <array>
#include <chrono>
#include <ctime>
#include <map>

#include "support/regex.h"
#include "support/text.h"

namespace assay::release {
namespace {

namespace chrono = std::chrono;

constexpr Moment minute = 60;
constexpr Moment hour = 60 * minute;
constexpr Moment day = 24 * hour;

int number(std::string_view digits) {
  return parse_integer<int>(digits).value_or(0);
}

struct Date {
  int year = 0;  ///< 0 if not given.
  int month = 0;
  int day = 0;
};

int month_named(std::string_view name) {
  return static_cast<int>(std::string_view("jan feb mar apr may jun jul aug sep oct nov dec")
                              .find(name.substr(0, 3)) /
                          4) +
         1;
}

std::optional<Date> date_in(std::string_view text) {
  static const std::string months =
      "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
      "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
  static const std::string year = R"((?:[^+-]{0,24}?\b((?:19|20)\d\d)\b)?)";
  static const Regex year_first(R"(((?:19|20)\d\d)(?:[-/.]|年)(\d\d?)(?:[-/.]|月)(\d\d?))");
  static const Regex day_first(R"((?:^|[^:\d])(\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?)" + months +
                               R"(\b-?)" + year);
  static const Regex month_first(R"(\b)" + months + R"(\.? +(?:the )?(\d\d?)(?:st|nd|rd|th)?\b)" +
                                 year);
  static const Regex year_last(R"(\b(\d\d?)([/.])(\d\d?)[/.]((?:19|20)\d\d)\b)");
  if (const auto m = year_first.first(text)) {
    return Date{number((*m)[1]), number((*m)[2]), number((*m)[3])};
  }
  if (const auto m = month_first.first(text)) {
    return Date{number((*m)[3]), month_named((*m)[1]), number((*m)[2])};
  }
  if (const auto m = day_first.first(text)) {
    return Date{number((*m)[3]), month_named((*m)[2]), number((*m)[1])};
  }
  const auto m = year_last.first(text);
  if (!m) return std::nullopt;
  const int first = number((*m)[1]);
  const int second = number((*m)[3]);
  if ((*m)[2] == "." || first > 12 || first == second) return Date{number((*m)[4]), second, first};
  if (second > 12) return Date{number((*m)[4]), first, second};
  return std::nullopt;
}

std::optional<Moment> start_of(const Date& date) {
  const chrono::year_month_day civil{chrono::year(date.year),
                                     chrono::month(static_cast<unsigned>(date.month)),
                                     chrono::day(static_cast<unsigned>(date.day))};
  if (!civil.ok()) return std::nullopt;
  return chrono::sys_days(civil).time_since_epoch().count() * day;
}

std::optional<Moment> next_weekday(std::string_view text, Moment after) {
  static const Regex weekday(R"(\b(sun|mon|tue|wed|thu|fri|sat)(?:s|nes|rs|ur)?day\b)");
  const auto match = weekday.first(text);
  if (!match) return std::nullopt;
  const chrono::weekday wanted(
      static_cast<unsigned>(std::string_view("sun mon tue wed thu fri sat").find((*match)[1]) / 4));
  const chrono::sys_days tomorrow(chrono::days(after / day + 1));
  return (tomorrow + (wanted - chrono::weekday(tomorrow))).time_since_epoch().count() * day;
}

std::optional<Moment> day_in(std::string_view text, std::optional<Moment> after) {
  auto date = date_in(text);
  if (date && date->year != 0) return start_of(*date);
  if (!after) return std::nullopt;
  if (!date) return next_weekday(text, *after);
  date->year =
      static_cast<int>(chrono::year_month_day(chrono::sys_days(chrono::days(*after / day))).year());
  // Only the turn of the year moves it on: a date just past is a slip, not one a year away.
  if (start_of(*date).value_or(*after) < *after - 180 * day) ++date->year;
  return start_of(*date);
}

std::optional<Moment> time_in(std::string_view text) {
  static const Regex clock(
      R"((?:^|[^\d:+-])(?:(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b)?|(\d\d?) ?([ap])\.?m\b))");
  const auto m = clock.first(text);
  if (!m) return contains(text, " noon") ? std::optional(12 * hour) : std::nullopt;
  const bool bare_hour = (*m)[1].empty();
  const std::string_view half = (*m)[bare_hour ? 6 : 4];
  int hours = number((*m)[bare_hour ? 5 : 1]);
  if (hours > 24 || number((*m)[2]) > 59) return std::nullopt;
  if (!half.empty()) hours = hours % 12 + (half == "p" ? 12 : 0);
  return hours * hour + number((*m)[2]) * minute + number((*m)[3]);
}

/// How far ahead of UTC. Names that mean several zones, such as CST and IST, are not known. One
/// that does not say whether it is summer is taken as winter, which is the later.
std::optional<Moment> zone_in(std::string_view text) {
  static const Regex offset(R"((?:utc|gmt|:\d\d(?:\.\d+)?|[ap]m) ?([+-])(\d\d?):?(\d\d)?\b)");
  static const Regex name(
      R"((?:\b|\d)(z|utc|gmt|p[sd]?t|pacific|m[sd]t|cdt|e[sd]?t|eastern|bst|ces?t|ees?t|msk|sgt|)"
      R"(hkt|beijing|jst|kst|ae[sd]t|aoe)\b)");
  static const std::map<std::string_view, int> hours = {
      {"z", 0},    {"utc", 0},   {"gmt", 0},      {"pst", -8},     {"pdt", -7}, {"pt", -8},
      {"mst", -7}, {"mdt", -6},  {"pacific", -8}, {"cdt", -5},     {"est", -5}, {"edt", -4},
      {"et", -5},  {"bst", 1},   {"cet", 1},      {"eastern", -5}, {"cest", 2}, {"eet", 2},
      {"eest", 3}, {"msk", 3},   {"sgt", 8},      {"beijing", 8},  {"hkt", 8},  {"jst", 9},
      {"kst", 9},  {"aest", 10}, {"aedt", 11},    {"aoe", -12}};
  if (const auto m = offset.first(text)) {
    return ((*m)[1] == "-" ? -1 : 1) * (number((*m)[2]) * hour + number((*m)[3]) * minute);
  }
  if (const auto m = name.first(text)) return hours.at((*m)[1]) * hour;
  return std::nullopt;
}

std::string formatted(Moment moment, const char* format) {
  const auto seconds = static_cast<std::time_t>(moment);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

std::optional<Moment> find_moment(std::string_view text, Missing missing,
                                  std::optional<Moment> after) {
  const std::string lower = to_lower(text);
  const auto start = day_in(lower, after);
  if (!start) return std::nullopt;
  const bool latest = missing == Missing::latest;
  return *start + time_in(lower).value_or(latest ? day : 0) -
         zone_in(lower).value_or(latest ? -12 * hour : 0);
}

std::string spoken_text(Moment moment) {
  return formatted(moment, "%A %Y-%m-%d %H:%M UTC");
}

}  // namespace assay::release
