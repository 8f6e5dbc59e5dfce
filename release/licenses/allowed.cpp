// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "release/licenses/categories.h"
#include "release/licenses/license_rules.h"

namespace assay::release::licenses {
namespace {

using ci::Severity;

/// Autotools' files are under the GPL, with an exception. A name alone excuses no other licence.
bool is_excused(const std::string& path, std::string_view license) {
  return is_autotools_file(path) && has_kin({"GPL"}, license);
}

class CategoryInspector {
 public:
  CategoryInspector(const Package& package, Inspection& inspection)
      : package_(package), rules_(package.subject().rules), findings_(inspection.findings) {}

  void inspect(const File& file) {
    if (is_compiled(file.content) && is_nvidia_library(name_of(file.path))) {
      report(file.path, "NVIDIA-Proprietary", "a library of the CUDA Toolkit, cuDNN or TensorRT");
    }
    if (file.type.kind == Kind::license) {
      inspect_license_file(file);
      return;
    }
    for (const auto& license : package_.licenses_of(file)) {
      if (!is_excused(file.path, license)) report(file.path, license);
    }
  }

  /// LICENSE itself may be all that tells of a work's licence.
  void inspect(const Entry& entry) {
    if (entry.is_text || entry.licenses.empty()) return;
    const std::string& best = *std::ranges::min_element(
        entry.licenses, {}, [&](const auto& license) { return category_of(license, rules_); });
    if (category_of(best, rules_) <= Category::unknown) return;
    const std::string place = package_.license().path + ":" + std::to_string(entry.line);
    for (const auto& path : entry.paths) {
      const File* file = package_.tree().file(path);
      const bool speaks_itself = file != nullptr && !package_.licenses_of(*file).empty();
      if (speaks_itself || is_excused(path, best)) continue;
      const bool is_media = file != nullptr && file->content != Content::text &&
                            category_of(best, rules_) == Category::b && !is_compiled(file->content);
      report(path, best, "says " + place, is_media);
    }
    if (!entry.paths.empty()) located_.push_back(best);
    if (entry.paths.empty() && entry.missing_paths.empty()) named_.emplace(best, place);
  }

  void inspect_entries_without_paths() {
    for (const auto& [license, place] : named_) {
      if (has_kin(located_, license)) continue;
      located_.push_back(license);
      report(package_.license().path, license, place + " names it, but gives no path", true);
    }
  }

 private:
  bool is_allowed(const File& file) const {
    return std::ranges::any_of(package_.licenses_of(file), [&](const auto& license) {
      return category_of(license, rules_) == Category::a;
    });
  }

  void inspect_license_file(const File& file) {
    if (rules_.asf && file.path == package_.license().path) return;
    if (!package_.subject().is_binary_package && is_for_binary_package(file.path)) return;
    std::string doubt;
    if (is_in_license_folder(file.path)) {
      doubt = "only the licence's text: see what it is there for";
    } else if (is_allowed(file)) {
      doubt = "one of several licences in this file: see what each covers";
    } else if (package_.is_bundled_license(file) &&
               std::ranges::any_of(package_.bundled_licenses_above(file.path),
                                   [&](const File* other) { return is_allowed(*other); })) {
      doubt = "another licence file lies beside it: see whether they offer a choice";
    }
    for (const auto& license : package_.licenses_of(file)) {
      report(file.path, license, doubt, !doubt.empty());
    }
  }

  void report(const std::string& path, const std::string& license, std::string detail = {},
              bool is_in_doubt = false) {
    ci::Finding finding{.severity = is_in_doubt ? Severity::warning : Severity::error,
                        .path = path,
                        .detail = std::move(detail)};
    switch (category_of(license, rules_)) {
      case Category::a:
        return;
      case Category::unknown:
        finding.kind = "unknown_license";
        finding.severity = Severity::warning;
        finding.message = license + " is in none of the ASF's categories";
        break;
      case Category::b:
        if (package_.subject().is_binary_package) return;
        // Fonts are the usual one of the narrow exceptions.
        if (license.starts_with("OFL")) finding.severity = Severity::warning;
        finding.kind = "category_b";
        finding.message = license + " is in category B, which a source release may not hold";
        break;
      case Category::x:
        finding.kind = "category_x";
        finding.message = license + " is in category X, which no release may hold";
        break;
      case Category::forbidden:
        finding.kind = "forbidden_license";
        finding.message = "the policy forbids " + license;
        break;
    }
    if (reported_.emplace(path, finding.message).second) findings_.push_back(std::move(finding));
  }

  const Package& package_;
  const LicenseRules& rules_;
  std::vector<ci::Finding>& findings_;
  std::set<std::pair<std::string, std::string>> reported_;
  std::map<std::string, std::string> named_;  ///< By licence, where LICENSE first names it.
  Strings located_;
};

}  // namespace

void inspect_categories(const Package& package, Inspection& inspection) {
  CategoryInspector inspector(package, inspection);
  for (const auto& file : package.files()) inspector.inspect(file);
  if (!package.subject().rules.asf) return;
  for (const auto& entry : package.entries()) inspector.inspect(entry);
  inspector.inspect_entries_without_paths();
}

}  // namespace assay::release::licenses
