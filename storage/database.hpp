// For the files that hold a part of the store's SQL.

#pragma once

#include "storage/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

namespace shakedown {

inline std::int64_t sql_number(std::uint64_t value) { return static_cast<std::int64_t>(value); }
inline std::uint64_t count_in(const SQLite::Column& column) { return static_cast<std::uint64_t>(column.getInt64()); }

template <class... Values>
SQLite::Statement query(SQLite::Database& database, const std::string& sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  return statement;
}

/// The store's connection, for this thread alone while it lives.
class Connection {
public:
  explicit Connection(Store& store) : lock_(store.mutex_), database_(*store.database_) {}

  template <class... Values>
  SQLite::Statement operator()(const std::string& sql, const Values&... values) const {
    return query(database_, sql, values...);
  }
  SQLite::Database& operator*() const { return database_; }

private:
  std::scoped_lock<std::mutex> lock_;
  SQLite::Database& database_;
};

} // namespace shakedown
