// SPDX-License-Identifier: Apache-2.0
#include "ci/store/state_dir.h"

#include "support/errors.h"

namespace assay::ci {

void StateDir::create() const {
  // The Cache Directory Tagging standard also keeps backup tools out of the build trees.
  const fs::path tag = root / "builds" / "CACHEDIR.TAG";
  if (fs::exists(tag)) return;
  const bool is_ours = fs::exists(database());
  for (const auto& path : {scratch(), work_tree(), root / ".gitignore"}) {
    // Another assay may be making the folder right now, and writes the tag first.
    if (!is_ours && fs::exists(path) && !fs::exists(tag)) {
      throw UserError({.place = {.file = root},
                       .cause = "the state folder already holds '" + path.filename().string() +
                                "', which assay would overwrite",
                       .hint = "give --state-dir a folder of its own"});
    }
  }
  write_file(tag, "Signature: 8a477f597d28d172789f06886806bc55\n");
  write_file(root / ".gitignore", "*\n");
}

void StateDir::mark_latest(const std::string& run) const {
  fs::create_directories(reports(run));
  const fs::path draft = reports(".latest-" + run);
  fs::create_directory_symlink(run, draft);
  fs::rename(draft, reports("latest"));
}

}  // namespace assay::ci
