// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "cli/bench/operators.h"
#include "cli/bench/report.h"
#include "cli/bench/trials.h"
#include "cli/command.h"
#include "core/text.h"
#include "dispatch/backends.h"
#include "dispatch/dispatch.h"
#include "oprt/backend.h"

namespace oprt::cli {
namespace {

constexpr std::string_view help = R"(Usage: oprt bench [OPERATOR... | engine | MODEL.onnx] [OPTIONS]

Times operators forward and backward, the engine's overhead, or a model's inference.
With no name, times the engine and every default case; with --shapes, that file's cases.

  --list             Print the default cases, in the format of --shapes
  --shapes FILE      Your own cases, one on each line: OPERATOR SHAPE [ATTRIBUTE=VALUE...]
  --device cpu|gpu   The fastest back end for it (default: cpu, or OPRT_BACKEND)
  --backend NAME     reference, onednn or cuda
  --dtype NAME       float32 (default), float64 or float16; for a model, float32 or int8
  --batch N          For a model whose first axis is open (default 1)
  --shape N,C,H,W    The whole shape of a model's first input
  --threads N        For each operator (default: OpenMP's)
  --warmup N         Runs that are not counted (default 25)
  --runs N           Runs that are counted (default 100)
  --timer NAME       wall (default), or profiler: the operators' own times alone
  --json             Google Benchmark's format, rather than Markdown

Example:
  oprt bench fully_connected layer_norm --runs 20
)";

std::int64_t count(Arguments& arguments, std::string_view name, double fallback, double least,
                   double most) {
  const double value = arguments.number(name, fallback);
  if (value != fallback && (value != std::floor(value) || value < least || value > most)) {
    throw UsageError(concat(name, " is ", value, ", but must be a whole number from ",
                            std::lround(least), " to ", std::lround(most)));
  }
  return std::lround(value);
}

Backend choose_backend(Arguments& arguments) {
  const auto device = arguments.choice("--device", {"cpu", "gpu"});
  const auto named = arguments.backend();
  if (device && named) throw UsageError("give --device or --backend, not both");
  if (named) return *named;
  if (!device) return current_backend();
  if (*device == 1) return Backend::cuda;
  return fastest_cpu_backend();
}

struct BenchRequest {
  explicit BenchRequest(Arguments& arguments)
      : timing{count(arguments, "--warmup", 25, 0, 1e6), count(arguments, "--runs", 100, 1, 1e6),
               arguments.choice("--timer", {"wall", "profiler"}) == 1},
        dtype(std::array{DType::float32, DType::float64, DType::float16, DType::int8}.at(
            arguments.choice("--dtype", {"float32", "float64", "float16", "int8"}).value_or(0))),
        batch(count(arguments, "--batch", 0, 1, 1e9)),
        shape(arguments.value("--shape")),
        shapes(arguments.value("--shapes")),
        names(arguments.operands()) {}

  TimingOptions timing;
  DType dtype;
  std::int64_t batch;  ///< 0 if it was not given.
  std::optional<std::string> shape;
  std::optional<std::string> shapes;
  std::vector<std::string> names;
};

bool is_model(const std::string& name) {
  return name.find_first_of("./") != std::string::npos;
}

std::vector<Timing> time_models(const BenchRequest& request) {
  if (request.shapes || !std::ranges::all_of(request.names, is_model)) {
    throw UsageError("give models or operators, not both");
  }
  if (request.dtype != DType::float32 && request.dtype != DType::int8) {
    throw UsageError("a model's --dtype is float32, for the model as it is, or int8");
  }
  ModelOptions options{request.batch, std::nullopt, request.dtype == DType::int8};
  if (request.shape)
    options.shape = parse_cases("input " + *request.shape, "--shape").front().shape;
  std::vector<Timing> timings;
  timings.reserve(request.names.size());
  for (const std::string& path : request.names) {
    timings.push_back(time_model(path, options, request.timing));
  }
  return timings;
}

std::vector<Timing> time_operators(const BenchRequest& request) {
  if (request.dtype == DType::int8 || request.batch > 0 || request.shape) {
    throw UsageError("--dtype int8, --batch and --shape are for a model");
  }
  const std::vector<BenchCase> cases =
      request.shapes ? read_cases(*request.shapes) : parse_cases(default_cases(), "defaults");
  const std::vector<std::string>& names = request.names;
  for (const std::string& name : names) {
    if (name != "engine" && std::ranges::count(cases, name, &BenchCase::op) == 0) {
      throw UsageError(concat("there is no case for '", name, "' in ",
                              request.shapes.value_or("the defaults, which --list prints")));
    }
  }
  std::vector<Timing> timings;
  for (const BenchCase& c : cases) {
    if (!names.empty() && std::ranges::count(names, c.op) == 0) continue;
    for (Timing& t : time_operator(c, request.dtype, request.timing))
      timings.push_back(std::move(t));
  }
  if (names.empty() ? !request.shapes : std::ranges::count(names, "engine") > 0) {
    timings.push_back(time_engine(request.timing));
  }
  return timings;
}

int run_bench(Arguments& arguments, std::ostream& out) {
  if (arguments.flag("--list")) {
    arguments.finish();
    out << default_cases();
    return 0;
  }
  const bool as_json = arguments.flag("--json");
  const BackendScope backend(choose_backend(arguments));
  const ThreadScope threads(static_cast<int>(count(arguments, "--threads", 0, 1, 1024)));
  const BenchRequest request(arguments);
  const std::vector<Timing> timings =
      std::ranges::any_of(request.names, is_model) ? time_models(request) : time_operators(request);
  const BenchContext context{{"backend", to_string(current_backend())},
                             {"debug_check", current_dispatch().debug_check ? "on" : "off"},
                             {"dtype", to_string(request.dtype)},
                             {"threads", to_text(threads.threads())},
                             {"timer", request.timing.by_profiler ? "profiler" : "wall"}};
  (as_json ? print_benchmark_json : print_markdown)(context, timings, out);
  return 0;
}

}  // namespace

const Command bench_command{"bench", "Time operators or a model", help, run_bench};

}  // namespace oprt::cli
