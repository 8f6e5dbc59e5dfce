// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/excerpts.h"

#include <algorithm>
#include <set>

#include "ci/record/queries.h"
#include "ci/record/verification.h"
#include "ci/runner/source/history.h"
#include "ci/triage/cause.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

constexpr int lines_around = 3;
constexpr std::size_t most_groups = 200;
constexpr std::size_t most_frames = 12;
constexpr std::size_t largest_file = std::size_t{4} << 20U;
constexpr std::size_t longest_line = 300;

/// The lines that frames name, by the file as they spell it.
using Places = std::map<std::string, std::set<int>>;

void add_places(const Frames& frames, Places& places) {
  std::size_t added = 0;
  for (const auto& frame : frames) {
    if (frame.line <= 0 || (!frame.function.empty() && !is_own_frame(frame))) continue;
    const fs::path path = fs::path(frame.file).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == "..") continue;
    places[frame.file].insert(frame.line);
    if (++added == most_frames) return;
  }
}

Places places_in(const Run& run) {
  Places places;
  for (std::size_t i = 0; i < std::min(most_groups, run.groups.size()); ++i) {
    const Failure& failure = *find_failure(run, run.groups[i].failures.front());
    add_places(failure.frames, places);
    for (const auto& thread : failure.threads) add_places(thread.frames, places);
  }
  return places;
}

/// A run records only the names of its secrets, and a value that is unknown cannot be masked.
std::string unknown_secret(const RunStart& start, const Environment& environment) {
  for (const auto& name : start.secret_names) {
    if (!environment.contains(name)) return "the run's secret " + name + " is not set here";
  }
  return contains(start.config, "***") ? "the project file holds a secret" : "";
}

fs::path top_of(const RunStart& start, fs::path root) {
  if (start.validation) root = start.validation->unpacked;
  for (const auto& part : fs::path(start.source.prefix)) {
    if (!part.empty() && part != ".") root = root.parent_path();
  }
  return root;
}

void add_excerpts(const std::string& file, const std::set<int>& numbers, std::string_view content,
                  const Masker& masker, Excerpts& excerpts) {
  const std::string text = decode_text(content);
  // As a whole, since a key may begin above the excerpt. If that joins lines, their numbers are
  // lost.
  const std::string masked = masker.mask(text);
  if (std::ranges::count(text, '\n') != std::ranges::count(masked, '\n')) return;
  const auto lines = split_lines(masked);
  const auto count = static_cast<int>(lines.size());
  for (const int number : numbers) {
    if (number > count) return;
    Excerpt excerpt{.first_line = std::max(1, number - lines_around)};
    for (int at = excerpt.first_line; at <= std::min(count, number + lines_around); ++at)
      excerpt.lines.push_back(shorten(lines[static_cast<std::size_t>(at) - 1], longest_line));
    excerpts.by_place[{file, number}] = std::move(excerpt);
  }
}

}  // namespace

Excerpts read_excerpts(const Run& run, const fs::path& root, Store& store,
                       const Environment& environment) {
  const RunStart& start = run.start;
  const Places places = places_in(run);
  if (places.empty()) return {};
  if (!start.build_dir.empty())
    return {.withheld = "the build was made outside assay, perhaps from other source"};

  Masker masker(start.secret_names);
  masker.learn(environment);
  const std::string unknown = unknown_secret(start, environment);
  const TestedFiles files(start.source, top_of(start, root), store);
  Excerpts excerpts;
  for (const auto& [file, numbers] : places) {
    const std::string path = (fs::path(start.source.prefix) / file).lexically_normal();
    if (contains(run.end.source_changes, path)) {
      excerpts.withheld = file + " changed during the run";
    } else if (!unknown.empty() && files.is_committed(path)) {
      // An uncommitted file was stored only if it held no secret.
      excerpts.withheld = unknown + ", so it could not be masked";
    } else if (const auto content = files.read(path); content && content->size() <= largest_file) {
      add_excerpts(file, numbers, *content, masker, excerpts);
    }
  }
  return excerpts;
}

}  // namespace assay::ci
