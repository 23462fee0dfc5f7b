#include "support/files.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/process/search_path.hpp>
#include <xxhash.h>

#include <array>
#include <cstdio>
#include <format>
#include <unistd.h>

namespace shakedown {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(const char* action, const fs::path& path) {
  throw Error(std::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(errno)));
}

void write(const fs::path& path, std::string_view bytes, bool durable) {
  const File file(std::fopen(path.c_str(), "wbe"), &std::fclose);
  if (!file || std::fwrite(bytes.empty() ? "" : bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || (durable && fdatasync(fileno(file.get())) != 0))
    fail("write", path);
}

} // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  std::string bytes;
  std::array<char, 1 << 16> block; // NOLINT(*-member-init): filled by fread
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0)
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0)
    fail("read", path);
  return bytes;
}

std::string read_text(const fs::path& path) {
  const std::string bytes = read_file(path);
  return boost::replace_all_copy(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0), "\r\n", "\n");
}

void write_file(const fs::path& path, std::string_view bytes) { write(path, bytes, false); }

void replace_file(const fs::path& path, std::string_view bytes, bool executable) {
  if (fs::exists(path) && !fs::is_regular_file(path)) // such as /dev/stdout
    return write_file(path, bytes);
  const fs::path target = fs::weakly_canonical(path), draft = fs::path(target) += ".part";
  static_cast<void>(unlink(draft.c_str())); // it may be a link to some other file
  try {
    write(draft, bytes, true);
  } catch (const Error&) {
    const int cause = errno;
    static_cast<void>(std::remove(draft.c_str()));
    errno = cause;
    fail("write", path);
  }
  if (executable)
    fs::permissions(draft, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  else if (fs::exists(target))
    fs::permissions(draft, fs::status(target).permissions());
  fs::rename(draft, target);
}

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string stamp_of(const std::vector<std::string>& names) {
  std::string stamp;
  for (const std::string& name : names) {
    std::error_code none;
    const fs::path path = find_program(name).value_or(name);
    stamp +=
        std::format(" {} {}", fs::file_size(path, none), fs::last_write_time(path, none).time_since_epoch().count());
  }
  return stamp;
}

std::optional<fs::path> find_program(const std::string& name) {
  const fs::path path = name.find('/') != std::string::npos ? name : boost::process::search_path(name).string();
  if (!fs::is_regular_file(path) || access(path.c_str(), X_OK) != 0)
    return std::nullopt;
  return fs::absolute(path);
}

} // namespace shakedown
