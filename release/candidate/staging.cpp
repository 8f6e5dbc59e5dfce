// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/staging.h"

#include <algorithm>

#include "release/candidate/inventory.h"
#include "release/candidate/listing.h"
#include "support/archive.h"
#include "support/input.h"

namespace assay::release {
namespace {

constexpr std::size_t most_files = 10000;
constexpr int deepest_folder = 8;
constexpr std::uint64_t largest_text = std::uint64_t{16} << 20U;
constexpr std::size_t most_links_tried = 6;

void check_limits(const std::string& origin, std::size_t files, int depth) {
  if (files <= most_files && depth <= deepest_folder) return;
  throw UserError(
      {.place = {.file = origin},
       .cause = "it holds more than " +
                (files > most_files ? count_of(most_files, "file") : "8 levels of folders"),
       .hint = "name the folder of one candidate; for a source tree, pass --checkout"});
}

bool has_package(const Staging& staging) {
  return std::ranges::any_of(staging.files, [](const auto& file) {
    return !package_suffix(file.name).empty() || sidecar_name(file.name).has_value();
  });
}

void walk(const fs::path& dir, const std::string& prefix, int depth, Staging& staging) {
  for (const auto& entry : fs::directory_iterator(dir)) {
    const std::string name = prefix + entry.path().filename().string();
    check_limits(staging.origin, staging.files.size() + staging.unreadable.size(), depth);
    std::error_code error;
    if (entry.is_regular_file(error)) {
      staging.files.push_back({.name = name, .path = entry.path()});
    } else if (!entry.is_directory(error) || entry.is_symlink(error)) {
      staging.unreadable.push_back(name);
    } else if (name != ".svn" && name != ".assay") {
      walk(entry.path(), name + "/", depth + 1, staging);
    }
  }
}

Staging gather_archive(const fs::path& path) {
  Staging staging{.folder = path.parent_path(),
                  .origin = path,
                  .is_whole = false,
                  .files = {{path.filename(), path}}};
  for (const auto& entry : fs::directory_iterator(path.parent_path())) {
    const std::string name = entry.path().filename();
    const auto sidecar = sidecar_name(name);
    std::error_code error;
    if (sidecar && (sidecar->subject.empty() || sidecar->subject == path.filename()) &&
        entry.is_regular_file(error)) {
      staging.files.push_back({.name = name, .path = entry.path()});
    }
  }
  return staging;
}

class Downloader {
 public:
  Downloader(const fs::path& work, const Outside& outside) : work_(work), outside_(outside) {}

  Staging folder(const std::string& url) {
    std::vector<Listed> files;
    Staging staging{.folder = list(url.ends_with('/') ? url : url + "/", "", 0, files)};
    staging.origin = without_credentials(staging.folder);
    for (const auto& file : files) staging.files.push_back({.name = file.name});
    if (!has_package(staging)) return staging;
    for (std::size_t i = 0; i < files.size(); ++i)
      staging.files[i] = download(files[i].url, files[i].name);
    return staging;
  }

  Staging archive(const std::string& url) {
    const auto slash = url.rfind('/') + 1;
    const std::string name = fs::path(percent_decoded(url.substr(slash))).filename();
    Staging staging{.folder = url.substr(0, slash),
                    .origin = without_credentials(url),
                    .is_whole = false,
                    .files = {download(url, name)}};
    const auto try_to_add = [&](const std::string& place, const std::string& its_name) {
      try {
        staging.files.push_back(download(place, its_name));
      } catch (const HttpError& error) {
        // Object stores answer 403 for what is not there.
        if (error.status() != 404 && error.status() != 403) throw;
      }
    };
    for (const char* suffix : {".asc", ".sig", ".sha512", ".sha256", ".sha512sum", ".sha256sum"})
      try_to_add(url + suffix, name + suffix);
    const auto is_checksum = [](const StagedFile& file) {
      return contains(fs::path(file.name).extension().string(), "sha");
    };
    if (std::ranges::none_of(staging.files, is_checksum)) {
      for (const char* list : {"SHA512SUMS", "SHA256SUMS"}) try_to_add(staging.folder + list, list);
    }
    return staging;
  }

 private:
  /// Gives the folder's URL after redirects.
  std::string list(const std::string& url, const std::string& prefix, int depth,
                   std::vector<Listed>& files) {
    HttpSettings settings = outside_.http;
    settings.most_bytes = largest_text;
    std::string page;
    std::string base = http_get(url, settings, [&](std::string_view piece) { page += piece; }).url;
    if (!base.ends_with('/')) base += '/';
    for (Listed& entry : read_listing(page, base)) {
      check_limits(without_credentials(url), ++listed_, depth);
      entry.name.insert(0, prefix);
      if (entry.is_folder) {
        list(entry.url, entry.name + "/", depth + 1, files);
      } else {
        files.push_back(std::move(entry));
      }
    }
    return base;
  }

  StagedFile download(const std::string& url, const std::string& name) {
    HttpSettings settings = outside_.http;
    settings.on_progress = [&](std::uint64_t done, std::uint64_t total) {
      outside_.advance("Downloading", name, done, total);
    };
    settings.on_retry = [&](const std::string& reason) {
      outside_.say("Retrying", name + ": " + reason);
    };
    // By number, so that no name from the server becomes a path.
    StagedFile file{.name = name, .path = work_ / ("download-" + std::to_string(++downloads_))};
    std::uint64_t bytes = 0;
    write_file(file.path,
               [&](const Write& write) { bytes = http_get(url, settings, write).bytes; });
    if (!package_suffix(name).empty()) outside_.say("Downloaded", name + ", " + format_size(bytes));
    return file;
  }

  const fs::path& work_;
  const Outside& outside_;
  std::size_t listed_ = 0;
  int downloads_ = 0;
};

Staging gather_url(const std::string& url, const fs::path& work, const Outside& outside) {
  Downloader downloader(work, outside);
  return package_suffix(url).empty() ? downloader.folder(url) : downloader.archive(url);
}

Staging gather_by_mail(const std::string& source, const fs::path& work, const Outside& outside) {
  VoteCall call = read_vote_call(read_text_source(source));
  if (call.staging.size() > most_links_tried) call.staging.resize(most_links_tried);
  std::optional<HttpError> first_error;
  for (const auto& url : call.staging) {
    try {
      Staging staging = gather_url(url, work, outside);
      if (!has_package(staging)) continue;
      staging.call = call;
      return staging;
    } catch (const HttpError& error) {
      // Another reading of a wrapped link may be right, but a server that is down is no such case.
      if (error.status() != 404) throw;
      if (!first_error) first_error.emplace(error);
    }
  }
  if (first_error) throw WorkError(first_error->problem());
  throw UserError(
      {.place = {.file = source == "-" ? "standard input" : source},
       .cause = call.staging.empty()
                    ? "it is neither an archive nor a mail that links to a staging folder"
                    : "no package lies at " + list_some(call.staging, 3),
       .hint = "give the staging folder's URL, a folder or an archive"});
}

}  // namespace

bool is_text_source(const std::string& source) {
  if (source == "-") return true;
  if (is_url(source) || fs::is_directory(source) || !fs::exists(source) ||
      !package_suffix(source).empty())
    return false;
  return !fs::is_regular_file(source) || !format_by_content(FileReader(source).next());
}

std::string read_text_source(const std::string& source) {
  return read_source(source, {}, {}, largest_text);
}

Staging gather(const std::string& source, const fs::path& work, const Outside& outside) {
  Staging staging;
  if (const auto sidecar = sidecar_name(source);
      sidecar && !sidecar->subject.empty() && !fs::is_directory(source)) {
    throw UserError({.place = {.file = source},
                     .cause = "this is a signature or checksum, not a candidate",
                     .hint = "name " + sidecar->subject + ", or its folder"});
  }
  if (is_text_source(source)) {
    staging = gather_by_mail(source, work, outside);
  } else if (is_url(source)) {
    staging = gather_url(source, work, outside);
  } else if (fs::is_directory(source)) {
    staging = {.folder = source, .origin = source};
    walk(source, "", 0, staging);
  } else if (fs::exists(source)) {
    staging = gather_archive(source);
  } else {
    throw UserError({.place = {.file = source},
                     .cause = "there is no such file or folder",
                     .hint = "name the staging folder, an archive, a URL or the vote mail"});
  }
  if (staging.is_whole && !has_package(staging)) {
    throw UserError(
        {.place = {.file = staging.origin},
         .cause = "it holds no archive, signature or checksum",
         .hint =
             "name a candidate's folder; to check the licences of a source tree, pass --checkout"});
  }
  std::ranges::sort(staging.files, {}, &StagedFile::name);
  return staging;
}

}  // namespace assay::release
