// SPDX-License-Identifier: Apache-2.0
#include "ci/store/store.h"

#include <algorithm>
#include <map>

#include "ci/record/json.h"
#include "ci/record/queries.h"
#include "ci/store/listings.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

constexpr int schema_version = 1;
constexpr Duration worth_noting = std::chrono::milliseconds(10);

constexpr const char* schema = R"(
  CREATE TABLE runs (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
                     start_record TEXT NOT NULL, end_record TEXT NOT NULL DEFAULT '{}');
  CREATE TABLE builds (run INTEGER NOT NULL REFERENCES runs, record TEXT NOT NULL);
  CREATE TABLE batches (run INTEGER NOT NULL REFERENCES runs, record TEXT NOT NULL);
  CREATE TABLE results (run INTEGER NOT NULL REFERENCES runs, record TEXT NOT NULL);
  CREATE TABLE failures (run INTEGER NOT NULL REFERENCES runs, id TEXT NOT NULL,
                         group_id TEXT NOT NULL, record TEXT NOT NULL);
  CREATE TABLE listings (run INTEGER NOT NULL REFERENCES runs, program TEXT NOT NULL,
                         digest TEXT NOT NULL, PRIMARY KEY (run, program)) WITHOUT ROWID;
  CREATE TABLE durations (test TEXT PRIMARY KEY, microseconds INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE blobs (id TEXT PRIMARY KEY, content BLOB NOT NULL);
  CREATE INDEX builds_by_run ON builds (run);
  CREATE INDEX batches_by_run ON batches (run);
  CREATE INDEX results_by_run ON results (run);
  CREATE INDEX failures_by_run ON failures (run);
  PRAGMA user_version = 1;
)";

std::string_view kind_of(const RunStart& start) {
  if (start.list_only) return "list";
  return start.purpose.empty() ? std::string_view("run") : start.purpose;
}

template <typename Record>
std::vector<Record> load_table(Database& database, const std::string& table,
                               const std::string& run) {
  std::vector<Record> records;
  records.reserve(std::stoul(
      database.value("SELECT count(*) FROM " + table + " WHERE run = ?", {run}).value_or("0")));
  database.run("SELECT record FROM " + table + " WHERE run = ? ORDER BY rowid", {run},
               [&](Database::Row row) { records.push_back(from_json_text<Record>(row[0])); });
  return records;
}

[[noreturn]] void refuse_ambiguous(const std::string& start, const Strings& ids) {
  throw UserError({.cause = "'" + start + "' starts several ids: " + list_some(ids, 5),
                   .hint = "type more of it"});
}

[[noreturn]] void refuse_unknown(const std::string& id) {
  throw UserError(
      {.cause = "no run has the id '" + id + "'",
       .hint = "'assay show' gives the last run's id; --state-dir chooses another folder of runs"});
}

/// A killed run could not say what it left undone.
void add_unreached_suites(Run& run) {
  std::map<std::string, Strings> reached;
  for (const auto& result : run.results) {
    if (!contains(reached[result.cell], result.suite)) reached[result.cell].push_back(result.suite);
  }
  for (const auto& cell : run.start.cells) {
    for (const auto& suite : cell.suites) {
      const bool begun = contains(reached[cell.cell.id()], suite);
      run.results.push_back({.cell = cell.cell.id(),
                             .suite = suite,
                             .reason = begun ? "the run ended early, so tests may be missing"
                                             : "the run ended before it"});
    }
  }
}

}  // namespace

Store::Store(const fs::path& path) : database_(path) {
  const auto stored_version = [&] { return std::stoi(*database_.value("PRAGMA user_version")); };
  if (stored_version() > schema_version) {
    throw WorkError({.place = {.file = path},
                     .cause = "a newer assay wrote this database, in format " +
                              std::to_string(stored_version()),
                     .hint = "upgrade assay, or use another --state-dir"});
  }
  database_.run_script("PRAGMA synchronous = NORMAL");
  if (stored_version() == schema_version) return;
  database_.run_script("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
  if (stored_version() == 0) database_.run_script(schema);
  database_.run_script("COMMIT");
}

void Store::write(const std::string& sql, Database::Values values) {
  if (!database_.in_transaction()) database_.run("BEGIN IMMEDIATE", {});
  database_.run(sql, values);
}

void Store::flush() {
  if (database_.in_transaction()) database_.run("COMMIT", {});
}

void Store::accept(const Event& event) {
  std::visit(Overloaded{
                 [&](const RunStart& start) {
                   write("INSERT INTO runs (id, kind, start_record) VALUES (?, ?, ?)",
                         {start.id, kind_of(start), to_json_text(start)});
                   run_ = *database_.value("SELECT last_insert_rowid()");
                   notes_durations_ = start.purpose.empty();
                 },
                 [&](const Build& build) {
                   write("INSERT INTO builds VALUES (?, ?)", {run_, to_json_text(build)});
                 },
                 [&](const Batch& batch) {
                   write("INSERT INTO batches VALUES (?, ?)", {run_, to_json_text(batch)});
                 },
                 [&](const Result& result) {
                   write("INSERT INTO results VALUES (?, ?)", {run_, to_json_text(result)});
                   if (!notes_durations_ || result.attempts.empty() ||
                       result.attempts[0].duration < worth_noting)
                     return;
                   write("REPLACE INTO durations VALUES (?, ?)",
                         {key_of(result.cell, result.suite, result.test),
                          std::to_string(result.attempts[0].duration.count())});
                 },
                 [&](const TestsListed& listed) { put_listing(database_, run_, listed); },
                 [&](const Failure& failure) {
                   write("INSERT INTO failures VALUES (?, ?, ?, ?)",
                         {run_, failure.id, failure.group, to_json_text(failure)});
                 },
                 [&](const RunEnd& end) {
                   write("UPDATE runs SET end_record = ? WHERE number = ?",
                         {to_json_text(end), run_});
                 },
                 [](const auto& /*passing news*/) {},
             },
             event);
}

Environment Store::reopen(const Run& kept, const Strings& warnings) {
  run_ = database_.value("SELECT number FROM runs WHERE id = ?", {kept.start.id}).value_or("");
  for (const std::string table : {"builds", "results", "failures"}) {
    write("DELETE FROM " + table + " WHERE run = ?", {run_});
  }
  accept(RunEnd{.warnings = warnings});
  for (const auto& failure : kept.failures) accept(failure);
  for (const auto& result : kept.results) accept(result);
  Environment listings;
  database_.run("SELECT program, digest FROM listings WHERE run = ?", {run_},
                [&](Database::Row row) { listings.emplace(row[0], row[1]); });
  return listings;
}

std::unordered_map<std::string, Duration> Store::durations() {
  std::unordered_map<std::string, Duration> durations;
  database_.run("SELECT test, microseconds FROM durations", {}, [&](Database::Row row) {
    durations.emplace(row[0], parse_integer<Duration::rep>(row[1]).value_or(0));
  });
  return durations;
}

void Store::put_blob(const std::string& id, std::string_view content) {
  write("INSERT OR IGNORE INTO blobs VALUES (?, CAST(? AS BLOB))", {id, content});
}

bool Store::has_blob(const std::string& id) {
  return database_.value("SELECT 1 FROM blobs WHERE id = ?", {id}).has_value();
}

std::optional<std::string> Store::blob(const std::string& id) {
  return database_.value("SELECT content FROM blobs WHERE id = ?", {id});
}

std::optional<std::string> Store::last_run() {
  return database_.value("SELECT id FROM runs WHERE kind = 'run' ORDER BY number DESC LIMIT 1");
}

std::optional<Found> Store::find(const std::string& id) {
  std::map<std::string, Found> matches;
  database_.run(
      R"(WITH known (name, run, failure, age, position) AS (
           SELECT failures.id, run, failures.id, -run, rowid FROM failures
           UNION ALL SELECT group_id, run, failures.id, -run, rowid FROM failures
           UNION ALL SELECT id, number, '', -number, 0 FROM runs)
         SELECT name, runs.id, failure FROM known JOIN runs ON number = run
         WHERE ?1 <> '' AND instr(name, ?1) = 1 ORDER BY kind <> 'run', age, position)",
      {to_lower(id)}, [&](Database::Row row) {
        matches.emplace(row[0], Found{.run = std::string(row[1]), .failure = std::string(row[2])});
      });
  if (matches.empty()) return std::nullopt;
  if (matches.size() == 1) return matches.begin()->second;
  Strings names;
  for (const auto& match : matches) names.push_back(match.first);
  refuse_ambiguous(id, names);
}

Strings Store::runs(bool all) {
  Strings ids;
  database_.run("SELECT id, kind FROM runs ORDER BY number DESC", {}, [&](Database::Row row) {
    if (all || row[1] == "run") ids.emplace_back(row[0]);
  });
  return ids;
}

std::optional<std::string> Store::find_run(const std::string& start) {
  Strings ids = runs(true);
  std::erase_if(ids,
                [&](const auto& id) { return start.empty() || !id.starts_with(to_lower(start)); });
  if (ids.size() > 1) refuse_ambiguous(start, ids);
  return ids.empty() ? std::nullopt : std::optional(ids[0]);
}

RunStart Store::load_start(const std::string& id) {
  const auto record = database_.value("SELECT start_record FROM runs WHERE id = ?", {id});
  if (!record) refuse_unknown(id);
  return from_json_text<RunStart>(*record);
}

Run Store::load_records(const std::string& id) {
  Run run;
  std::string number;
  // The end is read first, so a run that finishes meanwhile reads as unfinished, not as short.
  database_.run("SELECT number, start_record, end_record FROM runs WHERE id = ?", {id},
                [&](Database::Row row) {
                  number = row[0];
                  run.start = from_json_text<RunStart>(row[1]);
                  run.end = from_json_text<RunEnd>(row[2]);
                });
  if (number.empty()) refuse_unknown(id);
  run.results = load_table<Result>(database_, "results", number);
  run.failures = load_table<Failure>(database_, "failures", number);
  run.batches = load_table<Batch>(database_, "batches", number);
  run.builds = load_table<Build>(database_, "builds", number);
  put_in_order(run);
  return run;
}

Run Store::load(const std::string& id) {
  Run run = load_records(id);
  if (run.end.finished.empty()) {
    add_unreached_suites(run);
    put_in_order(run);
  }
  return run;
}

}  // namespace assay::ci
