// SPDX-License-Identifier: Apache-2.0
#include "reports/html/pictures.h"

#include <algorithm>
#include <map>

#include "reports/html/widgets.h"
#include "reports/phrases.h"
#include "support/base64.h"
#include "support/digest.h"

namespace assay::reports::html {
namespace {

constexpr std::size_t most_pictures = 300;

bool is_named_like_a_picture(const fs::path& path) {
  return contains({".png", ".jpg", ".jpeg", ".gif", ".webp"}, to_lower(path.extension().native()));
}

/// By the content, which a test may have left empty or cut short. Empty if it is no picture.
std::string_view kind_of(std::string_view content) {
  if (content.starts_with("\x89PNG\r\n")) return "png";
  if (content.starts_with("\xFF\xD8\xFF")) return "jpeg";
  if (content.starts_with("GIF8")) return "gif";
  const bool is_riff = content.starts_with("RIFF") && content.size() > 12;
  return is_riff && content.substr(8, 4) == "WEBP" ? "webp" : "";
}

struct Figure {
  std::string url;
  Strings cells;
  ci::Outcome outcome = ci::Outcome::passed;
};

class Gallery {
 public:
  Gallery(const Page& page, const PictureStore& store, std::uintmax_t most_bytes)
      : page_(page), store_(store), room_(most_bytes) {}

  void add(const ci::Result& result) {
    for (const auto& path : result.artifacts) {
      if (is_named_like_a_picture(path) && !add_picture(result, path)) ++left_out_;
    }
  }

  Html html() const {
    Html html;
    for (const auto& [key, figure] : figures_) {
      const auto& [test, name, digest] = key;
      const bool has_cells = page_.run().start.cells.size() > 1;
      html +=
          markup(R"(<figure class="card"><div><img src="{}" alt="{} of {}" loading="lazy"></div>)"
                 "<figcaption><b>{}</b> {}<code>{}</code><small>{}</small></figcaption></figure>\n",
                 figure.url, name, test, name,
                 figure.outcome == ci::Outcome::passed ? Html() : pill(figure.outcome), test,
                 has_cells ? cells_phrase(figure.cells, page_.run()) : "");
    }
    if (!html.empty()) html = markup(R"(<div class="pictures">{}</div>)", html);
    if (left_out_ == 0) return html;
    return html + aside("Not shown: " + count_of(left_out_, "picture") +
                        " in artifacts/, missing, damaged or past the page's limits.");
  }

 private:
  bool add_picture(const ci::Result& result, const std::string& artifact) {
    // A record may come from another machine, and must not draw other files into the page.
    std::error_code error;
    const fs::path dir = fs::canonical(page_.background().report_dir, error);
    const fs::path path = fs::canonical(dir / artifact, error);
    if (error || dir.empty() || !is_within(path, dir) || !fs::is_regular_file(path, error) ||
        fs::file_size(path, error) > room_ || figures_.size() == most_pictures) {
      return false;
    }
    const std::string content = try_read_file(path).value_or("");
    if (kind_of(content).empty()) return false;
    Figure& figure =
        figures_[{test_name(result.suite, result.test), path.filename(), blob_id(content)}];
    if (figure.url.empty()) {
      figure.url = store_(content, kind_of(content));
      room_ -= std::min<std::uintmax_t>(room_, content.size());
    }
    if (!contains(figure.cells, result.cell)) figure.cells.push_back(result.cell);
    if (result.outcome != ci::Outcome::passed) figure.outcome = result.outcome;
    return true;
  }

  const Page& page_;
  const PictureStore& store_;
  std::uintmax_t room_;
  std::map<std::tuple<std::string, std::string, std::string>, Figure> figures_;
  std::size_t left_out_ = 0;
};

}  // namespace

Html pictures_section(const Page& page, const PictureStore& store, std::uintmax_t most_bytes) {
  Gallery gallery(page, store, most_bytes);
  // Where room is short, the pictures of failures matter most.
  for (const bool of_failures : {true, false}) {
    for (const auto& result : page.run().results) {
      if (result.failure.empty() != of_failures) gallery.add(result);
    }
  }
  return gallery.html();
}

std::string data_url(std::string_view content, std::string_view kind) {
  return fmt::format("data:image/{};base64,{}", kind, to_base64(content));
}

}  // namespace assay::reports::html
