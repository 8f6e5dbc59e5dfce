// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/files.h"

namespace assay {

/// An SQLite database, for one thread. Every fault is a WorkError that names the file.
class Database {
 public:
  /// Values for the statement's `?`, bound as text. A column's type converts them.
  using Values = std::initializer_list<std::string_view>;
  /// Valid during the call that receives it.
  using Row = std::span<const std::string_view>;

  /// Opens the file, and makes it if it is missing.
  explicit Database(const fs::path& path);
  Database(Database&&) noexcept;
  ~Database();

  /// Runs any number of statements that take no values.
  void run_script(const std::string& sql);

  /// Runs one statement, which is prepared once and kept.
  void run(const std::string& sql, Values values, const std::function<void(Row)>& on_row = {});

  /// The first column of the first row.
  std::optional<std::string> value(const std::string& sql, Values values = {});

  bool in_transaction() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay
