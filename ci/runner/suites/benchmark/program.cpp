// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/benchmark/program.h"

#include "ci/runner/suites/benchmark/documents.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

/// A POSIX extended expression, in which only special characters may be escaped.
std::string filter_for(std::string_view name) {
  std::string filter = "^";
  for (const char c : name) {
    if (contains(R"(.[\()*+?{|^$)", {&c, 1})) filter += '\\';
    filter += c;
  }
  return filter + "$";
}

std::string content_of(const fs::path& file) {
  constexpr std::uintmax_t largest = std::uintmax_t{256} << 20U;
  std::error_code error;
  if (const auto size = fs::file_size(file, error); !error && size > largest) {
    throw UserError(
        {.place = {.file = file}, .cause = "it is larger than " + format_size(largest)});
  }
  return try_read_file(file).value_or("");
}

/// stdout comes first, as it has the documents of all the programs that a script starts. The copy
/// has only the last, but nothing that the benchmarks themselves print can break it.
std::vector<Measurement> read_any(const Launch& launch, const std::string& printed,
                                  const fs::path& copy) {
  if (!launch.results.empty()) {
    if (!fs::exists(launch.results))
      throw UserError({.place = {.file = launch.results}, .cause = "it was not written"});
    return read_measurements(content_of(launch.results), launch.results, launch.cpu_time);
  }
  try {
    return read_measurements(printed, "stdout", launch.cpu_time);
  } catch (const UserError&) {
    if (!fs::exists(copy) || find_benchmark_documents(printed).size() > 1) throw;
    return read_measurements(content_of(copy), "$BENCHMARK_OUT", launch.cpu_time);
  }
}

std::string describe(const Problem& problem) {
  const int line = problem.place.line;
  return problem.place.file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + problem.cause;
}

}  // namespace

Measured measure(Launch launch, const std::string& only) {
  const TempDir folder(launch.slot.scratch);
  const fs::path out = folder.path() / "stdout";
  const fs::path copy = folder.path() / "benchmarks.json";
  Environment& env = launch.command.env;
  env["BENCHMARK_FORMAT"] = env["BENCHMARK_OUT_FORMAT"] = "json";
  env["BENCHMARK_OUT"] = copy;
  if (!only.empty()) env["BENCHMARK_FILTER"] = filter_for(only);
  if (!launch.results.empty()) {
    fs::remove(launch.results);
    fs::create_directories(launch.results.parent_path());
  }

  Measured measured{.process = launch.observe_into(out, {})};
  Observation& process = measured.process;
  std::string problem = "its results name no benchmark";
  try {
    const std::string printed = content_of(out);
    BoundedText output(launch.notable);
    output.append(printed);
    if (!printed.empty() && !printed.ends_with('\n')) output.append("\n");
    process.output.insert(0, output.text());
    measured.measurements = read_any(launch, printed, copy);
  } catch (const UserError& error) {
    problem = "its results cannot be read: " + describe(error.problem());
  }
  if (measured.measurements.empty() && process.outcome == Outcome::passed) {
    process.outcome = Outcome::failed;
    process.message = std::move(problem);
    process.abnormal = true;
  }
  return measured;
}

}  // namespace assay::ci
