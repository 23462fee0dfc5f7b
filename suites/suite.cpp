// Finds a folder's tests, and gives each its settings.

#include "suites/suite.hpp"

#include "oracles/compiler_registry.hpp"
#include "suites/dejagnu/directories.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace shakedown {
namespace {

constexpr int max_depth = 100;

const std::vector<std::string>& test_keys() {
  static const std::vector<std::string> keys = spec_keys() + Arguments{"id", "sources", "like", "from"};
  return keys;
}

bool is_source(const fs::path& name) {
  const std::string extension = name.extension();
  return extension == ".c" || extension == ".i" || is_cpp({{name, ""}});
}

/// A test before it has taken keys from others.
struct Entry {
  Test test;                        ///< with its folder's spec
  std::optional<TomlTable> table{}; ///< its own keys
  bool is_orphan = false;           ///< a TOML file with no source of its name, which may not be ours at all

  std::string where() const { return table ? table->where("id") : test.sources[0] + ":1"; }
  fs::path directory() const { return fs::path(test.settings).parent_path(); }
};

class Loader {
public:
  explicit Loader(const fs::path& path) : root_(path) {
    if (!fs::exists(root_))
      throw Error(std::format("there is no suite at {}", path.string()));
    path_ = root_ = fs::canonical(root_);
    if (!fs::is_directory(root_)) {
      if (!is_source(root_))
        throw Error(std::format("{} is no suite: name a folder, or a C or C++ file", path.string()));
      only_ = root_.stem();
      root_ = root_.parent_path();
    }
  }

  Suite load() {
    walk(root_, "", std::make_shared<const Spec>(), {}, 0);
    read_own_files();
    for (Entry& entry : entries_)
      if (entry.table)
        read_identity(entry);
    std::erase_if(entries_,
                  [&](const Entry& entry) { return !entry.table && helpers_.contains(entry.test.sources[0]); });
    for (const Entry& entry : entries_)
      if (const auto [other, added] = by_id_.emplace(entry.test.id, &entry); !added)
        throw Error(std::format("{}: the id '{}' is already that of {}; give one of them another 'id'", entry.where(),
                                entry.test.id, other->second->where()));
    Suite suite{path_, root_, {}};
    for (const Entry& entry : entries_)
      suite.tests.push_back(entry.table ? settled(entry) : entry.test);
    std::ranges::sort(suite.tests, {}, &Test::id);
    return suite;
  }

private:
  struct Listing {
    std::vector<fs::path> sources, directories;
    std::map<std::string, std::string> settings, references; ///< paths, by stem
  };

  Listing list(const fs::path& directory) const {
    Listing listing;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
      const fs::path& path = entry.path();
      const std::string extension = boost::to_lower_copy(path.extension().string()), stem = path.stem();
      const bool is_defaults = extension == ".toml" && boost::to_lower_copy(stem) == "suite";
      if (stem.starts_with('.') || (!only_.empty() && stem != only_ && !is_defaults))
        continue;
      if (entry.is_directory()) {
        if (only_.empty() && !fs::exists(path / "campaign.db"))
          listing.directories.push_back(path);
      } else if (extension == ".toml") {
        listing.settings[is_defaults ? "" : stem] = path;
      } else if (extension == ".reference_output") {
        listing.references[stem] = path;
      } else if (is_source(path)) {
        listing.sources.push_back(path);
      }
    }
    if (error)
      throw Error(std::format("cannot read {}: {}", directory.string(), error.message()));
    std::ranges::sort(listing.sources, {}, &fs::path::native);
    std::ranges::sort(listing.directories);
    return listing;
  }

  /// `prefix` starts the ids of the folder's tests.
  void walk(const fs::path& directory, const std::string& prefix, std::shared_ptr<const Spec> spec,
            std::vector<std::string> excluded, int depth) {
    if (depth > max_depth || entries_.size() > max_tests)
      throw Error(
          std::format("{}: a suite may have {} tests, {} folders deep", directory.string(), max_tests, max_depth));
    if (!visited_.insert(fs::canonical(directory)).second)
      return;
    Listing listing = list(directory);
    if (const auto defaults = listing.settings.extract("")) {
      const TomlTable table = TomlTable::parse(read_file(defaults.mapped()), defaults.mapped(), suite_keys());
      Spec own = *spec;
      for (const std::string& key : table.keys())
        if (std::ranges::count(spec_keys(), key) > 0)
          read_spec_key(own, key, table, directory);
      spec = std::make_shared<const Spec>(std::move(own));
      for (const std::string& pattern : table.strings("exclude"))
        excluded.push_back(prefix + pattern);
      for (const TomlTable& test : only_.empty() ? table.tables("test", test_keys()) : std::vector<TomlTable>())
        entries_.push_back({{prefix, {}, defaults.mapped(), "", spec}, test});
    }
    const auto is_excluded = [&](const fs::path& path) {
      return matches_any(excluded, prefix + path.filename().string());
    };
    std::erase_if(listing.sources, is_excluded);
    add_tests(listing, gcc_directory(directory), prefix, spec);
    for (const auto& [stem, path] : listing.settings)
      if (!is_excluded(path) && prefix != "concepts/")
        entries_.emplace_back(Entry{{prefix + stem, {}, path, "", spec}}).is_orphan = true;
    for (const fs::path& inner : listing.directories)
      if (!is_excluded(inner))
        walk(inner, prefix + inner.filename().string() + "/", spec, excluded, depth + 1);
  }

  /// Takes the settings that belong to a source out of the listing.
  void add_tests(Listing& listing, const GccDirectory* convention, const std::string& prefix,
                 const std::shared_ptr<const Spec>& spec) {
    const auto take = [](std::map<std::string, std::string>& files, const std::string& stem) {
      auto found = files.extract(stem);
      return found ? std::move(found.mapped()) : "";
    };
    // As in LLVM's suite, a lone reference that no source is named after is for all of them together.
    if (const std::string stem = listing.references.size() == 1 ? listing.references.begin()->first : "";
        !stem.empty() && !listing.sources.empty() &&
        std::ranges::count(listing.sources, fs::path(stem), &fs::path::stem) == 0)
      return entries_.push_back(
          {{prefix + stem, std::vector<std::string>(listing.sources.begin(), listing.sources.end()),
            take(listing.settings, stem), listing.references[stem], spec}});
    for (const fs::path& path : listing.sources)
      if (std::vector<std::string> sources =
              convention != nullptr ? convention->sources(path) : std::vector<std::string>{path};
          !sources.empty()) {
        const std::string stem = path.stem();
        entries_.push_back(
            {{prefix + stem, std::move(sources), take(listing.settings, stem), take(listing.references, stem), spec}});
      }
  }

  void read_own_files() {
    std::vector<std::string> errors(entries_.size());
    tbb::parallel_for(std::size_t{0}, entries_.size(), [&](std::size_t at) {
      Entry& entry = entries_[at];
      try {
        if (!entry.table && !entry.test.settings.empty())
          entry.table = TomlTable::parse(read_file(entry.test.settings), entry.test.settings, test_keys());
      } catch (const Error& error) {
        errors[at] = entry.is_orphan ? "" : error.what();
      }
    });
    for (const std::string& error : errors)
      if (!error.empty())
        throw Error(error);
    std::erase_if(entries_, [](const Entry& entry) { return entry.is_orphan && !entry.table; });
  }

  void read_identity(Entry& entry) {
    Test& test = entry.test;
    for (const std::string& name : entry.table->strings("sources"))
      if (const std::string path = existing_file(*entry.table, "sources", entry.directory(), name);
          std::ranges::count(test.sources, path) == 0) {
        test.sources.push_back(path);
        helpers_.insert(path);
      }
    if (const auto id = entry.table->string("id"))
      test.id = *id;
    else if ((test.id.empty() || test.id.ends_with('/')) && !test.sources.empty())
      test.id += fs::path(test.sources[0]).stem();
    if (test.id.empty() || test.id.ends_with('/') || test.id.find_first_of("\n\r") != std::string::npos)
      entry.table->fail("id", "this test needs an 'id'");
  }

  /// The entry whose table has `key` for this one: itself, or one that it takes the key from.
  const Entry* definer(const Entry& start, const std::string& key) const {
    std::vector<std::string> chain;
    for (const Entry* entry = &start;;) {
      if (key == "sources" ? !entry->test.sources.empty() : entry->table && entry->table->has(key))
        return entry;
      if (!entry->table)
        return nullptr;
      const std::map<std::string, std::string> from = entry->table->dictionary("from");
      const char* link = from.contains(key) ? "from" : "like";
      const std::optional<std::string> other = from.contains(key) ? from.at(key) : entry->table->string("like");
      if (!other)
        return nullptr;
      if (!by_id_.contains(*other))
        entry->table->fail(link, std::format("there is no test '{}'", *other));
      if (chain.push_back(entry->test.id); std::ranges::count(chain, *other) > 0 || chain.size() > max_depth)
        entry->table->fail(link, std::format("tests take from each other in a cycle, or over {} deep: {} -> {}",
                                             max_depth, join(chain, " -> "), *other));
      entry = by_id_.at(*other);
    }
  }

  Test settled(const Entry& entry) const {
    const TomlTable& table = *entry.table;
    for (const auto& [key, other] : table.dictionary("from")) {
      if (key != "sources" && std::ranges::count(spec_keys(), key) == 0)
        table.fail("from", std::format("unknown key '{}'{}", key, suggestion(key, spec_keys())));
      if (definer(entry, key) == nullptr)
        table.fail("from", std::format("the test '{}' does not set '{}'", other, key));
    }
    Test test = entry.test;
    Spec spec = *test.spec;
    // Its own keys go last, since `output` and `output_file` replace each other.
    for (const std::string& key : table.has("like") || table.has("from") ? spec_keys() : std::vector<std::string>{})
      if (const Entry* other = definer(entry, key); other != nullptr && other != &entry)
        read_spec_key(spec, key, *other->table, other->directory());
    for (const std::string& key : table.keys())
      if (std::ranges::binary_search(spec_keys(), key))
        read_spec_key(spec, key, table, entry.directory());
    for (const auto& [name, seconds] : spec.timeout_per)
      if (std::ranges::count(spec.inputs.parameters, name, &Parameter::name) == 0)
        table.fail("timeout_per", std::format("there is no input '{}'", name));
    const Entry* with_sources = definer(entry, "sources");
    if (with_sources == nullptr)
      table.fail("sources", std::format("the test '{}' has no source: name one in 'sources'", test.id));
    test.sources = with_sources->test.sources;
    test.spec = std::make_shared<const Spec>(std::move(spec));
    return test;
  }

  fs::path path_, root_;
  std::string only_; ///< the stem of the one file that was asked for
  std::vector<Entry> entries_;
  std::set<fs::path> visited_;
  std::unordered_set<std::string> helpers_; ///< sources that some test names
  std::unordered_map<std::string, const Entry*> by_id_;
};

} // namespace

std::vector<std::string> suite_keys() { return spec_keys() + Arguments{"exclude", "test", "notices"}; }

Suite load_suite(const fs::path& path) {
  Suite suite = Loader(path).load();
  if (suite.tests.empty())
    throw Error(std::format("there are no tests in {}: a test is a C or C++ file", path.string()));
  order_tests(suite, suite.matching("*"));
  return suite;
}

const Test* Suite::find(const std::string& id) const {
  const auto found = std::ranges::lower_bound(tests, id, {}, &Test::id);
  return found != tests.end() && found->id == id ? &*found : nullptr;
}

std::vector<const Test*> Suite::matching(const std::string& pattern) const {
  if (const Test* test = find(pattern))
    return {test};
  const std::string start = pattern.substr(0, pattern.find_first_of("*?[\\")),
                    within = pattern + (pattern.ends_with('/') ? "*" : "/*");
  std::vector<const Test*> found;
  for (auto test = std::ranges::lower_bound(tests, start, {}, &Test::id);
       test != tests.end() && test->id.starts_with(start); ++test)
    if (matches_glob(pattern, test->id) || matches_glob(within, test->id))
      found.push_back(&*test);
  // Users complete the file's name in their shell.
  const Test* by_file = found.empty() && is_source(pattern) ? find(fs::path(pattern).replace_extension()) : nullptr;
  return by_file != nullptr ? std::vector{by_file} : found;
}

std::string Suite::unknown_test(const std::string& id) const {
  std::vector<std::string> ids;
  std::ranges::transform(tests, std::back_inserter(ids), &Test::id);
  return std::format("there is no test '{}' in {}{}", id, directory.string(), suggestion(id, ids));
}

} // namespace shakedown
