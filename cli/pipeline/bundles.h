// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/store/transfer.h"
#include "cli/flags.h"
#include "cli/locations.h"
#include "support/input.h"

// What the commands that read and write bundles have in common.
namespace assay::cli {

/// `--diff` and `--locals`.
void add_export_flags(CommandLine& command, ci::ExportChoice& choice);

/// Throws UserError if a bundle of this name would replace something that is none.
void check_bundle_name(const std::string& name, const Locations& locations);

/// `-` is standard output.
void save_bundle(const ci::Bundle& bundle, const std::string& name, const Locations& locations);

/// The bytes of a file or URL, with the Jenkins token where that is due; `-` is standard input.
std::string fetch(const std::string& name, const Locations& locations, const SizeLimit& limit);

/// For messages: without a URL's password, or its query, which may be a signature.
std::string name_of_input(const std::string& input);

}  // namespace assay::cli
