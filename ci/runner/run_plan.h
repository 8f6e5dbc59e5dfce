// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/runner/work_list.h"
#include "support/secrets.h"

namespace assay::ci {

struct Baseline;

/// A project file, read.
struct ProjectFile {
  std::string path;  ///< From the project's root.
  std::string text;
  matrix::Project project;
};

/// All that one run is asked to do.
struct RunOrder {
  matrix::Request request;
  Strings builds;    ///< If not empty, only these. No build is named "none".
  TestChoice tests;  ///< With no seed, one is drawn.
  bool strict = false;
  std::string build_dir;   ///< An absolute path, to test in place of building.
  std::string pack_dir;    ///< An absolute path, to pack the builds into in place of testing.
  std::string packed_dir;  ///< An absolute path, whose packs are tested in place of building.
  Environment images;      ///< As in WorkList.
  Strings gates;           ///< In place of the plan's.
  std::string resumes;     ///< The id of the run that this goes on with.
  Strings notes;           ///< For the run's warnings.
  Strings unmapped;        ///< As in RunStart.
  std::string repro_of;
  std::string purpose;
  std::string baseline;
  std::shared_ptr<const Baseline> against;  ///< What its benchmarks are compared with, or null.
  std::shared_ptr<const Validation> validation;
  std::string project_name;  ///< For a project file that gives none.
  std::string version;
};

struct RunPlan {
  RunStart start;  ///< All but the source.
  WorkList work;
  Masker masker;
  Strings warnings;
};

std::string random_seed();

/// Starts no process and writes nothing. Throws UserError for a selection that makes no sense.
RunPlan plan_run(const ProjectFile& file, const RunOrder& order, const Workspace& workspace);

}  // namespace assay::ci
