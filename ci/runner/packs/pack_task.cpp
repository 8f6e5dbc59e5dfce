// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/packs/pack_task.h"

#include <unistd.h>

#include "ci/runner/packs/contents.h"
#include "ci/runner/packs/moved_tree.h"
#include "ci/runner/packs/pack_file.h"
#include "support/file_reader.h"
#include "support/removal.h"

namespace assay::ci {
namespace {

fs::path draft_of(const StateDir& state, const BuildWork& work) {
  return state.scratch() / work.pack;
}

void move_file(const fs::path& from, const fs::path& to) {
  std::error_code error;

  fs::rename(from, to, error);
  if (!error) return;
  FileReader reader(from);
  write_file(to, [&](const Write& write) {
    for (auto piece = reader.next(); !piece.empty(); piece = reader.next()) write(piece);
  });
}

/// What this run expects of the build's pack.
PackManifest identity_of(const RunContext& context, const BuildWork& work) {
  const Source& source = context.start().source;
  const auto outside = source.outside.find(work.source);
  return {.build = work.pack,
          .source = source.digest,
          .outside = outside == source.outside.end() ? "" : outside->second,
          .commit = source.commit,
          .config = context.start().config_digest,
          .settings = work.settings_digest,
          .places = {{"tree", work.dir},
                     {"source", work.source},
                     {"project", context.workspace().source},
                     {"repository", context.snapshot().top}}};
}

/// Empty if the pack is what the run expects.
std::string why_foreign(const PackManifest& found, const PackManifest& wanted) {
  if (found.build != wanted.build) return "is that of another build, " + shorten(found.build, 200);
  if (!found.commit.empty() && !wanted.commit.empty() && found.commit != wanted.commit) {
    return "was built from commit " + found.commit.substr(0, 7) + ", not " +
           wanted.commit.substr(0, 7);
  }
  if (found.config != wanted.config) return "was built with another project file";
  if (found.source != wanted.source || found.outside != wanted.outside) {
    return "was built from other source: a tracked or untracked file differs";
  }
  return {};
}

Unpacked settle(RunContext& context, const BuildWork& work, const PackManifest& found,
                const PackManifest& wanted) {
  std::vector<Relocation::Move> moves;
  for (const auto& [role, old] : found.places) {
    if (wanted.places.contains(role)) moves.push_back({.from = old, .to = wanted.places.at(role)});
  }
  Unpacked unpacked{.pack = work.pack, .relocation = Relocation(std::move(moves))};
  for (const auto& path : found.left_out) unpacked.left_out.insert(work.dir / path);
  Strings warnings = relocate_tree(work.dir, unpacked.relocation, context.snapshot().files);
  if (found.settings != wanted.settings) {
    warnings.emplace_back("it was built with other values of the variables that its settings name");
  }
  for (const auto& warning : warnings) context.warn("the pack " + work.pack + ": " + warning);
  return unpacked;
}

/// Gives what is wrong with the pack, as the rest of a sentence. Empty if nothing, or if stopped.
std::string try_unpack(RunContext& context, const BuildWork& work, const fs::path& file,
                       Build& build, const std::stop_token& stop) {
  if (std::error_code error; !fs::is_regular_file(file, error)) return "is missing";
  const PackManifest wanted = identity_of(context, work);
  PackManifest found;
  std::string foreign;
  const auto accept = [&](const PackManifest& manifest) {
    foreign = why_foreign(found = manifest, wanted);
    if (!foreign.empty()) return false;
    remove_whole_tree(work.dir);
    fs::create_directories(work.dir);
    return true;
  };
  try {
    if (!read_pack(file, work.dir, accept, stop)) return foreign;
  } catch (const UserError& error) {
    return "is damaged: " + error.problem().cause;
  }
  try {
    context.note_unpacked(work.dir, settle(context, work, found, wanted));
  } catch (const UserError& error) {
    return error.problem().cause;
  }
  build.status = BuildStatus::reused;
  context.scheduler().emit(Notice{.text = work.pack, .verb = "Unpacked"});
  for (const auto& [tool, version] : found.toolchain) {
    build.toolchain[context.scrub(tool)] = context.scrub(version);
  }
  for (const auto& name : found.unused_defines) build.unused_defines.push_back(context.scrub(name));
  return {};
}

}  // namespace

void exclude_packs(const fs::path& dir, Workspace& workspace) {
  if (dir.empty()) return;
  // All of a folder that is only theirs, since other runs may be adding packs to it.
  static const Regex pack(R"(-[0-9a-f]{12}\.pack\z|\A\.draft-\d+\z)");
  bool holds_more = false;
  for (const auto& name : this_machine().names_in(dir)) {
    if (pack.found_in(name)) {
      workspace.not_source.push_back(dir / name);
    } else {
      holds_more = true;
    }
  }
  if (!holds_more) workspace.not_source.push_back(dir);
}

void prepare_for_packs(const fs::path& dir) {
  std::error_code error;  // It shows below.
  fs::create_directories(dir, error);
  if (access(dir.c_str(), W_OK | X_OK) != 0) throw_errno("write packs into", dir.native());
}

bool draft_pack(RunContext& context, const BuildWork& work, const Build& build,
                const std::stop_token& stop) {
  PackContents contents = choose_contents(work);
  for (const auto& pattern : contents.unmatched) {
    context.warn("the output '" + pattern + "' of build " + work.name + " matches no file");
  }
  PackManifest manifest = identity_of(context, work);

  manifest.toolchain = build.toolchain;
  manifest.unused_defines = build.unused_defines;
  manifest.left_out = std::move(contents.left_out);
  context.scheduler().emit(Notice{.text = work.pack, .verb = "Packing"});
  return write_pack(draft_of(context.workspace().state, work), manifest, work.dir, contents.paths,
                    stop);
}

void publish_packs(const WorkList& work, const StateDir& state, bool is_source_intact) {
  for (const auto& build : work.builds) {
    const fs::path draft = draft_of(state, build);
    if (is_source_intact && fs::exists(draft)) {
      move_file(draft, work.pack_dir / build.pack);
    } else {
      remove_tree(work.pack_dir / build.pack);
    }
    remove_tree(draft);
  }
}

void unpack_build(RunContext& context, const BuildWork& work, Build& build,
                  const std::stop_token& stop) {
  const fs::path file = context.work().packed_dir / work.pack;
  if (const auto fault = try_unpack(context, work, file, build, stop); !fault.empty()) {
    build.reason = context.scrub("the pack " + file.string() + " " + fault);
  }
}

}  // namespace assay::ci
