// SPDX-License-Identifier: Apache-2.0
#include "reports/timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ci/record/slowdowns.h"
#include "reports/phrases.h"

namespace assay::reports {
namespace {

std::string why_undecided(const ci::Timing& timing) {
  if (timing.pace == ci::Pace::only_in_baseline) return "only the baseline has it";
  if (timing.pace == ci::Pace::only_in_candidate) return "only the candidate has it";
  if (timing.pace != ci::Pace::undecided) return timing.reason;
  return fmt::format("after {} rounds the interval is too wide to decide", timing.rounds);
}

}  // namespace

std::string nanoseconds_phrase(double nanoseconds) {
  if (nanoseconds <= 0) return {};
  for (const char* unit : {"ns", "us", "ms"}) {
    if (nanoseconds < 999.5) return fmt::format("{:.3g} {}", nanoseconds, unit);
    nanoseconds /= 1000;
  }
  return fmt::format("{:.2f} s", nanoseconds);
}

std::string ratio_phrase(const ci::Timing& timing) {
  return timing.ratio == 0 ? "" : fmt::format("{:.3f}x", timing.ratio);
}

std::string interval_phrase(const ci::Timing& timing) {
  if (timing.high == 0) return timing.ratio == 0 ? "" : "too few rounds for an interval";
  constexpr double slack = 1e-6;  // For a bound that is a round number but for rounding errors.
  return fmt::format("{:.3f} to {:.3f}", std::floor((timing.low * 1000) + slack) / 1000,
                     std::ceil((timing.high * 1000) - slack) / 1000);
}

std::string threshold_phrase(const ci::Timing& timing) {
  return timing.threshold == 0 ? "" : fmt::format("{:g}%", timing.threshold * 100);
}

std::string pace_phrase(const ci::Timing& timing) {
  return replace_all(ci::name_of(timing.pace), "_", " ") +
         (timing.quarantined ? ", in quarantine" : "");
}

std::string timing_line(const ci::Timing& timing, const ci::Run& run) {
  return fmt::format("{}/{}{}: {}: {} ({}), {} to {}, threshold {}", timing.suite, timing.test,
                     run.start.cells.size() > 1 ? " in " + timing.cell : "", pace_phrase(timing),
                     ratio_phrase(timing), interval_phrase(timing),
                     nanoseconds_phrase(timing.baseline_ns),
                     nanoseconds_phrase(timing.candidate_ns), threshold_phrase(timing));
}

std::vector<const ci::Timing*> timings_in_order(const ci::Run& run) {
  std::vector<const ci::Timing*> timings;
  timings.reserve(run.end.timings.size());
  for (const auto& timing : run.end.timings) timings.push_back(&timing);
  std::ranges::sort(timings, {}, [](const ci::Timing* timing) {
    return std::tuple(timing->pace, timing->quarantined, -timing->ratio, timing);
  });
  return timings;
}

std::vector<const ci::Timing*> timings_with_ratios(const ci::Run& run) {
  auto timings = timings_in_order(run);
  std::erase_if(timings, [](const ci::Timing* timing) { return timing->ratio <= 0; });
  return timings;
}

std::string against_phrase(const ci::RunStart& start) {
  if (start.against_commit.starts_with(start.against)) return start.against;
  return start.against + " (" + start.against_commit.substr(0, 10) + ")";
}

std::string timings_legend() {
  return "A ratio is the candidate's time over the baseline's. The intervals of one invocation "
         "hold "
         "together with 95% confidence. Slower means that a whole interval lies past the "
         "threshold.";
}

Strings timing_gaps(const ci::Run& run) {
  struct Affected {
    std::set<std::string> tests;
    std::set<std::string> cells;
  };
  std::map<std::pair<std::string, std::string>, Affected> gaps;
  for (const auto& timing : run.end.timings) {
    if (ci::is_decided(timing.pace)) continue;
    Affected& affected = gaps[{timing.suite, why_undecided(timing)}];
    affected.tests.insert(timing.test);
    affected.cells.insert(timing.cell);
  }
  Strings lines;
  for (const auto& [key, affected] : gaps) {
    const auto& [tests, cells] = affected;
    lines.push_back(fmt::format("{} of suite {} in {}: not decided against {}: {}",
                                list_some({tests.begin(), tests.end()}, 3), key.first,
                                cells_phrase({cells.begin(), cells.end()}, run), run.start.against,
                                key.second));
  }
  return lines;
}

}  // namespace assay::reports
