// See https://sqlite.org/wal.html, sections 5 (read-only databases) and 8 (WAL without shared memory).

#include "storage/read_only_database.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Database.h>
#include <sqlite3.h>
#include <unistd.h>

#include <format>

namespace shakedown {
namespace {

std::unique_ptr<SQLite::Database> open_database_uri(const fs::path& file, std::string_view parameters) {
  std::string uri = "file://";
  for (const char byte : file.string())
    uri += byte == '/' ? "/" : std::format("%{:02x}", static_cast<unsigned char>(byte));
  return std::make_unique<SQLite::Database>(std::format("{}?{}", uri, parameters),
                                            SQLite::OPEN_READONLY | SQLite::OPEN_URI, busy_timeout_milliseconds);
}

} // namespace

bool is_database_writable(const fs::path& file) {
  const auto is_writable = [](const fs::path& path) { return eaccess(path.c_str(), W_OK) == 0 || errno == ENOENT; };
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file));
  return is_writable(resolved) && is_writable(resolved.parent_path()) && is_writable(resolved.string() + "-wal") &&
         is_writable(resolved.string() + "-shm");
}

std::unique_ptr<SQLite::Database> open_read_only_database(const fs::path& file) {
  const fs::path resolved = fs::canonical(file);
  // No process has it open, and the main file holds every transaction.
  if (!fs::exists(resolved.string() + "-wal"))
    return open_database_uri(resolved, "immutable=1");
  // A writer may be running, so use its WAL index and its locks.
  if (eaccess((resolved.string() + "-shm").c_str(), R_OK) == 0)
    return open_database_uri(resolved, "readonly_shm=1");
  // In exclusive mode the WAL index is built on the heap. A read-only descriptor cannot take that mode's lock, so
  // use the VFS without locks.
  std::unique_ptr<SQLite::Database> database = open_database_uri(resolved, "vfs=unix-none");
  sqlite3_db_config(database->getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  database->exec("PRAGMA locking_mode = EXCLUSIVE");
  return database;
}

std::unique_ptr<SQLite::Database> copy_to_memory(SQLite::Database& source) {
  auto copy = std::make_unique<SQLite::Database>(":memory:", SQLite::OPEN_READWRITE);
  SQLite::Backup(*copy, source).executeStep();
  return copy;
}

} // namespace shakedown
