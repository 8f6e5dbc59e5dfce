// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/benchmark/measurements.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "ci/runner/suites/benchmark/documents.h"
#include "ci/runner/timing/ratio.h"
#include "support/encoding.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

using Row = nlohmann::json;

/// The rows of one benchmark.
struct Series {
  Measurement measurement;
  std::map<std::string, std::vector<double>> times;  ///< By aggregate. Repetitions have none.
};

std::string text_at(const Row& row, const char* key) {
  const auto found = row.find(key);
  return found != row.end() && found->is_string() ? found->get<std::string>() : "";
}

bool is_set(const Row& row, const char* key) {
  const auto found = row.find(key);
  return found != row.end() && found->is_boolean() && found->get<bool>();
}

double nanoseconds_in(const Row& row, const char* key) {
  static const std::map<std::string, double> units = {
      {"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  constexpr double longest = 1e18;
  const std::string unit = row.contains("time_unit") ? text_at(row, "time_unit") : "ns";
  if (!units.contains(unit))
    throw std::invalid_argument("its time_unit is none of ns, us, ms and s");
  const auto time = row.find(key);
  if (time == row.end()) throw std::invalid_argument(std::string("it has no ") + key);
  const double nanoseconds = time->is_number() ? time->get<double>() * units.at(unit) : -1;
  if (nanoseconds < 0 || nanoseconds > longest)
    throw std::invalid_argument(std::string("its ") + key + " is no length of time");
  return nanoseconds;
}

void add_row(Series& series, const Row& row, const std::string& aggregate, bool cpu_time) {
  Measurement& measurement = series.measurement;
  if (is_set(row, "error_occurred")) {
    measurement.outcome = Outcome::failed;
    measurement.message = text_at(row, "error_message");
  } else if (!is_set(row, "skipped")) {
    series.times[aggregate].push_back(nanoseconds_in(row, cpu_time ? "cpu_time" : "real_time"));
  } else if (measurement.outcome == Outcome::passed) {
    measurement.outcome = Outcome::skipped;
    measurement.message = text_at(row, "skip_message");
  }
}

/// Tells apart two benchmarks that were registered under one name.
std::string position_of(const Row& row) {
  std::string position;
  for (const char* key : {"family_index", "per_family_instance_index"}) {
    if (row.contains(key) && row[key].is_number()) position.append(row[key].dump()).append("/");
  }
  return position;
}

std::vector<Series> series_in(const Row& rows, const Place& place, bool cpu_time) {
  std::vector<Series> all;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    const std::string aggregate = text_at(row, "aggregate_name");
    // Deviations and complexities are no times.
    if (text_at(row, "run_type") == "aggregate" && aggregate != "median" && aggregate != "mean")
      continue;
    const std::string name = text_at(row, row.contains("run_name") ? "run_name" : "name");
    const auto [position, is_new] = positions.try_emplace({name, position_of(row)}, all.size());
    if (is_new) all.push_back({.measurement = {.name = name, .own_name = name}});
    try {
      if (trim(name).empty()) throw std::invalid_argument("it has no name");
      add_row(all[position->second], row, aggregate, cpu_time);
    } catch (const std::invalid_argument& error) {
      throw UserError({.place = place,
                       .cause = join({"entry", std::to_string(i + 1), "of \"benchmarks\"",
                                      "(" + shorten(name, 100) + "):", error.what()},
                                     " ")});
    }
  }
  return all;
}

Row parse(const EmbeddedJson& document, const std::string& file) {
  try {
    return Row::parse(document.text);
  } catch (const Row::parse_error& error) {
    const std::string_view read = std::string_view(document.text).substr(0, error.byte);
    const int line = document.line + static_cast<int>(std::ranges::count(trim(read), '\n'));
    throw UserError({.place = {.file = file, .line = line},
                     .cause = error.byte > document.text.size()
                                  ? "the JSON is cut short, or other output interrupts it"
                                  : "this is not JSON"});
  } catch (const Row::out_of_range&) {
    throw UserError(
        {.place = {.file = file, .line = document.line}, .cause = "a number is too large"});
  }
}

Measurement conclude(Series series) {
  for (const char* source : {"", "median", "mean"}) {
    if (series.measurement.outcome != Outcome::passed || !series.times.contains(source)) continue;
    series.measurement.nanoseconds = median_of(series.times[source]);
    break;
  }
  return std::move(series.measurement);
}

}  // namespace

std::vector<Measurement> read_measurements(std::string_view bytes, const std::string& file,
                                           bool cpu_time) {
  const auto documents = find_benchmark_documents(printable(decode_text(bytes)));
  if (documents.empty())
    throw UserError({.place = {.file = file}, .cause = "it has no JSON with \"benchmarks\""});
  std::vector<Measurement> measurements;
  std::map<std::string, int> uses;
  for (const auto& document : documents) {
    const Place place{.file = file, .line = document.line};
    const Row root = parse(document, file);
    const auto rows = root.find("benchmarks");
    if (rows == root.end() || !rows->is_array())
      throw UserError({.place = place, .cause = "the JSON has no list \"benchmarks\" at its top"});
    for (auto& series : series_in(*rows, place, cpu_time)) {
      Measurement& added = measurements.emplace_back(conclude(std::move(series)));
      if (const int use = ++uses[added.name]; use > 1)
        added.name.append(" #").append(std::to_string(use));
    }
  }
  return measurements;
}

}  // namespace assay::ci
