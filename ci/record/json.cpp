// SPDX-License-Identifier: Apache-2.0
#include "ci/record/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "ci/record/verification_fields.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

template <typename T>
concept IsMap = requires { typename T::mapped_type; } || std::same_as<T, matrix::AxisValues>;

template <typename T>
concept IsPlain = std::is_arithmetic_v<T> || std::same_as<T, std::string>;

/// A record that may be absent, and is then left out.
template <typename T>
concept IsShared = requires { typename T::element_type; };

constexpr const auto& names_for(Outcome /*tag*/) {
  return outcome_names;
}
constexpr const auto& names_for(Stage /*tag*/) {
  return stage_names;
}
constexpr const auto& names_for(BuildStatus /*tag*/) {
  return build_status_names;
}
constexpr const auto& names_for(Pace /*tag*/) {
  return pace_names;
}
constexpr const auto& names_for(Severity /*tag*/) {
  return severity_names;
}
constexpr const auto& names_for(CheckStatus /*tag*/) {
  return check_status_names;
}

template <typename T>
Json write(const T& value) {
  Json json;
  if constexpr (IsPlain<T>) {
    json = value;
  } else if constexpr (std::is_enum_v<T>) {
    json = std::string(name_of(value));
  } else if constexpr (std::same_as<T, Duration>) {
    json = seconds_in(value);
  } else if constexpr (IsMap<T>) {
    json = Json::object();
    for (const auto& [key, item] : value) json[key] = item;
  } else if constexpr (std::ranges::range<T>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(write(item));
  } else {
    visit_fields(value, [&](const char* key, const auto& member) { json[key] = write(member); });
  }
  return json;
}

void append_string(std::string& text, std::string_view value) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(value, is_plain)) {
    text.append(1, '"').append(value).append(1, '"');
  } else {
    text += dump(Json(std::string(value)), -1);
  }
}

void append_seconds(std::string& text, Duration duration) {
  std::array<char, 40> digits{};
  const double seconds = seconds_in(duration);
  text.append(digits.data(),
              std::to_chars(digits.begin(), digits.end(), seconds, std::chars_format::fixed).ptr);
}

/// Whether a member can be left out. No record has a member whose default is text or true.
template <typename T>
bool is_blank(const T& value) {
  if constexpr (std::ranges::range<T>) {
    return value.empty();
  } else if constexpr (std::same_as<T, bool> || IsShared<T>) {
    return !value;
  } else if constexpr (std::same_as<T, double>) {
    return value == 0;
  } else {
    return false;
  }
}

template <typename T>
bool is_left_out(const T& member, bool is_terse) {
  return (is_terse || std::same_as<T, double>) && is_blank(member);
}

std::string number_text(std::integral auto number) {
  return std::to_string(number);
}

/// With all the digits that it takes to read it back.
std::string number_text(double number) {
  return Json(number).dump();
}

template <typename T>
void append(std::string& text, const T& value, bool is_terse) {
  const char* separator = "";
  const auto next = [&]() -> std::string& { return text += std::exchange(separator, ","); };
  if constexpr (std::same_as<T, std::string>) {
    append_string(text, value);
  } else if constexpr (std::same_as<T, bool>) {
    text += value ? "true" : "false";
  } else if constexpr (std::is_arithmetic_v<T>) {
    text += number_text(value);
  } else if constexpr (std::is_enum_v<T>) {
    append_string(text, name_of(value));
  } else if constexpr (std::same_as<T, Duration>) {
    append_seconds(text, value);
  } else if constexpr (IsShared<T>) {
    append(text, *value, is_terse);  // Only terse records have one, and leave out a null.
  } else if constexpr (IsMap<T>) {
    text += '{';
    for (const auto& [key, item] : value) {
      append_string(next(), key);
      append_string(text += ':', item);
    }
    text += '}';
  } else if constexpr (std::ranges::range<T>) {
    text += '[';
    for (const auto& item : value) append(next(), item, is_terse);
    text += ']';
  } else {
    text += '{';
    visit_fields(value, [&]<typename Member>(const char* key, const Member& member) {
      if (is_left_out(member, is_terse)) return;
      next().append(1, '"').append(key).append("\":");
      if (std::same_as<Member, std::string> && is_blank(member)) {
        text += "null";
      } else {
        append(text, member, is_terse);
      }
    });
    text += '}';
  }
}

/// The library would cut a number down to fit, or worse.
template <typename Integer>
Integer read_integer(const Json& json) {
  const bool fits =
      json.is_number_unsigned()
          ? std::in_range<Integer>(json.get<std::uint64_t>())
          : json.is_number_integer() && std::in_range<Integer>(json.get<std::int64_t>());
  if (!fits) throw std::invalid_argument("a whole number is of another type, or out of range");
  return json.get<Integer>();
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (std::is_integral_v<T> && !std::same_as<T, bool>) {
    value = read_integer<T>(json);
  } else if constexpr (IsPlain<T>) {
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto& names = names_for(value);
    const auto found = std::ranges::find(names, json.get<std::string>());
    if (found == names.end()) throw std::invalid_argument("unknown word " + json.dump());
    value = static_cast<T>(found - names.begin());
  } else if constexpr (std::same_as<T, Duration>) {
    constexpr double most_seconds = 1e9;  // Leaves room to add them up.
    const double seconds = std::clamp(json.get<double>(), -most_seconds, most_seconds);
    value = Duration(std::llround(seconds * 1e6));
  } else if constexpr (IsShared<T>) {
    std::remove_const_t<typename T::element_type> record;
    read(json, record);
    value = std::make_shared<typename T::element_type>(std::move(record));
  } else if constexpr (IsMap<T>) {
    for (const auto& item : json.items()) {
      value.insert(value.end(), {item.key(), item.value().get<std::string>()});
    }
  } else if constexpr (std::ranges::range<T>) {
    for (const auto& item : json) read(item, value.emplace_back());
  } else {
    visit_fields(value, [&](const char* key, auto& member) {
      if (const auto found = json.find(key); found != json.end()) read(*found, member);
    });
  }
}

}  // namespace

template <typename Record>
Json to_json(const Record& record) {
  return write(record);
}

template <typename Record>
std::string to_json_text(const Record& record) {
  std::string text;
  append(text, record, true);
  return text;
}

void append_json(std::string& text, const Result& result) {
  append(text, result, false);
}

template <typename Record>
Record from_json_text(std::string_view text) {
  try {
    Record record;
    read(Json::parse(text), record);
    return record;
  } catch (const std::exception& error) {
    throw WorkError(
        {.cause = std::string("a stored record is damaged: ") + error.what(),
         .hint = "use another --state-dir, or remove the stored runs with 'assay clean --all'"});
  }
}

Json values_to_json(const matrix::AxisValues& values) {
  return write(values);
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template Json to_json(const Machine&);
template Json to_json(const Build&);
template Json to_json(const Failure&);
template Json to_json(const Timing&);
template Json to_json(const Verification&);

template std::string to_json_text(const RunStart&);
template std::string to_json_text(const RunEnd&);
template std::string to_json_text(const Build&);
template std::string to_json_text(const Batch&);
template std::string to_json_text(const Result&);
template std::string to_json_text(const Failure&);

template RunStart from_json_text(std::string_view);
template RunEnd from_json_text(std::string_view);
template Build from_json_text(std::string_view);
template Batch from_json_text(std::string_view);
template Result from_json_text(std::string_view);
template Failure from_json_text(std::string_view);

}  // namespace assay::ci
