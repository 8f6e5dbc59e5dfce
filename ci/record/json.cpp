// SPDX-License-Identifier: Apache-2.0
#include "ci/record/json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "ci/record/fields.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

template <typename T>
concept IsMap = requires { typename T::mapped_type; } || std::same_as<T, matrix::AxisValues>;

template <typename T>
concept IsPlain = std::is_arithmetic_v<T> || std::same_as<T, std::string>;

constexpr const auto& names_for(Outcome /*tag*/) {
  return outcome_names;
}
constexpr const auto& names_for(Stage /*tag*/) {
  return stage_names;
}
constexpr const auto& names_for(BuildStatus /*tag*/) {
  return build_status_names;
}

template <typename T>
Json write(const T& value) {
  Json json;
  if constexpr (IsPlain<T>) {
    json = value;
  } else if constexpr (std::is_enum_v<T>) {
    json = std::string(name_of(value));
  } else if constexpr (std::same_as<T, Duration>) {
    json = std::chrono::duration<double>(value).count();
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

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (IsPlain<T>) {
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto& names = names_for(value);
    const auto found = std::ranges::find(names, json.get<std::string>());
    if (found == names.end()) throw std::invalid_argument("unknown word " + json.dump());
    value = static_cast<T>(found - names.begin());
  } else if constexpr (std::same_as<T, Duration>) {
    value = Duration(std::llround(json.get<double>() * 1e6));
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
  return dump(write(record), -1);
}

template <typename Record>
Record from_json_text(std::string_view text) {
  try {
    Record record;
    read(Json::parse(text), record);
    return record;
  } catch (const std::exception& error) {
    throw WorkError({.cause = std::string("a stored record is damaged: ") + error.what()});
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
template Json to_json(const Result&);
template Json to_json(const Failure&);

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
