// SPDX-License-Identifier: Apache-2.0
#include "support/sqlite.h"

#include <sqlite3.h>

#include <cerrno>
#include <map>
#include <vector>

#include "support/advice.h"
#include "support/errors.h"
#include "support/text.h"

namespace assay {
namespace {

/// Reading a database with a write-ahead log takes an index beside it. Where none can be made and
/// there is no log, nobody is writing, and the file can be read as it is.
bool is_frozen(const fs::path& path) {
  return access(fs::absolute(path).parent_path().c_str(), W_OK) != 0 && fs::exists(path) &&
         !fs::exists(path.native() + "-wal");
}

std::string immutable_uri(const fs::path& path) {
  std::string escaped = replace_all(fs::absolute(path).native(), "%", "%25");
  return "file://" + replace_all(replace_all(escaped, "?", "%3F"), "#", "%23") + "?immutable=1";
}

}  // namespace

struct Database::State {
  fs::path path;
  Handle<sqlite3, sqlite3_close_v2> connection;
  std::map<std::string, Handle<sqlite3_stmt, sqlite3_finalize>> statements;

  std::string advice_on(int code) const {
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
      return "move the file away; assay then starts a new one";
    if (code == SQLITE_FULL)
      return "free some space, as with 'assay clean'; 'assay run --resume' then goes on";
    const bool is_barred = code == SQLITE_READONLY || code == SQLITE_CANTOPEN;
    return advice_for(is_barred ? EACCES : sqlite3_system_errno(connection.get()));
  }

  void check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_DONE) return;
    throw WorkError({.place = {.file = path},
                     .cause = sqlite3_errmsg(connection.get()),
                     .hint = advice_on(code)});
  }

  sqlite3_stmt* prepared(const std::string& sql) {
    auto& statement = statements[sql];
    if (!statement) {
      sqlite3_stmt* raw = nullptr;
      check(sqlite3_prepare_v2(connection.get(), sql.c_str(), -1, &raw, nullptr));
      statement.reset(raw);
    }
    return statement.get();
  }
};

Database::Database(const fs::path& path) : state_(std::make_unique<State>()) {
  state_->path = path;
  sqlite3* raw = nullptr;
  const int code = is_frozen(path)
                       ? sqlite3_open_v2(immutable_uri(path).c_str(), &raw,
                                         SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr)
                       : sqlite3_open(path.c_str(), &raw);
  state_->connection.reset(raw);
  state_->check(code);
  sqlite3_busy_timeout(raw, 60'000);
}

Database::Database(Database&&) noexcept = default;
Database::~Database() = default;

void Database::run_script(const std::string& sql) {
  state_->check(sqlite3_exec(state_->connection.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::run(const std::string& sql, Values values, const std::function<void(Row)>& on_row) {
  const Handle<sqlite3_stmt, sqlite3_reset> statement(state_->prepared(sql));
  int index = 0;
  for (const auto value : values) {
    state_->check(sqlite3_bind_text64(statement.get(), ++index, value.empty() ? "" : value.begin(),
                                      value.size(), SQLITE_STATIC, SQLITE_UTF8));
  }
  std::vector<std::string_view> row;
  int code = 0;
  while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) {
    row.clear();
    for (int column = 0; column < sqlite3_column_count(statement.get()); ++column) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement.get(), column));
      row.emplace_back(bytes, sqlite3_column_bytes(statement.get(), column));
    }
    if (on_row) on_row(row);
  }
  state_->check(code);
}

std::optional<std::string> Database::value(const std::string& sql, Values values) {
  std::optional<std::string> first;
  run(sql, values, [&](Row row) {
    if (!first) first = row[0];
  });
  return first;
}

bool Database::in_transaction() const {
  return sqlite3_get_autocommit(state_->connection.get()) == 0;
}

}  // namespace assay
