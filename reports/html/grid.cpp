// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <map>
#include <set>

#include "ci/record/slowdowns.h"
#include "ci/record/verdict.h"
#include "reports/cells.h"
#include "reports/html/results.h"
#include "reports/html/sections.h"
#include "reports/html/widgets.h"

namespace assay::reports::html {
namespace {

constexpr std::size_t most_axis_columns = 6;

/// What one box of the grid says: the worst news first.
struct Box {
  Tone tone = Tone::plain;
  Strings lines;
  std::string href;
  std::string title;
};

Html box_html(const Box& box, const Html& attributes = {}) {
  const Strings rest(box.lines.begin() + 1, box.lines.end());
  const Html text = markup("<b>{}</b> <small>{}</small>", box.lines.front(), join(rest, ", "));
  const Html title = box.title.empty() ? Html() : markup(R"( title="{}")", box.title);
  if (box.href.empty())
    return markup(R"(<td><span class="box {}"{}>{}</span></td>)", class_of(box.tone), title, text);
  return markup(R"(<td><a class="box {}" href="{}"{}{}>{}</a></td>)", class_of(box.tone), box.href,
                attributes, title, text);
}

Html nothing_to_do() {
  return markup(R"(<td class="none"><span role="img" aria-label="does not apply">–</span></td>)");
}

class Grid {
 public:
  explicit Grid(const Page& page) : page_(page), run_(page.run()), cells_(run_.start.cells) {
    std::set<std::string> known;
    for (const auto& entry : cells_) {
      ids_.push_back(*known.insert(entry.cell.id()).first);
      for (const auto& suite : entry.suites) add_suite(suite);
    }
    for (const auto& slot : page.slots()) {
      slots_[{slot.cell, slot.suite}] = &slot;
      add_suite(slot.suite);
      // Results are shown even if they name a cell that the run did not plan.
      if (!known.emplace(slot.cell).second) continue;
      cells_.emplace_back();
      ids_.emplace_back(slot.cell);
    }
    for (const auto& failure : run_.failures)
      failures_[{failure.cell, failure.suite}].push_back(&failure);
    for (const auto* timing : ci::slowdowns_in(run_)) ++slower_[{timing->cell, timing->suite}];
    for (const auto& build : run_.builds) {
      for (const auto& cell : build.cells) builds_[cell].push_back(&build);
    }
    if (!cells_.empty() && cells_[0].cell.values.size() <= most_axis_columns) {
      for (const auto& value : cells_[0].cell.values) axes_.push_back(value.first);
    }
  }

  Html html() const {
    if (cells_.empty()) return {};
    Html head = axes_.empty() ? markup(R"(<th scope="col" class="axis">cell</th>)") : Html();
    for (const auto& axis : axes_) head += markup(R"(<th scope="col" class="axis">{}</th>)", axis);
    if (!builds_.empty()) head += markup(R"(<th scope="col">Build</th>)");
    for (const auto& suite : suites_) head += markup(R"(<th scope="col">{}</th>)", suite);
    Html rows;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      Html row = heading(cells_[i], ids_[i]);
      if (!builds_.empty()) row += build_box(ids_[i]);
      for (const auto& suite : suites_) row += suite_box(cells_[i], ids_[i], suite);
      rows += markup("<tr>{}</tr>\n", row);
    }
    return table("Cells by suites", "grid", head, rows);
  }

 private:
  using Key = std::pair<std::string_view, std::string_view>;
  using Failures = std::vector<const ci::Failure*>;

  void add_suite(std::string_view suite) {
    if (!contains(suites_, suite)) suites_.emplace_back(suite);
  }

  Failures failures_in(std::string_view cell, std::string_view suite) const {
    const auto found = failures_.find({cell, suite});
    return found == failures_.end() ? Failures() : found->second;
  }

  std::string link_to(const ci::Failure& failure) const {
    const std::string anchor = page_.anchor_of(failure);
    return "#" + (anchor.empty() ? "failures" : anchor);
  }

  Html heading(const ci::RunCell& entry, const std::string& id) const {
    const matrix::AxisValues& values = entry.cell.values;
    const Html mark = entry.experimental ? markup(" <small>experimental</small>") : Html();
    const auto name = [](const auto& value) { return value.first; };
    if (axes_.empty() || !std::ranges::equal(values, axes_, {}, name)) {
      return markup(R"(<th scope="row" class="axis id" colspan="{}">{}{}</th>)",
                    std::max<std::size_t>(1, axes_.size()), id, mark);
    }
    Html html;
    for (const auto& value : values) {
      html += markup(R"(<th scope="row" class="axis">{}{}</th>)", value.second,
                     &value == &values.back() ? mark : Html());
    }
    return html;
  }

  Html build_box(const std::string& cell) const {
    const auto builds = builds_.find(cell);
    if (builds == builds_.end()) return nothing_to_do();
    Box box{.tone = Tone::good};
    for (const ci::Build* build : builds->second) {
      const std::string name = build->name == "default" ? "" : build->name + " ";
      const std::string line = name + replace_all(ci::name_of(build->status), "_", " ");
      if (ci::is_usable(build->status)) {
        box.lines.push_back(line);
        continue;
      }
      box.lines.insert(box.lines.begin(), line);
      box.tone =
          std::max(box.tone, build->status == ci::BuildStatus::failed ? Tone::bad : Tone::warning);
      box.title = build->reason;
    }
    if (without_gpu_.contains(cell)) {
      box.lines.emplace_back("not run on a GPU");
      box.tone = std::max(box.tone, Tone::warning);
    }
    if (const Failures failures = failures_in(cell, ""); !failures.empty())
      box.href = link_to(*failures.front());
    return box_html(box);
  }

  static Box counted(const Slot& slot) {
    using enum ci::Outcome;
    Box box;
    for (const auto outcome : {crashed, timed_out, failed, flaky, not_run, passed, skipped}) {
      if (slot.counts.of(outcome) == 0) continue;
      // A failure is bad news only if it counts against the run.
      box.tone = std::max(box.tone, std::min(tone_of(outcome), Tone::warning));
      box.lines.push_back(with_commas(slot.counts.of(outcome)) + " " + word_for(outcome));
    }
    if (slot.results.size() == 1 && slot.results[0]->test.empty()) {
      box.lines = {word_for(slot.results[0]->outcome)};
      box.title = slot.results[0]->reason;
    }
    return box;
  }

  Html suite_box(const ci::RunCell& entry, const std::string& cell,
                 const std::string& suite) const {
    const auto slot = slots_.find({cell, suite});
    const Failures failures = failures_in(cell, suite);
    const bool has_results = slot != slots_.end();
    if (!has_results && failures.empty() && !contains(entry.suites, suite)) return nothing_to_do();
    Box box = has_results ? counted(*slot->second) : Box{.lines = {"no test ran"}};
    if (has_results) box.href = link_to_results(*slot->second, page_);
    for (const ci::Failure* failure : failures) {
      const bool counts = ci::counts_against(*failure, run_.start);
      box.tone = std::max(box.tone, counts ? Tone::bad : Tone::warning);
    }
    if (std::ranges::any_of(failures, &ci::Failure::quarantined))
      box.lines.emplace_back("with quarantine");
    if (std::ranges::any_of(failures, &ci::Failure::disputed)) box.lines.emplace_back("disputed");
    const auto outside = std::ranges::find_if(
        failures, [](const ci::Failure* failure) { return failure->stage != ci::Stage::test; });
    if (const auto slower = slower_.find({cell, suite});
        slower != slower_.end() && outside == failures.end()) {
      box.lines.insert(box.lines.begin(), with_commas(slower->second) + " slower");
      return box_html({.tone = Tone::bad, .lines = box.lines, .href = "#benchmarks"});
    }
    if (outside == failures.end())
      return box_html(box, markup(R"( data-cell="{}" data-suite="{}")", cell, suite));
    box.lines.insert(box.lines.begin(), "failed outside any test");
    box.href = link_to(**outside);
    return box_html(box);
  }

  const Page& page_;
  const ci::Run& run_;
  std::vector<ci::RunCell> cells_;
  Strings ids_;  ///< Of `cells_`.
  Strings axes_;
  Strings suites_;
  std::map<Key, const Slot*> slots_;
  std::map<Key, Failures> failures_;
  std::map<Key, std::size_t> slower_;
  std::map<std::string_view, std::vector<const ci::Build*>> builds_;
  std::set<std::string> without_gpu_ = ci::cells_not_run_on_a_gpu(run_);
};

}  // namespace

Html grid_section(const Page& page) {
  Html grid = Grid(page).html();
  if (grid.empty() || page.run().start.cells.size() == 1) return grid;
  const std::string pairs = pairs_phrase(page.run());
  return grid + aside(totals_phrase(page.run()) + (pairs.empty() ? "." : "; " + pairs + "."));
}

}  // namespace assay::reports::html
