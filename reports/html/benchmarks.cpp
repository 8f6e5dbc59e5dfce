// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "ci/record/slowdowns.h"
#include "reports/html/sections.h"
#include "reports/html/widgets.h"
#include "reports/timings.h"

namespace assay::reports::html {
namespace {

constexpr std::size_t most_rows = 2'000;

Tone tone_for(const ci::Timing& timing) {
  if (timing.pace == ci::Pace::slower) return timing.quarantined ? Tone::warning : Tone::bad;
  return ci::is_decided(timing.pace) ? Tone::good : Tone::warning;
}

Html columns(const Strings& titles) {
  Html head;
  for (const auto& title : titles) head += markup(R"(<th scope="col">{}</th>)", title);
  return head;
}

/// For a Timing or a Result.
Html heading(const auto& record, const ci::Run& run) {
  return markup(R"(<th scope="row"><code>{}</code> <small>{}</small></th>)",
                test_name(record.suite, record.test),
                run.start.cells.size() > 1 ? record.cell : "");
}

Html rest_of(std::size_t count) {
  if (count <= most_rows) return {};
  return aside("And " + with_commas(count - most_rows) + " more in report.json.");
}

Html comparison(const ci::Run& run) {
  const auto timings = timings_in_order(run);
  Html rows;
  for (std::size_t i = 0; i < std::min(most_rows, timings.size()); ++i) {
    const ci::Timing& timing = *timings[i];
    rows += markup(
        "<tr>{}<td>{} <small>{}</small></td><td><b>{}</b></td><td>{}</td><td>{}</td><td>{}</td>"
        "<td>{}</td><td>{}</td></tr>\n",
        heading(timing, run), pill(pace_phrase(timing), tone_for(timing)), timing.reason,
        ratio_phrase(timing), interval_phrase(timing), threshold_phrase(timing),
        nanoseconds_phrase(timing.baseline_ns), nanoseconds_phrase(timing.candidate_ns),
        timing.rounds == 0 ? "" : fmt::format("{}, {} time", timing.rounds, timing.clock));
  }
  return table("Benchmarks against the baseline", "timings",
               columns({"Benchmark", "Pace", "Ratio", "Interval", "Threshold", "Baseline",
                        "Candidate", "Rounds"}),
               rows) +
         rest_of(timings.size()) +
         aside("The baseline is " + against_phrase(run.start) + ". " + timings_legend());
}

Html times_alone(const ci::Run& run) {
  Html rows;
  std::size_t count = 0;
  for (const auto& result : run.results) {
    if (result.nanoseconds <= 0 || ++count > most_rows) continue;
    rows += markup("<tr>{}<td>{}</td></tr>\n", heading(result, run),
                   nanoseconds_phrase(result.nanoseconds));
  }
  if (rows.empty()) return {};
  return table("Benchmarks", "timings", columns({"Benchmark", "One iteration"}), rows) +
         rest_of(count) + aside("Each ran once, and was compared with nothing.");
}

}  // namespace

Html benchmarks_section(const Page& page) {
  return page.run().end.timings.empty() ? times_alone(page.run()) : comparison(page.run());
}

}  // namespace assay::reports::html
