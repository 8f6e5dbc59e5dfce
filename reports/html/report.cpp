// SPDX-License-Identifier: Apache-2.0
#include "reports/html/report.h"

#include "ci/record/verdict.h"
#include "reports/candidate/reply.h"
#include "reports/html/assets.h"
#include "reports/html/pictures.h"
#include "reports/html/results.h"
#include "reports/html/sections.h"
#include "support/digest.h"
#include "support/regex.h"

namespace assay::reports::html {
namespace {

constexpr std::uintmax_t picture_bytes_in_one_file = std::uintmax_t{8} << 20U;
constexpr std::uintmax_t picture_bytes_in_folder = std::uintmax_t{64} << 20U;
constexpr std::string_view closing = "</body></html>\n";

struct Section {
  std::string_view id;
  std::string_view tab;
  std::string_view title;
  Html body;
};

Html opening(const Page& page) {
  // The one file's own policy has the browser hold it to its promise of no network.
  const Html style =
      page.form() == Form::folder
          ? markup(R"(<link rel="stylesheet" href="report.css">)")
          : markup(R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
                   R"(img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">)"
                   "\n<style>{}</style>",
                   Html::trusted(assets().at("report.css")));
  return markup(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{}: {} · assay</title>
{}</head><body>
)",
                subject_phrase(page.run().start), ci::name_of(ci::judge(page.run()).verdict),
                style);
}

void write_index(const Page& page, const PictureStore& store, std::uintmax_t picture_bytes,
                 const Write& write) {
  const std::array<Section, 9> sections = {{
      {"candidate", "Candidate", "Checks of the candidate", candidate_section(page)},
      {"cells", "Cells", "Cells", grid_section(page)},
      {"failures", "Failures", "Failures, by cause", groups_section(page)},
      {"benchmarks", "Benchmarks", "Benchmarks", benchmarks_section(page)},
      {"flaky", "Flaky", "Flaky history", history_section(page)},
      {"pictures", "Pictures", "Pictures", pictures_section(page, store, picture_bytes)},
      {"time", "Time", "Where the time went", time_section(page)},
      {"results", "Results", "Results", results_section(page)},
      {"run", "Run", "This run", about_section(page)},
  }};
  Html tabs;
  for (const auto& section : sections) {
    if (!section.body.empty()) tabs += markup(R"(<a href="#{}">{}</a> )", section.id, section.tab);
  }
  write(
      markup("{}{}<nav class=\"tabs\" aria-label=\"Sections\"><div class=\"wrap\">{}</div></nav>\n"
             "<main class=\"wrap\">\n",
             opening(page), verdict_section(page), tabs)
          .text());
  for (const auto& section : sections) {
    if (section.body.empty()) continue;
    write(markup("<section id=\"{}\"><h2>{}</h2>\n", section.id, section.title).text());
    write(section.body.text());
    write("</section>\n");
  }
  write("</main>\n");
}

void remove_earlier_report(const fs::path& dir) {
  static const Regex ours(R"(\A(results-\d+\.html|picture-[0-9a-f]{16}\.(png|jpeg|gif|webp))\z)");
  std::error_code error;
  const std::vector<fs::path> paths(fs::directory_iterator(dir, error), {});
  for (const auto& path : paths) {
    if (ours.found_in(path.filename().native())) fs::remove(path, error);
  }
}

}  // namespace

void write_one_file(const ci::Run& run, const Background& background, const Write& write) {
  const Page page(run, background, Form::one_file);
  write_index(page, data_url, picture_bytes_in_one_file, write);
  write_results_data(page, write);
  write(fmt::format("<script>{}</script>\n{}", assets().at("report.js"), closing));
}

void write_folder(const ci::Run& run, const Background& background, const fs::path& dir) {
  const Page page(run, background, Form::folder);
  remove_earlier_report(dir);
  write_file(dir / "report.css", assets().at("report.css"));
  const Html head =
      opening(page) +
      markup(
          R"(<nav class="tabs"><div class="wrap"><a href="index.html">← The report on {}: {}</a>)"
          R"(</div></nav><main class="wrap"><section><h1>Results</h1>)",
          subject_phrase(run.start), ci::name_of(ci::judge(run).verdict));
  for (std::size_t sheet = 0; sheet < count_sheets(page); ++sheet) {
    write_file(dir / sheet_file(sheet), fmt::format("{}{}</section></main>\n{}", head.text(),
                                                    sheet_body(page, sheet).text(), closing));
  }
  const auto store = [&](std::string_view content, std::string_view kind) {
    std::string name = fmt::format("picture-{}.{}", blob_id(content).substr(0, 16), kind);
    write_file(dir / name, content);
    return name;
  };
  // Not into the file as it is made: `write_file` has one draft for each folder.
  std::string index;
  write_index(page, store, picture_bytes_in_folder, [&](std::string_view text) { index += text; });
  write_file(dir / "index.html", index.append(closing));
}

}  // namespace assay::reports::html
