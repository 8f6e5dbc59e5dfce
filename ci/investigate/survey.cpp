// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/survey.h"

#include <algorithm>

#include "ci/runner/source/snapshot.h"
#include "ci/runner/variables.h"
#include "support/encoding.h"
#include "support/http.h"

namespace assay::ci {
namespace {

constexpr std::uint64_t most_bytes_loaded = std::uint64_t{8} << 20U;
constexpr auto patience = std::chrono::seconds(10);

std::uint64_t memory_available(std::uint64_t limit) {
  static const Regex available(R"(^MemAvailable: *(\d+) kB)");
  const std::string text = try_read_file("/proc/meminfo").value_or("");
  const auto match = available.first(text);
  return std::min(limit, match ? parse_integer<std::uint64_t>((*match)[1]).value_or(0) * 1024 : 0);
}

bool is_relevant(const std::string& name, const matrix::Project& project) {
  static const Regex steers_libraries(
      "^((G?OMP|KMP|MKL|MKLDNN|DNNL|ONEDNN|OPENBLAS|CUDA|CUDNN|CUBLAS|NCCL|NVIDIA|LD|LC|MALLOC|"
      "GLIBC|CCACHE)_.*|PYTHON.*|[A-Z]{1,2}SAN_OPTIONS|LANG|TZ|VIRTUAL_ENV|CONDA_DEFAULT_ENV|"
      "(?i:(https?|all|no)_proxy))$");
  const auto shares_prefix = [&](const std::optional<matrix::Seed>& seed) {
    return seed && contains(seed->env, "_") &&
           name.starts_with(seed->env.substr(0, seed->env.find('_') + 1));
  };
  return steers_builds(name) || steers_libraries.found_in(name) ||
         contains(project.env_references, name) ||
         (!project.name.empty() &&
          to_lower(name).starts_with(replace_all(to_lower(project.name), "-", "_") + "_")) ||
         std::ranges::any_of(project.suites, [&](const matrix::Suite& suite) {
           return shares_prefix(suite.module_seed) || shares_prefix(suite.test_seed);
         });
}

UrlCheck check_url(const std::string& url, const HttpSettings& settings) {
  struct Enough {};
  UrlCheck check{.url = without_credentials(url)};
  const auto started = Clock::now();
  try {
    check.lookup = http_get(url, settings, [&](std::string_view bytes) {
                     check.bytes += bytes.size();
                     if (check.bytes > most_bytes_loaded || since(started) > patience)
                       throw Enough();
                   }).lookup;
  } catch (const Enough&) {
    check.lookup.reset();
  } catch (const Error& error) {
    check.error = error.problem().cause;
  }
  check.total = since(started);
  return check;
}

}  // namespace

Environment relevant_variables(const Environment& environment, const matrix::Project& project) {
  const Masker masker = masker_for(project, environment);
  Environment relevant;
  for (const auto& [name, value] : environment) {
    if (is_relevant(name, project))
      relevant[printable(name)] =
          masker.is_secret(name, value) ? "***" : masker.mask(printable(value));
  }
  return relevant;
}

Survey survey_machine(const matrix::Project& project, const Workspace& workspace) {
  const Source source = Repository::discover(workspace.source)
                            ? take_snapshot(workspace.source, excluded_paths(workspace)).source
                            : Source();
  return {.machine = workspace.machine,
          .memory_available = memory_available(workspace.machine.memory),
          .tools = find_tools(workspace.environment),
          .environment = relevant_variables(workspace.environment, project),
          .commit = source.commit,
          .modified = source.modified.size()};
}

std::vector<BuildOptions> build_options(const ProjectFile& file, const matrix::Request& request,
                                        const Workspace& workspace) {
  const RunPlan plan = plan_run(file, {.request = request}, workspace);
  std::vector<BuildOptions> builds;
  for (const auto& build : plan.work.builds) {
    Strings words = build.command;
    for (const auto* variables : {&build.env, &build.define}) {
      for (const auto& [name, value] : *variables)
        words.push_back(std::string(name).append("=").append(
            plan.masker.is_secret(name, value) ? "***" : value));
    }
    words.insert(words.end(), build.args.begin(), build.args.end());
    for (auto& word : words) word = plan.masker.mask(printable(word));
    builds.push_back({.name = build.name,
                      .system = build.system,
                      .cells = build.cells,
                      .settings = std::move(words)});
  }
  return builds;
}

std::vector<UrlCheck> check_urls(const matrix::Project& project, const Environment& environment,
                                 const std::stop_token& stop) {
  const Masker masker = masker_for(project, environment);
  std::vector<UrlCheck> checks;
  for (const auto& url : project.diagnose_urls) {
    if (stop.stop_requested()) break;
    UrlCheck check = check_url(
        url, {.environment = environment, .timeout = patience, .retries = 0, .stop = stop});
    for (auto* text : {&check.url, &check.error}) *text = masker.mask(printable(*text));
    checks.push_back(std::move(check));
  }
  return checks;
}

}  // namespace assay::ci
