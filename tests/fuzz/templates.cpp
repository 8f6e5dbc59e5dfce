// SPDX-License-Identifier: Apache-2.0
#include "matrix/shell_script.h"
#include "matrix/words.h"
#include "reports/votes/mail_template.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  return {
      R"(run "a ${{ title }}" 'b' c\ d ${{ keys }})",
      "x=$(cat <<'E'\n${{ title }}\nE\n); case ${{ keys }} in a) echo `b` $((1)) ${x:-y};; esac",
      reports::usual_template("announce").text};
}

void check(std::string_view input) {
  const std::string value = "it's\n$(a) `b` \"c\"";
  const matrix::Lookup lookup = [&](std::string_view /*name*/) { return Strings{value, "two"}; };
  accepts([&] {
    Mail mail;
    reports::fill_in(mail, "announce", {.text = std::string(input)},
                     {{"title", value}, {"keys", value}, {"download", ""}, {"notes", ""}});
    require(mail.subject.find_first_of("\r\n") == std::string::npos, "a subject is one line");
  });
  // No project file can hold a reference's mark.
  if (contains(input, {&matrix::reference_mark, 1})) return;
  const matrix::Template text = matrix::parse_template(input);
  matrix::shell_script(text, lookup);
  accepts([&] {
    std::size_t references = 0;
    for (const auto& word : matrix::split_words(text)) references += word.references().size();
    require(references == text.references().size(), "splitting keeps every reference");
  });
}

}  // namespace

Target templates() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
