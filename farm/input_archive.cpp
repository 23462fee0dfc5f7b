#include "farm/input_archive.hpp"

#include <format>
#include <set>

namespace shakedown {
namespace {

class Packer {
public:
  void add(const fs::path& path) {
    std::error_code unreadable;
    if (fs::is_directory(path, unreadable) && !fs::exists(path / "campaign.db", unreadable))
      add_directory(path);
    if (!fs::is_regular_file(path, unreadable) || files.contains(path))
      return;
    if ((bytes_ += fs::file_size(path)) > max_parcel_bytes)
      throw Error(std::format("a farm takes at most {} MB of files along, and {} is beyond that",
                              max_parcel_bytes >> 20, path.string()));
    const std::string& text = files[path] = read_file(path);
    for (std::size_t at = 0; (at = text.find("include", at)) != std::string::npos;) {
      at = std::min(text.find_first_not_of(" \t", at + std::size("include") - 1), text.size());
      const std::size_t end = text[at] == '"' ? text.find_first_of("\"\n", at + 1) : std::string::npos;
      const fs::path name = end != std::string::npos ? text.substr(at + 1, end - at - 1) : "";
      if (const fs::path other = (path.parent_path() / name).lexically_normal();
          name.is_relative() && fs::is_regular_file(other, unreadable))
        add(other);
    }
  }

  Files files;

private:
  /// A symbolic link that leads back is followed once, as sources may name their headers through it.
  void add_directory(const fs::path& directory) {
    const fs::path real = fs::canonical(directory);
    if (open_.count(real) > 1)
      return;
    const auto place = open_.insert(real);
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, unreadable))
      if (!entry.path().filename().string().starts_with('.'))
        add(entry.path());
    open_.erase(place);
  }

  std::multiset<fs::path> open_; ///< the folders that are being read
  std::uintmax_t bytes_ = 0;
};

} // namespace

Files pack_files(const std::vector<std::string>& paths) {
  Packer packer;
  for (const std::string& path : paths)
    packer.add(fs::absolute(path).lexically_normal());
  return std::move(packer.files);
}

fs::path unpacked_path(const fs::path& root, const std::string& path) {
  return root / (fs::path("/") / path).lexically_normal().relative_path();
}

void unpack_files(const fs::path& root, const Files& files) {
  for (const auto& [name, bytes] : files) {
    const fs::path path = unpacked_path(root, name);
    fs::create_directories(path.parent_path());
    write_file(path, bytes);
    if (bytes.starts_with("#!") || bytes.starts_with("\177ELF"))
      fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
  }
}

} // namespace shakedown
