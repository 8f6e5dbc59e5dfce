// SPDX-License-Identifier: Apache-2.0
#include "cli/bench/report.h"

#include <cctype>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

namespace oprt::cli {
namespace {

/// A model's name comes from its file, and must stay text in a table.
std::string escaped(std::string_view name) {
  std::string text;
  for (const char c : name) {
    if (std::string_view("\\`*|<>[]&~").find(c) != std::string_view::npos) text += '\\';
    text += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
  }
  return text;
}

std::string with_unit(Microseconds time) {
  const bool is_long = time.count() >= 1000;
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << time.count() / (is_long ? 1000 : 1)
       << (is_long ? " ms" : " µs");
  return text.str();
}

}  // namespace

void print_markdown(const BenchContext& context, const std::vector<Timing>& timings,
                    std::ostream& out) {
  std::ostringstream table;
  const char* separator = "";
  for (const auto& [key, value] : context) {
    table << std::exchange(separator, ", ") << key << " " << value;
  }
  table << "\n\n| Benchmark | Median | p90 | p99 | Peak memory |\n|---|--:|--:|--:|--:|\n"
        << std::fixed << std::setprecision(1);
  for (const Timing& t : timings) {
    table << "| " << escaped(t.name) << " | " << with_unit(t.median) << " | " << with_unit(t.p90)
          << " | " << with_unit(t.p99) << " | " << static_cast<double>(t.peak_bytes) / 0x1p20
          << " MiB |\n";
  }
  out << table.str();
}

void print_benchmark_json(const BenchContext& context, const std::vector<Timing>& timings,
                          std::ostream& out) {
  using Json = nlohmann::json;
  Json document{{"context", context}, {"benchmarks", Json::array()}};
  document["context"]["num_cpus"] = std::thread::hardware_concurrency();
  for (const Timing& t : timings) {
    document["benchmarks"].push_back({{"name", t.name},
                                      {"family_index", document["benchmarks"].size()},
                                      {"per_family_instance_index", 0},
                                      {"run_name", t.name},
                                      {"run_type", "iteration"},
                                      {"repetitions", 1},
                                      {"repetition_index", 0},
                                      {"threads", 1},
                                      {"iterations", t.runs},
                                      {"real_time", t.median.count()},
                                      {"cpu_time", t.processor.count()},
                                      {"time_unit", "us"},
                                      {"p90", t.p90.count()},
                                      {"p99", t.p99.count()},
                                      {"peak_bytes", t.peak_bytes}});
  }
  out << document.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
}

}  // namespace oprt::cli
