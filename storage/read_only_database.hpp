#pragma once

#include "support/files.hpp"

#include <memory>

namespace SQLite {
class Database;
}

namespace shakedown {

constexpr int busy_timeout_milliseconds = 10'000;

/// Whether this process may write the SQLite database `file`, its directory, and its `-wal` and `-shm` files.
bool is_database_writable(const fs::path& file);
/// Opens a database in WAL mode, with the transactions in its `-wal` file, and creates no file. A `-wal` or `-shm` file
/// that belonged to the reader would lock the owner out. Throws `SQLite::Exception`.
std::unique_ptr<SQLite::Database> open_read_only_database(const fs::path& file);
/// A writable in-memory copy of `source`.
std::unique_ptr<SQLite::Database> copy_to_memory(SQLite::Database& source);

} // namespace shakedown
