#include "toolchain/identity.hpp"

#include "support/locking.hpp"
#include "support/strings.hpp"
#include "toolchain/compiler_config.hpp"

#include <boost/algorithm/string.hpp>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <set>
#include <sys/stat.h>

namespace shakedown {
namespace {

constexpr off_t min_memoised_file_bytes = 1 << 20;
/// A file that changed more recently could change again within one tick of the file system's clock.
constexpr std::time_t min_memoised_file_age_seconds = 2;

std::string get_environment_variable(const char* name) {
  const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing here sets it
  return value != nullptr ? value : "";
}

std::vector<std::string> split_at_any(const std::string& text, const char* separators) {
  std::vector<std::string> parts;
  std::erase(boost::split(parts, text, boost::is_any_of(separators)), "");
  return parts;
}

/// Unlike the modification time, the inode's change time cannot be preserved by a copy or an installer.
std::string format_file_status(const struct stat& status) {
  return std::format("{} {} {} {}.{};", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string stamp_files(const std::vector<std::string>& names) {
  std::string stamp;
  for (const std::string& name : names) {
    struct stat status{};
    stat((name.contains('/') ? fs::path(name) : find_program(name).value_or("")).c_str(), &status);
    stamp += format_file_status(status);
  }
  return stamp;
}

/// Empty if the user has no cache directory.
fs::path get_hash_memo_path(const fs::path& file) {
  const fs::path cache = get_environment_variable("XDG_CACHE_HOME"), home = get_environment_variable("HOME");
  const fs::path directory = cache.is_absolute() ? cache : home / ".cache";
  return directory.is_absolute() ? directory / std::format("shakedown/file-hashes/{:016x}", hash_bytes(file.string()))
                                 : fs::path();
}

/// Hashes the contents. An ELF build ID would not do: it is optional, and survives a patch to the linked file.
/// Empty for a file that cannot be read.
std::string hash_file_contents(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0)
    return "";
  const std::string stamp = format_file_status(status);
  const bool is_memoised = status.st_size >= min_memoised_file_bytes &&
                           std::time(nullptr) - status.st_ctim.tv_sec >= min_memoised_file_age_seconds;
  const fs::path memo_path = is_memoised ? get_hash_memo_path(file) : fs::path();
  // The stamp comes last, so a partly written memo does not match.
  std::ifstream memo(memo_path);
  if (std::string hash, stored_stamp;
      std::getline(memo, hash) && std::getline(memo, stored_stamp) && stored_stamp == stamp)
    return hash;
  // A volatile file is read and not mapped, which would raise SIGBUS if an installer truncated it.
  const auto contents = llvm::MemoryBuffer::getFile(file.string(), /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                                    /*IsVolatile=*/true);
  if (!contents)
    return "";
  const std::string hash = std::format("{:016x}", hash_bytes((*contents)->getBuffer()));
  std::error_code ignored; // an unwritable cache only costs time
  fs::create_directories(memo_path.parent_path(), ignored);
  std::ofstream(memo_path) << hash << '\n' << stamp << '\n';
  return hash;
}

bool is_script_file(const fs::path& file) {
  std::string magic(2, '\0');
  return std::ifstream(file).read(magic.data(), 2) && magic == "#!";
}

/// Whether the program only starts the compiler, and has no effect on its output.
bool is_compiler_launcher(const fs::path& program) {
  static const std::set<std::string> names{"ccache", "sccache", "distcc", "icecc", "env", "nice"};
  std::error_code ignored;
  return names.contains(fs::weakly_canonical(program, ignored).filename());
}

/// Whether the library is part of the operating system and has no effect on generated code. GMP, MPFR and isl do.
bool is_general_purpose_library(const std::string& file_name) {
  static const std::set<std::string> names{
      "libc",  "libm",    "libdl",    "libpthread", "librt",     "libutil",    "libgcc_s",   "libstdc++",  "libatomic",
      "libz",  "libzstd", "liblzma",  "libxml2",    "libicuuc",  "libicudata", "libedit",    "libtinfo",   "libbsd",
      "libmd", "libffi",  "libiconv", "libjansson", "libcrypto", "libssl",     "libpcre2-8", "libselinux", "libz3"};
  return file_name.starts_with("ld-linux") || names.contains(file_name.substr(0, file_name.find(".so")));
}

/// Finds the files of one compiler. Paths keep their symbolic links, so that a stamp changes when a link does.
class ToolchainScanner {
public:
  ToolchainScanner(ProcessRunner& process_runner, const CompilerConfig& config, Arguments command)
      : process_runner_(process_runner), config_(config), command_(std::move(command)) {}

  std::vector<std::string> scan() {
    if (!config_.command_templates)
      add_driver_commands();
    const bool is_driver_known = !files_.empty();
    for (const std::string& word : config_.compiler) {
      add_wrapper(word, is_driver_known);
      add_file(word); // it need not be executable, as in `python3 cc.py`
    }
    add_shared_libraries();
    return files_;
  }

private:
  /// Returns whether `name` is new. A missing file with an absolute path is added, so that its creation is noticed.
  bool add_file(const std::string& name) {
    const std::string path = name.starts_with('/') ? name : find_program(name).value_or("").string();
    if (path.empty() || is_compiler_launcher(path) || std::ranges::contains(files_, path))
      return false;
    files_.push_back(path);
    return true;
  }

  /// `-###` makes the real driver, behind any wrapper, print the commands that it would run.
  void add_driver_commands() {
    // With -flto, Clang names its linker plugin but no external assembler.
    const bool has_external_assembler =
        std::ranges::any_of(command_, [](const std::string& flag) { return flag.ends_with("no-integrated-as"); });
    const std::vector<std::string> query{"-###", has_external_assembler ? "-fno-lto" : "-flto", "-x", "c", "/dev/null"};
    const std::string output = process_runner_.ask(command_ + query).err;
    for (const std::string& line : split_at_any(output, "\n")) {
      for (const std::string_view prefix :
           {"COLLECT_GCC=", "COLLECT_LTO_WRAPPER=", "Reading specs from ", "Configuration file: "})
        if (line.starts_with(prefix))
          add_file(line.substr(prefix.size()));
      if (line.starts_with(' '))
        add_command(split_plainly(line.substr(1)));
    }
    if (output.contains("COLLECT_GCC="))
      for (const std::string program : {"cc1", "cc1plus", "lto1", "ld"})
        add_file(boost::trim_copy(process_runner_.ask(command_ + Arguments{"-print-prog-name=" + program}).out));
  }

  void add_command(const Arguments& arguments) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const std::string& argument = arguments[index];
      if (index == 0 || arguments[index - 1] == "-plugin" || arguments[index - 1] == "-load")
        add_file(argument);
      else if (starts_with_any(argument, {"-fplugin=", "-fpass-plugin="}))
        add_file(argument.substr(argument.find('=') + 1));
    }
  }

  /// Adds the program and, for a script, the other scripts that it names and the programs that it passes to `exec`.
  /// Without `is_driver_known`, any program that it names may be the compiler.
  void add_wrapper(const std::string& name, bool is_driver_known) {
    const std::optional<fs::path> program = find_program(name);
    if (!program || !visited_wrappers_.insert(fs::weakly_canonical(*program)).second)
      return;
    if (is_compiler_launcher(*program)) {
      // A link to ccache that has a compiler's name runs the next program of that name on PATH.
      for (const fs::path directory : split_at_any(get_environment_variable("PATH"), ":"))
        if (const auto next = find_program(directory / program->filename()); next && !is_compiler_launcher(*next))
          return add_wrapper(*next, is_driver_known);
      return;
    }
    add_file(*program);
    if (!is_script_file(*program))
      return;
    const std::string directory = fs::weakly_canonical(*program).parent_path();
    for (const std::string& line : split_at_any(read_file(*program), "\n")) {
      if (boost::trim_left_copy(line).starts_with('#'))
        continue;
      bool is_executed = false;
      for (const std::string& token : split_at_any(line, " \t\r\"'`;&|<>=(){}")) {
        is_executed |= token == "exec";
        // The second form is for "$(dirname "$0")/cc".
        for (const std::string& candidate : {token, token.starts_with('/') ? directory + token : ""})
          if (std::error_code too_long; !candidate.empty() && (fs::exists(candidate, too_long) || !too_long))
            if (const auto found = find_program(candidate);
                found && (is_executed || !is_driver_known || is_script_file(*found))) {
              add_wrapper(*found, is_driver_known);
              is_executed &= is_compiler_launcher(*found);
            }
      }
    }
  }

  /// The libraries that a real run loads, by file name. A wrapper may set LD_LIBRARY_PATH, which `ldd` does not see.
  std::map<std::string, std::string> trace_loaded_libraries() const {
    const std::vector<std::string> query =
        config_.command_templates ? Arguments{} : Arguments{"-E", "-x", "c", "/dev/null"};
    const TempDirectory directory = process_runner_.make_temp_directory();
    process_runner_.run(
        {.words =
             Arguments{"env", "LD_DEBUG=files", "LD_DEBUG_OUTPUT=" + (directory / "trace").string()} + command_ + query,
         .directory = directory.path()});
    constexpr std::string_view marker = "calling init: ";
    std::map<std::string, std::string> libraries;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory.path()))
      if (entry.path().stem() == "trace")
        for (const std::string& line : split_at_any(read_file(entry.path()), "\n"))
          if (const std::size_t offset = line.find(marker); offset != std::string::npos) {
            const fs::path library = line.substr(offset + marker.size());
            libraries[library.filename()] = library;
          }
    return libraries;
  }

  void add_shared_libraries() {
    const std::string dependencies = process_runner_.ask(Arguments{"ldd"} + files_).out;
    const std::map<std::string, std::string> loaded = trace_loaded_libraries();
    constexpr std::string_view arrow = " => ";
    for (const std::string& line : split_at_any(dependencies, "\n\t")) {
      const std::size_t offset = line.find(arrow);
      const std::string name = fs::path(line.substr(0, offset)).filename();
      if (offset == std::string::npos || is_general_purpose_library(name))
        continue;
      const std::string path = line.substr(0, line.rfind(" (")).substr(offset + arrow.size());
      add_file(loaded.contains(name) ? loaded.at(name) : path);
    }
  }

  ProcessRunner& process_runner_;
  const CompilerConfig& config_;
  Arguments command_;
  std::vector<std::string> files_;
  std::set<fs::path> visited_wrappers_;
};

struct ToolchainIdentity {
  std::vector<std::string> files;
  std::string stamp; ///< of the compiler's command, then of `files`
  std::string hash;
};

ToolchainIdentity get_toolchain_identity(ProcessRunner& process_runner, const CompilerConfig& config) {
  struct Memo {
    std::mutex mutex;
    ToolchainIdentity identity;
  };
  // An entry is validated on each use, so this state changes no result.
  static std::mutex mutex;
  static std::map<Arguments, Memo> memos;
  const Arguments command =
      config.compiler +
      (config.command_templates ? Arguments{} : config.target_flags + get_tool_selection_flags(config.flags));
  Memo& memo = *with_lock(mutex, [&] { return &memos[command]; });
  const std::scoped_lock lock(memo.mutex);
  const std::string command_stamp = stamp_files(config.compiler);
  if (memo.identity.stamp == command_stamp + stamp_files(memo.identity.files))
    return memo.identity;

  ToolchainIdentity identity{.files = ToolchainScanner(process_runner, config, command).scan()};
  identity.stamp = command_stamp + stamp_files(identity.files);
  std::set<fs::path> paths;
  std::error_code ignored;
  for (const std::string& file : identity.files)
    paths.insert(fs::weakly_canonical(file, ignored));
  std::set<std::string> hashes;
  for (const fs::path& path : paths)
    hashes.insert(hash_file_contents(path));
  identity.hash = std::format("{:016x}", hash_bytes(join(hashes, "")));
  return memo.identity = std::move(identity);
}

} // namespace

Arguments get_tool_selection_flags(const Arguments& flags) {
  std::vector<std::string> selected;
  for (const Arguments& group : flag_groups(flags))
    if (flag_that_runs_code(group) || group[0].ends_with("integrated-as") || group[0] == "-Xclang" ||
        starts_with_any(group[0], {"-fuse-ld", "-specs", "--specs", "--target", "-target"}))
      selected = std::move(selected) + group;
  return selected;
}

std::vector<std::string> compiler_programs(ProcessRunner& process_runner, const CompilerConfig& config) {
  return get_toolchain_identity(process_runner, config).files;
}

std::string compiler_hash(ProcessRunner& process_runner, const CompilerConfig& config) {
  return get_toolchain_identity(process_runner, config).hash;
}

} // namespace shakedown
