// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "matrix/project.h"
#include "matrix/read/scope.h"
#include "matrix/yaml/node.h"

// A reader for each section of the project file. All throw UserError.
namespace assay::matrix {

Matrix read_matrix(const yaml::Node& node);
Cover read_cover(const yaml::Node& node);

/// Whether a selector may be an empty list, which matches no cell.
enum class Empty { allowed, refused };
Selector read_selector(const yaml::Node& node, const Matrix& matrix, Empty empty);

/// From the `when` and `unless` keys of a map.
Condition read_condition(const yaml::Node& map, const Matrix& matrix);
std::vector<Needs> read_needs(const yaml::Node& node, const Scope& scope);

/// Nothing for `image: none`.
std::optional<Image> read_image(const yaml::Node& node, const Scope& scope);

/// From the `build` or `builds` key of the file.
std::vector<Build> read_builds(const yaml::Node& root, const Scope& scope);

/// Gives `suite` those seeds of a `seeds` map that it does not have yet.
void add_seeds(const yaml::Node& node, const Scope& scope, Suite& suite);

/// From the `suites`, `env` and `seeds` keys of the file.
std::vector<Suite> read_suites(const yaml::Node& root, const std::vector<Build>& builds,
                               const Scope& scope);

std::vector<Quarantine> read_quarantine(const yaml::Node& node);

/// `project` has all the other sections.
Release read_release(const yaml::Node& node, const Project& project);

/// The keys that only a `benchmark` suite has.
Benchmarking read_benchmarking(const yaml::Node& suite);

}  // namespace assay::matrix
