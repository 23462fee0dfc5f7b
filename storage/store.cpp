#include "storage/store.hpp"

#include "findings/finding_json.hpp"
#include "storage/database.hpp"
#include "storage/read_only_database.hpp"
#include "storage/schema.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <format>

namespace shakedown {

namespace {

constexpr int schema_version = migrations.size();

} // namespace

Cursor total(const Cursors& cursors) {
  Cursor sum;
  for (const auto& [generator, cursor] : cursors)
    sum = {sum.bundles + cursor.bundles, sum.cases + cursor.cases};
  return sum;
}

Store::Store(const fs::path& directory, Access access) : directory_(directory) {
  const fs::path file = directory / "campaign.db";
  const bool writes = access == Access::write;
  if (!writes && !fs::exists(file))
    throw Error(std::format("{} is not a campaign folder: it has no campaign.db", directory.string()));
  if (writes) {
    std::error_code error;
    fs::create_directories(directory, error);
    lock_ = error ? -1 : open(directory.c_str(), O_RDONLY | O_CLOEXEC);
    if (lock_ < 0)
      throw Error(std::format("cannot use {} as a campaign folder: {}", directory.string(),
                              error ? error.message() : std::generic_category().message(errno)));
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0) {
      close(lock_);
      throw Error(std::format("another shakedown is running the campaign in {}; choose another folder with --out",
                              directory.string()));
    }
  }
  try {
    const bool is_read_only = !writes && !is_database_writable(file);
    database_ = is_read_only
                    ? open_read_only_database(file)
                    : std::make_unique<SQLite::Database>(file.string(),
                                                         SQLite::OPEN_READWRITE | (writes ? SQLite::OPEN_CREATE : 0),
                                                         busy_timeout_milliseconds);
    const int version = database_->execAndGet("PRAGMA user_version").getInt();
    if (version > schema_version)
      throw Error(std::format("{} was written by a newer shakedown (format {}; this one reads {})", file.string(),
                              version, schema_version));
    if (version == 0 && !writes)
      throw Error(std::format("the campaign in {} has not started yet", directory.string()));
    if (is_read_only && version < schema_version)
      database_ = copy_to_memory(*database_);
    is_current_ = writes || is_read_only || version == schema_version;
    if (writes)
      database_->exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    for (int next = version; is_current_ && next < schema_version; ++next)
      database_->exec(std::format("BEGIN; {} PRAGMA user_version = {}; COMMIT",
                                  migrations.at(static_cast<std::size_t>(next)), next + 1));
    if (is_read_only) // else a write to the in-memory copy would succeed and be lost
      database_->exec("PRAGMA query_only = ON");
  } catch (const SQLite::Exception& error) {
    throw Error(std::format("cannot open {}: {}", file.string(),
                            fs::space(directory).available == 0 ? "the disk is full" : error.what()));
  }
}

Store::~Store() {
  database_.reset();
  if (lock_ >= 0)
    close(lock_);
}

bool Store::is_being_written() const {
  // A test by flock would shut out a writer that starts just then.
  struct stat status{};
  const std::string inode =
      stat(directory_.c_str(), &status) == 0
          ? std::format(" {:02x}:{:02x}:{} ", major(status.st_dev), minor(status.st_dev), status.st_ino)
          : " none ";
  return read_file("/proc/locks").find(inode) != std::string::npos;
}

std::optional<std::string> Store::setting(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row = query(*database_, "SELECT value FROM settings WHERE key = ?", key);
  return row.executeStep() ? std::optional(row.getColumn(0).getString()) : std::nullopt;
}

void Store::set_setting(const std::string& key, const std::string& value) {
  const std::scoped_lock lock(mutex_);
  query(*database_, "REPLACE INTO settings VALUES (?, ?)", key, value).exec();
}

Cursors Store::cursors() {
  const std::scoped_lock lock(mutex_);
  Cursors cursors;
  for (SQLite::Statement row = query(*database_, "SELECT generator, bundles, cases FROM cursors"); row.executeStep();)
    cursors[row.getColumn(0).getString()] = {count_in(row.getColumn(1)), count_in(row.getColumn(2))};
  return cursors;
}

std::map<std::string, CheckCounts> Store::tallies() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, CheckCounts> tallies;
  for (SQLite::Statement row = query(*database_, "SELECT config, checks, not_run, cause FROM tallies");
       row.executeStep();)
    tallies[row.getColumn(0).getString()] = {count_in(row.getColumn(1)), count_in(row.getColumn(2)),
                                             row.getColumn(3).getString()};
  return tallies;
}

void Store::add_tally(const std::string& config, std::int64_t checks, const CheckCounts& check_counts) {
  query(*database_, R"(INSERT INTO tallies VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
                       SET checks = checks + ?2, not_run = not_run + ?3, cause = iif(?3 > 0, ?4, cause))",
        config, checks, sql_number(check_counts.not_run), check_counts.cause)
      .exec();
}

void Store::commit_work_unit(const std::string& generator, const Cursor& next,
                             const std::map<std::string, CheckCounts>& more, const std::vector<Failure>& hits,
                             const Extras& extras) {
  const std::scoped_lock lock(mutex_);
  SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
  query(*database_, "REPLACE INTO cursors VALUES (?, ?, ?)", generator, sql_number(next.bundles),
        sql_number(next.cases))
      .exec();
  for (const auto& [config, check_counts] : more)
    add_tally(config, sql_number(check_counts.checks), check_counts);
  for (const Failure& failure : hits) {
    SQLite::Statement insert = query(*database_,
                                     R"(INSERT INTO hits VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?13, ?14, ?8, ?9,
                                          (SELECT sum(cases) FROM cursors), NULL, ?10, ?11, CAST(?12 AS BLOB)))",
                                     sql_number(failure.case_number), failure.generator, failure.config,
                                     std::string(verdict_name(failure.verdict)), failure.detail, failure.source,
                                     failure.fallback, failure.run_seconds, join_words(failure.extra_flags),
                                     failure.test, join_words(failure.arguments), failure.input);
    if (failure.expected) {
      insert.bind(13, failure.expected->output);
      insert.bind(14, failure.expected->exit_status);
    }
    insert.exec();
  }
  for (const SuiteResult& row : extras.results)
    query(*database_, R"(INSERT INTO results VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
                         SET status = ?5, detail = ?6, input = ?7, log = ?8, seconds = ?9)",
          extras.run, row.suite, row.test, row.config, std::string(status_name(row.status)), row.detail, row.input,
          row.log, row.seconds)
        .exec();
  if (!extras.lesson.empty())
    query(*database_, "INSERT INTO lessons VALUES ((SELECT sum(bundles) - 1 FROM cursors), CAST(? AS BLOB))",
          extras.lesson)
        .exec();
  transaction.commit();
}

void Store::for_each_lesson(const std::function<void(std::uint64_t, const std::string&)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (SQLite::Statement row = query(*database_, "SELECT bundle, cbor FROM lessons ORDER BY bundle");
       row.executeStep();)
    visit(count_in(row.getColumn(0)), row.getColumn(1).getString());
}

std::optional<std::int64_t> Store::find_waiting_failure(std::int64_t after_id) {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row =
      query(*database_, "SELECT id FROM hits WHERE finding IS NULL AND id > ? ORDER BY id LIMIT 1", after_id);
  return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

Failure Store::load_failure(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row = query(*database_, "SELECT * FROM hits WHERE id = ?", id);
  row.executeStep();
  const auto text = [&](const char* column) { return row.getColumn(column).getString(); };
  Failure failure{row.getColumn("id").getInt64(),
                  count_in(row.getColumn("case_number")),
                  text("generator"),
                  text("config"),
                  parse_verdict(text("verdict")),
                  text("detail"),
                  text("source"),
                  text("fallback"),
                  {},
                  row.getColumn("run_seconds").getDouble(),
                  split_words(text("extra_flags")),
                  count_in(row.getColumn("position")),
                  text("test"),
                  split_words(text("arguments")),
                  text("input")};
  if (!row.isColumnNull("expected_status"))
    failure.expected = {text("expected_output"), row.getColumn("expected_status").getInt()};
  return failure;
}

std::uint64_t Store::count_waiting() {
  const std::scoped_lock lock(mutex_);
  return count_in(database_->execAndGet("SELECT count(*) FROM hits WHERE finding IS NULL"));
}

std::vector<KeyRecord> Store::find_key_records(const std::string& prefix) {
  const std::scoped_lock lock(mutex_);
  std::vector<KeyRecord> records;
  for (SQLite::Statement row =
           query(*database_, "SELECT key, finding, last_case FROM keys WHERE key >= ? ORDER BY key", prefix);
       row.executeStep() && row.getColumn(0).getString().starts_with(prefix);)
    records.push_back({.key = row.getColumn(0).getString(),
                       .finding = row.getColumn(1).getString(),
                       .last_case = count_in(row.getColumn(2))});
  return records;
}

void Store::attribute(const Failure& failure, const std::string& finding, const std::vector<std::string>& keys,
                      const Finding* whole) {
  const std::scoped_lock lock(mutex_);
  SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
  if (whole != nullptr)
    query(*database_, "INSERT INTO findings VALUES (?1, 0, ?2) ON CONFLICT DO UPDATE SET fixed = 0, json = ?2", finding,
          finding_to_json(*whole))
        .exec();
  query(*database_, "UPDATE hits SET finding = ?, source = NULL, fallback = NULL, expected_output = NULL WHERE id = ?",
        finding, failure.id)
      .exec();
  for (const std::string& key : keys)
    query(*database_, "REPLACE INTO keys VALUES (?, ?, ?)", key, finding, sql_number(failure.position)).exec();
  transaction.commit();
}

void Store::dismiss(const Failure& failure, const std::string& cause, bool is_error) {
  const std::scoped_lock lock(mutex_);
  SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
  query(*database_, "UPDATE hits SET finding = '', detail = ? WHERE id = ?", cause, failure.id).exec();
  if (failure.test.empty()) // a written test has failed all the same
    add_tally(failure.config, -1, {.not_run = is_error ? 1U : 0U, .cause = cause});
  transaction.commit();
}

std::vector<std::string> Store::benchmarks() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> reports;
  if (database_->tableExists("benchmarks")) // a reader does not migrate
    for (SQLite::Statement row = query(*database_, "SELECT json FROM benchmarks ORDER BY id"); row.executeStep();)
      reports.push_back(row.getColumn(0).getString());
  return reports;
}

void Store::add_benchmark(const std::string& json) {
  const std::scoped_lock lock(mutex_);
  query(*database_, "INSERT INTO benchmarks VALUES (NULL, ?)", json).exec();
}

std::vector<Finding> Store::findings() {
  const std::scoped_lock lock(mutex_);
  std::vector<Finding> findings;
  for (SQLite::Statement row = query(*database_, "SELECT json, fixed, (SELECT count(*) FROM hits WHERE finding = "
                                                 "findings.id) FROM findings ORDER BY rowid");
       row.executeStep();) {
    Finding& finding = findings.emplace_back(finding_from_json(row.getColumn(0).getString()));
    finding.fixed = row.getColumn(1).getInt() != 0;
    finding.hits = count_in(row.getColumn(2));
  }
  return findings;
}

void Store::add_progress(double rate, std::optional<double> seconds_left) {
  const std::scoped_lock lock(mutex_);
  query(*database_, "INSERT INTO progress SELECT unixepoch(), total(checks), ?, nullif(?, -1) FROM tallies", rate,
        seconds_left ? std::max(*seconds_left, 0.0) : -1.0)
      .exec();
}

void Store::set_device(const std::string& name, const std::string& target, const std::string& trouble) {
  const std::scoped_lock lock(mutex_);
  query(*database_, "INSERT INTO devices VALUES (?1, ?2, ?3, 0) ON CONFLICT DO UPDATE SET target = ?2, trouble = ?3",
        name, target, trouble)
      .exec();
}

bool Store::is_device_out(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return query(*database_, "SELECT 1 FROM devices WHERE name = ? AND is_out", name).executeStep();
}

void Store::mark_fixed(const std::string& finding) {
  const std::scoped_lock lock(mutex_);
  SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
  query(*database_, "UPDATE findings SET fixed = 1 WHERE id = ?", finding).exec();
  query(*database_, "DELETE FROM keys WHERE finding = ?", finding).exec();
  transaction.commit();
}

} // namespace shakedown
