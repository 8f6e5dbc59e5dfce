// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/cut.h"

#include <algorithm>
#include <ranges>

#include "ci/runner/source/snapshot.h"
#include "matrix/project.h"
#include "release/candidate/tag_search.h"
#include "release/candidate/unpack.h"
#include "support/git_history.h"
#include "support/hasher.h"
#include "support/stoppable.h"

namespace assay::release {
namespace {

std::string archive_name(const CutOrder& order, const Version& version) {
  const auto& form = order.terms.release.archive;
  std::optional<std::string> name = order.archive;
  if (order.archive.empty() && form) {
    name = expand_name(*form, version);
  } else if (order.archive.empty()) {
    name = order.project + "-" + version.number + (version.rc.empty() ? "" : ".rc" + version.rc) +
           ".tar.gz";
    if (version.number.empty()) name.reset();
  }
  if (!name) {
    throw UserError(
        {.cause = "the tag '" + order.terms.tag + "' does not give the " +
                  (version.number.empty() ? "version" : "rc") + " that the archive's name needs",
         .hint = "pass --name, or set 'release.tag' to the form of the project's tags"});
  }
  if (!format_by_name(*name) || contains(*name, "/") || stem_of(*name).empty() ||
      name->starts_with('.') || name->find_first_of("\\\n") != std::string::npos) {
    throw UserError(
        {.cause = "'" + *name + "' is no name for an archive",
         .hint =
             "give a plain file name that ends in .tar.gz, .tar.xz, .tar.bz2, .tar.zst or .zip"});
  }
  return *name;
}

/// Without the rc, since the same bytes are what is released.
std::string root_of(const std::string& archive) {
  static const Regex candidate(R"((?i)([._-]|(\d))rc[._-]?\d+)");
  return candidate.replace(std::string(stem_of(archive)), "\\2");
}

void prepare(const matrix::Release& release, const Version& version, std::int64_t time,
             const fs::path& dir, const Outside& outside) {
  if (release.prepare.empty()) return;
  const GitTree before = ci::scan_folder(dir, {});
  const Environment environment =
      merged(outside.http.environment, {{"SOURCE_DATE_EPOCH", std::to_string(time)},
                                        {"GIT_CEILING_DIRECTORIES", dir.parent_path()}});
  const matrix::Matrix no_axes;
  const matrix::Cell no_cell;
  const auto lookup =
      matrix::make_lookup(no_axes, no_cell, environment,
                          {{"source.dir", dir}, {"version", version.number}, {"rc", version.rc}});
  for (const auto& step : release.prepare) {
    const Strings argv = step.argv(lookup);
    const std::string shown = step.shell ? step.words.front().text(lookup) : shell_join(argv);
    outside.say("Preparing", std::string(first_line(shown)));
    const Captured done =
        capture_until({.argv = argv, .env = environment, .cwd = dir}, outside.http.stop);
    if (done.status == 0) continue;
    const std::string output = done.out + done.err;
    throw WorkError(
        {.place = step.words.front().place,
         .cause = "this step of 'prepare' ended with status " + std::to_string(done.status) + "\n" +
                  std::string(trim(
                      output.substr(output.size() - std::min<std::size_t>(output.size(), 2000)))),
         .hint = "mend the step under 'release: prepare', and cut again"});
  }
  Strings undeclared = ci::differences(before, ci::scan_folder(dir, {}));
  const PathSet changed(release.changed);
  const PathSet excluded(release.exclude);
  std::erase_if(undeclared,
                [&](const auto& path) { return changed.covers(path) || excluded.covers(path); });
  if (!undeclared.empty()) {
    throw UserError(
        {.cause = "'prepare' changed what is not declared, so the archive would fail 'verify': " +
                  list_some(undeclared, 5),
         .hint = "list these paths in 'release.changed', or in 'release.exclude'"});
  }
}

/// A folder goes in only for what it holds, as in git.
Strings paths_to_pack(const fs::path& dir, const PathSet& excluded) {
  const Strings all = paths_below(dir);
  Strings kept;
  for (const auto& path : std::views::reverse(all)) {
    const bool is_wanted = fs::is_directory(fs::symlink_status(dir / path))
                               ? !kept.empty() && kept.back().starts_with(path + "/")
                               : !excluded.covers(path);
    if (is_wanted) kept.push_back(path);
  }
  std::ranges::reverse(kept);
  return kept;
}

void pack(const fs::path& dir, const Strings& paths, std::int64_t time, const fs::path& file,
          Cut& cut, const Outside& outside) {
  const std::string name = file.filename();
  const std::string root = root_of(name) + "/";
  Hasher hasher(Hash::sha512);
  write_file(file, [&](const Write& write) {
    ArchiveWriter writer(*format_by_name(name), [&](std::string_view piece) {
      write(piece);
      hasher.add(piece);
      outside.advance("Packing", name, cut.size += piece.size(), 0);
    });
    writer.add({.path = root, .type = ArchiveEntry::Type::folder, .mode = 0755, .modified = time},
               [] { return std::string_view(); });
    read_paths(dir, paths, [&](ArchiveEntry entry, const Read& content) {
      throw_if_stopped(outside.http.stop);
      entry.path.insert(0, root);
      entry.modified = time;
      writer.add(entry, content);
      cut.files += entry.type == ArchiveEntry::Type::folder ? 0 : 1;
    });
    writer.finish();
  });
  cut.sha512 = hasher.hex();
}

bool has_digest(const fs::path& path, const std::string& sha512) {
  return hex_digest(Hash::sha512, FileReader(path).as_read()) == sha512;
}

/// Others may have signed the same bytes already, and their signatures stay.
void publish(const fs::path& draft, const std::string& signature, const CutOrder& order, Cut& cut) {
  const std::string name = cut.archive.filename();
  const auto beside = [&](const char* suffix) { return order.output / (name + suffix); };
  cut.existed = fs::exists(cut.archive) && has_digest(cut.archive, cut.sha512);
  if (!cut.existed && fs::exists(cut.archive) && !order.replaces) {
    throw UserError({.place = {.file = cut.archive},
                     .cause = "another archive of this name exists",
                     .hint = "a candidate that has changed needs a new rc; --force replaces it"});
  }
  if (!cut.existed) {
    for (const char* suffix : {".asc", ".sig", ".sha256", ".sha512"}) fs::remove(beside(suffix));
    fs::rename(draft, cut.archive);
  }
  write_file(beside(".sha512"), cut.sha512 + "  " + name + "\n");
  if (signature.empty()) return;
  std::string signatures = try_read_file(beside(".asc")).value_or("");
  const std::string own = issuer_of(read_signature_file(signature).signatures.at(0));
  const auto had = read_signature_file(signatures).signatures;
  if (std::ranges::none_of(had, [&](const auto& packet) { return issuer_of(packet) == own; })) {
    write_file(beside(".asc"), (had.empty() ? "" : signatures) + signature);
  }
}

}  // namespace

Cut cut_candidate(const CutOrder& order, const Outside& outside) {
  const matrix::Release& release = order.terms.release;
  const Environment& environment = outside.http.environment;
  const TempDir work;
  const TagSearch search = find_tag(order.terms, std::nullopt, {}, "", work.path(), outside);
  if (!search.tree)
    throw WorkError({.cause = search.absence,
                     .hint = "name the repository with --repo, and fetch the tag into it"});
  const TagTree& tree = *search.tree;
  const Version version = version_in(tree.tag, release.tag);
  Cut cut{.tag = tree.tag,
          .commit = tree.commit(),
          .archive = order.output / archive_name(order, version)};
  const auto key =
      order.key ? std::optional(find_secret_key(*order.key, environment)) : std::nullopt;
  const Repository& repository = tree.parts.front().repository;
  if (!resolve_commit(repository, "refs/tags/" + tree.tag))
    cut.warnings.push_back("'" + tree.tag +
                           "' is no tag, so voters will not find this commit by it");
  for (const auto& part : tree.parts | std::views::drop(1)) cut.submodules[part.path] = part.commit;

  const fs::path dir = work.path() / "source";
  const PathSet excluded(release.exclude);
  const std::int64_t time = read_commit(repository, tree.commit()).committed;
  // `prepare` may be a script that the archive itself leaves out.
  export_tag(tree, release.prepare.empty() ? excluded : PathSet(), dir, outside);
  prepare(release, version, time, dir, outside);
  const Strings paths = paths_to_pack(dir, excluded);
  if (paths.empty())
    throw UserError({.cause = "the archive would be empty", .hint = "see 'release.exclude'"});

  fs::create_directories(order.output);
  const TempDir drafts(order.output);
  const fs::path draft = drafts.path() / cut.archive.filename();
  pack(dir, paths, time, draft, cut, outside);
  publish(draft, key ? sign_detached(*key, environment, FileReader(draft).as_read()) : "", order,
          cut);
  if (key) std::tie(cut.signer, cut.fingerprint) = std::tie(key->name, key->fingerprint);
  return cut;
}

}  // namespace assay::release
