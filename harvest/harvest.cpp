#include "harvest/harvest.hpp"

#include "harvest/doubles.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <mutex>

namespace shakedown::harvest {
namespace {

using Examples = std::map<std::string, std::vector<Slots>>;

std::vector<SymbolScan> survey_all(ProcessRunner& process_runner, const Compilers& compilers,
                                   const std::vector<Source>& sources, const StubOptions& stub_options) {
  std::vector<SymbolScan> symbol_scans(sources.size());
  tbb::parallel_for(std::size_t{0}, sources.size(), [&](std::size_t at) {
    symbol_scans[at] = survey(process_runner, compilers, sources[at], stub_options);
  });
  return symbol_scans;
}

void require_known_names(const Request& request, const std::vector<SymbolScan>& symbol_scans) {
  std::vector<std::string> defined, mentioned;
  for (const SymbolScan& file : symbol_scans) {
    if (!file.error.empty() && symbol_scans.size() == 1)
      throw Error(file.error);
    std::ranges::transform(file.definitions, std::back_inserter(defined), &Definition::name);
    mentioned.insert(mentioned.end(), file.mentioned.begin(), file.mentioned.end());
  }
  const auto require = [](const std::vector<std::string>& names, const Arguments& known, const char* what) {
    for (const std::string& name : names)
      if (std::ranges::count(known, name) == 0)
        throw Error(std::format("the code {} '{}'{}", what, name, suggestion(name, known)));
  };
  const StubOptions& given = request.stub_options;
  require(request.functions, defined, "defines no function");
  require(given.masked + given.real, mentioned, "uses nothing named");
  for (const std::string& name : given.shared) {
    const auto address = shared_address(name);
    if (!address)
      require({name}, mentioned, "has no global");
    else if (std::ranges::none_of(symbol_scans, [&](const SymbolScan& file) {
               return file.register_pages.contains(*address / sd_page_bytes);
             }))
      throw Error(std::format("the code has no register at {}", name));
  }
  for (const std::string& name : given.masked)
    if (std::ranges::count(given.real + request.functions, name) > 0)
      throw Error(std::format("{} is masked, so it can be neither real nor under test", name));
}

/// A header's functions belong to no one file, so they are harvested only by name, and with the first file that has
/// them.
bool is_wanted(const Request& request, const std::vector<SymbolScan>& symbol_scans, const SymbolScan& file,
               const Definition& function) {
  if (function.name == "main" || function.is_intrinsic ||
      std::ranges::count(request.stub_options.masked, function.name) > 0)
    return false;
  const bool is_own = function.file == file.source.path;
  if (request.functions.empty() || std::ranges::count(request.functions, function.name) == 0)
    return request.functions.empty() && is_own;
  return is_own || &file == &*std::ranges::find_if(symbol_scans, [&](const SymbolScan& other) {
           return std::ranges::count(other.definitions, function.name, &Definition::name) > 0;
         });
}

class FileHarvest {
public:
  FileHarvest(const SearchRuntime& search_runtime, const Request& request, const Subject& subject, Record& record)
      : search_runtime_(search_runtime), request_(request), subject_(subject), record_(record) {}

  void run(const std::set<std::string>& expected, const Examples& examples,
           const std::function<void(const std::string&)>& on_function) {
    random_source(expected);
    if (functions_.empty())
      return;
    const Searcher searcher(search_runtime_, subject_, functions_, request_.stub_options);
    std::once_flag once;
    std::optional<Solver> solver;
    const auto lazy_solver = [&]() -> const Solver& {
      std::call_once(once, [&] { solver.emplace(subject_, functions_); });
      return *solver;
    };
    std::vector<FunctionTestGenerator> reapings;
    for (const Definition* function : functions_)
      reapings.emplace_back(subject_, *function, record_.functions[function->name]);
    tbb::parallel_for(std::size_t{0}, functions_.size(), [&](std::size_t at) {
      const auto found = examples.find(functions_[at]->name);
      reapings[at].search(searcher, at, lazy_solver, found != examples.end() ? found->second : std::vector<Slots>{},
                          request_.budget);
      on_function(functions_[at]->name);
    });
    std::vector<Candidate*> candidates;
    for (FunctionTestGenerator& reaping : reapings)
      for (Candidate& candidate : reaping.candidates())
        if (candidate.objection.empty())
          candidates.push_back(&candidate);
    const double shared_seconds = searcher.build_seconds() + confirm(search_runtime_, subject_, candidates);
    for (FunctionTestGenerator& reaping : reapings)
      reaping.settle(shared_seconds / static_cast<double>(reapings.size()));
  }

  /// Writes the file with no need of its headers or flags, and with its tested functions kept.
  void join_corpus(const fs::path& file) {
    std::erase_if(functions_,
                  [&](const Definition* function) { return record_.functions[function->name].cases.empty(); });
    fs::create_directories(file.parent_path());
    const Arguments command = search_runtime_.compilers.clang + subject_.flags + Arguments{"-P"};
    if (!functions_.empty())
      replace_file(file, preprocessed(search_runtime_.process_runner, command, including("", subject_.files)) +
                             keeping(functions_));
  }

private:
  void random_source(const std::set<std::string>& expected) {
    for (const Definition& function : subject_.unit.definitions)
      if (expected.contains(function.name) && function.obstacle.empty())
        functions_.push_back(&function);
      else if (expected.contains(function.name))
        retire(record_.functions[function.name], function.obstacle);
    std::erase_if(record_.functions, [&](auto& entry) {
      const bool is_gone = std::ranges::count(subject_.unit.definitions, entry.first, &Definition::name) == 0;
      return is_gone && entry.second.cases.empty();
    });
    for (auto& [name, function] : record_.functions)
      if (std::ranges::count(subject_.unit.definitions, name, &Definition::name) == 0)
        retire(function, "the function is gone, or masked");
  }

  static void retire(Harvested& function, const std::string& why) {
    function.obstacle = why;
    for (Case& stored : function.cases)
      compare(function, stored, {.why_gone = why});
  }

  const SearchRuntime& search_runtime_;
  const Request& request_;
  const Subject& subject_;
  Record& record_;
  std::vector<const Definition*> functions_;
};

} // namespace

std::vector<std::string> harvest(ProcessRunner& process_runner, const Request& request, Suite& suite,
                                 const std::function<void(const std::string&)>& progress,
                                 const std::function<void(const std::string&)>& log) {
  const Compilers compilers = find_compilers(process_runner);
  const std::vector<SymbolScan> symbol_scans =
      survey_all(process_runner, compilers, request.sources, request.stub_options);
  require_known_names(request, symbol_scans);
  Examples examples;
  for (const std::vector<SymbolScan>& files : {survey_all(process_runner, compilers, request.tests, {}), symbol_scans})
    for (const SymbolScan& file : files) {
      if (!file.error.empty() && std::ranges::count(request.tests, file.source.path, &Source::path) > 0)
        throw Error(file.error);
      for (const auto& [callee, inputs] : file.examples)
        examples[callee].insert(examples[callee].end(), inputs.begin(), inputs.end());
    }

  std::vector<std::pair<const SymbolScan*, std::set<std::string>>> work;
  std::size_t total = 0;
  for (const SymbolScan& file : symbol_scans) {
    std::set<std::string> expected;
    for (const Definition& function : file.definitions)
      if (is_wanted(request, symbol_scans, file, function))
        expected.insert(function.name);
    if (expected.empty() && file.error.empty())
      continue;
    total += expected.size();
    work.emplace_back(&file, std::move(expected));
  }
  if (work.empty())
    throw Error("the code defines no function to harvest; main is never one");

  const SearchRuntime search_runtime(process_runner, compilers);
  suite.lock(process_runner,
             [&] { log(std::format("waiting for another harvest into {}", suite.directory().string())); });
  std::vector<std::string> names;
  for (const auto& [file, function_names] : work)
    names.push_back(suite.name_for(file->source.path));
  suite.write_shared();
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, work.size(), [&](std::size_t at) {
    Record& record = suite.records.at(names[at]);
    record.ignored_flags = work[at].first->source.ignored_flags;
    try {
      const Subject subject = prepare(process_runner, compilers, *work[at].first, symbol_scans, request.stub_options);
      FileHarvest file(search_runtime, request, subject, record);
      file.run(work[at].second, examples,
               [&](const std::string& name) { progress(std::format("{} of {} functions; {}", ++done, total, name)); });
      record.error.clear();
      record.flags = portable_flags(subject.test_flags + Arguments{"-lm"}, suite.directory());
      suite.write_header(names[at], subject);
      if (!request.corpus.empty())
        file.join_corpus(fs::path(request.corpus) / (names[at] + "-harvested.c"));
    } catch (const Error& error) {
      record.error = error.what();
      for (const std::string& name : work[at].second)
        record.functions[name].obstacle = "its file could not be harvested";
    }
    suite.write_tests(names[at]);
  });
  suite.write_shared();
  return names;
}

} // namespace shakedown::harvest
