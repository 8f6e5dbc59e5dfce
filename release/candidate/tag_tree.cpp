// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/tag_tree.h"

#include <algorithm>

#include "support/git_history.h"
#include "support/stoppable.h"

namespace assay::release {
namespace {

constexpr std::size_t most_submodules = 1000;

struct Submodule {
  std::string name;
  std::string url;
};

/// By path.
std::map<std::string, Submodule> read_gitmodules(std::string_view text) {
  static const Regex section(R"re((?i)^\s*\[submodule\s+"(.*)"\s*\])re");
  static const Regex setting(R"re((?i)^\s*(path|url)\s*=\s*"?(.*?)"?\s*$)re");
  std::map<std::string, Environment> sections;
  std::string name;
  for (const auto line : split_lines(text)) {
    if (const auto header = section.first(line)) name = (*header)[1];
    if (const auto pair = setting.first(line)) sections[name][to_lower((*pair)[1])] = (*pair)[2];
  }
  std::map<std::string, Submodule> submodules;
  for (const auto& [its_name, settings] : sections) {
    submodules[value_of(settings, "path")] = {.name = its_name, .url = value_of(settings, "url")};
  }
  return submodules;
}

/// Git reads `../x` as if the parent's URL were a folder.
std::string absolute_url(std::string parent, std::string_view url) {
  if (!url.starts_with("./") && !url.starts_with("../")) return std::string(url);
  while (parent.ends_with('/')) parent.pop_back();
  for (; url.starts_with("./") || url.starts_with("../"); url.remove_prefix(url.find('/') + 1)) {
    if (url.starts_with("../")) parent.erase(std::min(parent.rfind('/'), parent.size()));
  }
  return parent + "/" + std::string(url);
}

bool is_on_this_machine(const std::string& url) {
  return !is_git_url(url) || url.starts_with("file://");
}

Attributes attributes_in(const Repository& repository, const GitTree& files) {
  constexpr std::string_view name = ".gitattributes";
  std::map<std::string, std::string> by_folder;  // A folder sorts before those below it.
  for (const auto& [path, entry] : files) {
    if (entry.mode == GitEntry::link || !path.ends_with(name)) continue;
    const std::string folder = path.substr(0, path.size() - name.size());
    if (!folder.empty() && !folder.ends_with('/')) continue;
    const auto text = repository.blob(entry.id);
    if (!text)
      throw WorkError({.cause = "the repository lacks the content of " + path,
                       .hint = "use a full clone, or give --repo a URL"});
    by_folder[folder] = *text;
  }
  Attributes attributes;
  for (const auto& [folder, text] : by_folder) attributes.add(folder, text);
  return attributes;
}

}  // namespace

std::string TagTree::blob(const std::string& path) const {
  const File& file = files.at(path);
  auto content = parts.at(file.part).repository.blob(file.entry.id);
  if (!content)
    throw WorkError({.cause = "the repository lacks the content of " + path,
                     .hint = "use a full clone, or give --repo a URL"});
  return std::move(*content);
}

TagSource::TagSource(std::string place, fs::path work, const Outside& outside)
    : place_(std::move(place)), work_(std::move(work)), outside_(outside) {
  if (is_git_url(place_)) return;
  if (fs::exists(place_)) local_ = Repository::open(place_);
  if (!local_)
    throw UserError({.place = {.file = place_},
                     .cause = "this is no git repository",
                     .hint = "give --repo a clone of the project, or its URL"});
  place_ = local_->is_bare() ? git_dir(*local_).parent_path() : local_->root();
}

Strings TagSource::tags() const {
  if (!local_) return outside_.git().tags(place_);
  Strings names;
  for (const auto& tag : tags_of(*local_)) names.push_back(tag.first);
  return names;
}

Repository TagSource::fetch(const std::string& url, const std::string& wanted) {
  outside_.say("Fetching", wanted + " from " + without_credentials(url));
  return outside_.git().fetch(url, wanted, work_ / ("repository-" + std::to_string(++fetches_)));
}

std::optional<TagTree> TagSource::read(const std::string& tag, const PathSet& excluded) {
  static const Regex commit_id(R"(\A[0-9a-f]{40}\z)");
  const bool is_id = commit_id.found_in(tag);
  if (!local_ && !is_id && !contains(tags(), tag)) return std::nullopt;
  const Repository repository = local_ ? *local_ : fetch(place_, is_id ? tag : "refs/tags/" + tag);
  auto commit = resolve_commit(repository, "refs/tags/" + tag);
  if (!commit) commit = resolve_commit(repository, tag);
  if (!commit) return std::nullopt;
  TagTree tree{
      .repository = without_credentials(place_), .tag = tag, .parts = {{repository, *commit}}};
  const std::string origin = local_ ? origin_of(repository) : "";
  add_files(tree, "", origin.empty() ? place_ : origin, excluded);
  return tree;
}

Repository TagSource::find_submodule(const Repository& parent, const std::string& path,
                                     const std::string& name, const std::string& url,
                                     const std::string& commit) {
  std::vector<fs::path> places = {git_dir(parent) / "modules" / name};
  if (!parent.is_bare()) places.push_back(parent.root() / path);
  if (local_ && !is_git_url(url)) places.emplace_back(url);
  for (const auto& place : places) {
    std::error_code error;
    const auto repository = fs::is_directory(place, error) ? Repository::open(place) : std::nullopt;
    if (repository && has_commit(*repository, commit)) return *repository;
  }
  if (url.empty()) throw WorkError({.cause = ".gitmodules gives no URL for it"});
  if (local_ && !url.starts_with("file://")) {
    throw WorkError(
        {.cause =
             "the repository lacks its commit " + commit.substr(0, 10) +
             "; run 'git submodule update --init --recursive' at the tag, or give --repo a URL"});
  }
  if (is_on_this_machine(url) && !is_on_this_machine(place_))
    throw WorkError({.cause = "its URL is a path on this machine"});
  Repository fetched = fetch(url, commit);
  if (!has_commit(fetched, commit))
    throw WorkError({.cause = without_credentials(url) + " has no commit " + commit});
  return fetched;
}

void TagSource::add_files(TagTree& tree, const std::string& prefix, const std::string& url,
                          const PathSet& excluded) {
  const std::size_t part = tree.parts.size() - 1;
  const Repository repository = tree.parts[part].repository;
  const GitTree files = repository.tree(tree.parts[part].commit);
  Attributes attributes = attributes_in(repository, files);
  const auto list = files.find(".gitmodules");
  auto declared =
      read_gitmodules(list == files.end() ? "" : repository.blob(list->second.id).value_or(""));
  for (const auto& [path, entry] : files) {
    const std::string name = prefix + path;
    const Export rules = attributes.of(path, entry.mode == GitEntry::submodule);
    if (entry.mode != GitEntry::submodule) {
      tree.files.insert(tree.files.end(), {name, {.entry = entry, .rules = rules, .part = part}});
      continue;
    }
    if (rules.is_ignored || excluded.covers(name + "/")) continue;
    std::string& trouble = tree.submodules[name];
    try {
      if (tree.submodules.size() > most_submodules)
        throw WorkError({.cause = "there are more than 1000 submodules"});
      const std::string its_url = absolute_url(url, declared[path].url);
      tree.parts.push_back(
          {find_submodule(repository, path, declared[path].name, its_url, entry.id), entry.id,
           name});
      add_files(tree, name + "/", its_url, excluded);
    } catch (const WorkError& error) {
      throw_if_stopped(outside_.http.stop);
      trouble = error.problem().cause;
    }
  }
}

}  // namespace assay::release
