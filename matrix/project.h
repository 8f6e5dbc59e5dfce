// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "matrix/cell.h"
#include "matrix/release.h"
#include "matrix/template.h"
#include "support/environment.h"
#include "support/regex.h"
#include "support/units.h"

// The project file as values, checked and in the file's order. docs/assay-yaml.md has the meanings.
namespace assay::matrix {

struct AxisValue {
  std::string name;
  std::map<std::string, Strings> fields;
};

struct Axis {
  std::string name;
  std::vector<AxisValue> values;  ///< Never empty.
};

enum class Cover { all, pairs, triples };

struct Matrix {
  std::vector<Axis> axes;
  Selector exclude;
  std::vector<Cell> include;
  Cover cover = Cover::all;
  Place place;
};

struct Condition {
  Selector when = Selector::everything();
  Selector unless;

  bool holds(const Cell& cell) const { return when.matches(cell) && !unless.matches(cell); }
};

struct Needs {
  Condition condition;
  std::vector<Template> programs;
  std::vector<Template> headers;
  std::vector<Template> files;
  int cpus = 0;
  std::uint64_t memory = 0;  ///< Bytes.
  int gpus = 0;
  /// A Jenkins label or Slurm constraint. It chooses a machine, and is never an unmet need.
  std::optional<Template> label;
};

using Variables = std::map<std::string, Template>;

/// A container image. It has either `name` or `dockerfile`.
struct Image {
  std::optional<Template> name;  ///< If it expands to nothing or to "none", there is no container.
  std::optional<Template> dockerfile;
  std::optional<Template> context;  ///< Default: the Dockerfile's folder.
  Variables args;
};

struct Build {
  std::string name;  ///< "default" for `build:`.
  std::string system;
  std::optional<Template> source;
  Variables define;
  std::vector<Template> args;
  std::vector<Template> targets;
  CommandTemplate command;  ///< Of the system `script`.
  bool in_source = false;
  int jobs = 0;  ///< 0 if not given.
  Variables env;
  Condition condition;
  std::vector<Needs> needs;
  std::vector<Template> outputs;  ///< For `PathSet`, from the top of the tree. Empty if not given.
  std::optional<Image> image;
};

/// How a seed reaches a program, and how it is read back from the output.
struct Seed {
  std::string name;            ///< Its name in records: `env` if set, else "module" or "test".
  std::string env;             ///< May be empty.
  std::vector<Template> arg;   ///< Words to append, which refer to `seed`. May be empty.
  std::optional<Regex> match;  ///< Group 1 is the seed. With `env`, NAME=digits unless given.
};

/// Tests that still run, but whose failures do not fail a run.
struct Quarantine {
  std::string test;  ///< A pattern for `glob_match`.
  std::string reason;
  std::string until;  ///< Its last day, as "2026-01-31". Empty if it has no end.
};

/// How a `benchmark` suite is timed, and held against a baseline.
struct Benchmarking {
  double threshold = 0.1;  ///< The slowdown that is allowed, as a share of the baseline's time.
  int rounds = 80;         ///< At most. Even.
  bool cpu_time = false;   ///< In place of real time.
};

struct Suite {
  std::string name;
  Place place;
  std::string kind;
  CommandTemplate command;  ///< Never empty: `each` and some kinds give a default.
  std::optional<Template> each;
  CommandTemplate list;             ///< Prints the names of the tests. May be empty.
  std::optional<Template> results;  ///< The file that the command writes: JUnit, or benchmarks.
  std::vector<Template> select;     ///< Words to append to run one test.
  std::string build;                ///< The name of its build. Empty if it has none.
  bool once = false;                ///< `build: none` and no axis used: it runs in one cell only.
  std::vector<CommandTemplate> setup;
  std::optional<Template> cwd;
  Variables env;  ///< With the top-level `env` merged in.
  std::vector<Template> wrap;
  std::optional<Duration> timeout;
  Duration list_timeout = std::chrono::minutes(10);
  bool batch = true;  ///< False for `isolation: process`.
  bool trace = true;
  int retries = 0;
  std::vector<Quarantine> quarantine;
  std::vector<Regex> fail_on;
  Strings expect_fail;              ///< Test names, as patterns for `glob_match`.
  std::optional<Seed> module_seed;  ///< The suite's own, or else the top-level one.
  std::optional<Seed> test_seed;
  Strings artifacts;
  Condition condition;
  std::vector<Needs> needs;
  std::optional<Image> image;                ///< Its own, or else its build's.
  std::optional<Benchmarking> benchmarking;  ///< Set exactly for the kind `benchmark`.

  /// Whether its tests show only in the results that its command gives.
  bool is_open() const { return benchmarking || (results && list.empty()); }
};

struct Plan {
  std::string name;
  Selector cells = Selector::everything();
  std::optional<Cover> cover;
  Strings suites;  ///< Every suite, if the plan names none.
  Strings first;   ///< Those of `suites` that gate the rest.
  Place place;
};

struct Project {
  std::string name;  ///< Empty if not given.
  Matrix matrix;
  std::vector<Build> builds;
  std::vector<Suite> suites;
  std::vector<Plan> plans;
  Release release;
  Strings diagnose_urls;
  Strings secrets;         ///< Names of variables to mask, as patterns for `glob_match`.
  Strings env_references;  ///< Every NAME of a `${{ env.NAME }}` in the file, sorted, once each.
};

/// Reads a project file's bytes. Throws UserError with `file_name`, line, column and cause.
Project parse_project(std::string_view bytes, const std::string& file_name);

/// Resolves `matrix.*` from the cell, `env.*` from `environment` (empty if unset), and every other
/// name from `values`, such as "build.dir". It refers to `matrix`, `cell` and `environment`, which
/// must outlive it.
Lookup make_lookup(const Matrix& matrix, const Cell& cell, const Environment& environment,
                   Environment values);

}  // namespace assay::matrix
