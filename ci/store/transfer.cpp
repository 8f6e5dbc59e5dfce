// SPDX-License-Identifier: Apache-2.0
#include "ci/store/transfer.h"

#include "ci/record/json.h"
#include "ci/store/listings.h"

namespace assay::ci {
namespace {

constexpr std::uintmax_t largest_file = std::uintmax_t{16} << 20U;
constexpr std::uintmax_t most_file_bytes = std::uintmax_t{256} << 20U;

/// What tells of a failure comes first, in case not all fit.
Strings files_of(const Run& run) {
  Strings paths;
  for (const bool of_failures : {true, false}) {
    for (const auto& build : run.builds) {
      if ((build.status == BuildStatus::failed) == of_failures && !build.log.empty())
        paths.push_back(build.log);
    }
    for (const auto& result : run.results) {
      if (result.failure.empty() != of_failures)
        paths.insert(paths.end(), result.artifacts.begin(), result.artifacts.end());
    }
  }
  return paths;
}

void add_files(Bundle& bundle, const fs::path& folder) {
  std::uintmax_t total = 0;
  Strings left_out;
  for (const auto& path : files_of(bundle.run)) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(folder / path, error);
    if (error || size > largest_file || total + size > most_file_bytes) {
      left_out.push_back(path);
      continue;
    }
    total += size;
    bundle.files[path] = read_file(folder / path);
  }
  if (!left_out.empty()) {
    bundle.run.end.warnings.push_back("too large to export, or gone: " + list_some(left_out, 3));
  }
}

/// Takes out of the bundle what was not asked for.
void withhold(Bundle& bundle, const ExportChoice& choice) {
  if (!choice.diff) {
    bundle.run.start.source.diff.clear();
    bundle.blobs.clear();
  }
  if (choice.locals) return;
  for (auto& failure : bundle.run.failures) failure.locals.clear();
}

}  // namespace

Bundle export_run(Store& store, const StateDir& state, const std::string& id,
                  const ExportChoice& choice) {
  Database database(state.database());
  Bundle bundle{.run = store.load_records(id), .listings = load_listings(database, id)};
  add_files(bundle, state.reports(id));
  for (const auto& change : bundle.run.start.source.changes) {
    auto content = choice.diff ? store.blob(change.entry.id) : std::nullopt;
    if (content) bundle.blobs[change.entry.id] = std::move(*content);
  }
  withhold(bundle, choice);
  return bundle;
}

bool reclaim(Bundle& bundle, Store& store) {
  RunStart& start = bundle.run.start;
  if (!contains(store.runs(true), start.id)) return false;
  const RunStart stored = store.load_start(start.id);
  RunStart claimed = start;
  claimed.source.diff = stored.source.diff;
  if (to_json_text(claimed) != to_json_text(stored)) return false;
  start = stored;
  return true;
}

void import_run(const Bundle& bundle, Store& store, const StateDir& state) {
  const Run& run = bundle.run;
  for (const auto& [path, content] : bundle.files)
    write_file(state.reports(run.start.id) / path, content);
  store.accept(run.start);
  for (const auto& [id, content] : bundle.blobs) store.put_blob(id, content);
  for (const auto& build : run.builds) store.accept(build);
  for (const auto& listed : bundle.listings) store.accept(listed);
  for (const auto& batch : run.batches) store.accept(batch);
  for (const auto& failure : run.failures) store.accept(failure);
  for (const auto& result : run.results) store.accept(result);
  store.accept(run.end);
  store.flush();
  state.mark_latest(run.start.id);
}

}  // namespace assay::ci
