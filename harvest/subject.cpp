#include "harvest/subject.hpp"

#include "harvest/doubles.hpp"
#include "harvest/preprocessing.hpp"
#include "oracles/compiler_registry.hpp"
#include "support/c_library.hpp"

#include <algorithm>
#include <format>
#include <sstream>

namespace shakedown::harvest {

Compilers find_compilers(ProcessRunner& process_runner) {
  auto host = std::make_shared<const Target>(load_target("host"));
  Compilers compilers{host, {"clang-" SHAKEDOWN_CLANG_RELEASE}, {host->compiler}};
  for (const Arguments& compiler : {compilers.clang, compilers.own})
    if (!find_program(compiler[0]))
      throw Error(std::format("harvest needs {}; scripts/install-packages installs it", compiler[0]));
  compilers.defaults_to_c23 = probe_config(process_runner, host, compilers.own).c_standard > 201710;
  return compilers;
}

std::string first_error(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);)
    for (const char* mark : {"undefined reference", "multiple definition", "error:", "Error:"})
      if (line.find(mark) != std::string::npos)
        return line;
  return excerpt(output, 2);
}

std::string preprocessed(ProcessRunner& process_runner, const Arguments& command, const std::string& text) {
  const TempDirectory directory = process_runner.make_temp_directory();
  ProcessResult finished = process_runner.run(
      {.words = command + Arguments{"-w", "-E", "-x", "c", "-"}, .directory = directory.path(), .input = text});
  if (!finished.succeeded())
    throw Error(first_error(finished.err));
  return std::move(finished.out);
}

SymbolScan survey(ProcessRunner& process_runner, const Compilers& compilers, const Source& source,
                  const StubOptions& stub_options) {
  SymbolScan result{source};
  try {
    const std::string text = including("#undef _FORTIFY_SOURCE\n", {source.path});
    preserve_predefined_macros(process_runner, compilers, result.source, text);
    result.standard = select_standard(process_runner, compilers, result.source.flags, text);
    const auto read_with = [&](const Arguments& compiler) {
      const Arguments command = compiler + result.source.flags + result.standard.flags;
      const std::string output = preprocessed(process_runner, command, text);
      return read_unit(output, dialect_of(probe_config(process_runner, compilers.host, command)), stub_options);
    };
    Unit unit = read_with(compilers.clang);
    for (const Root& root : unit.roots)
      for (long at = 0; root.name.empty() && at < root.count * unit.shapes[root.shape].size; at += sd_page_bytes)
        result.register_pages.insert((root.address + at) / sd_page_bytes);
    result.unmasked = std::move(unit.unmasked);
    result.mentioned = std::move(unit.mentioned);
    result.exported = std::move(unit.exported);
    result.definitions = std::move(unit.definitions);
    result.examples = std::move(unit.examples);
    // The other compiler runs the code too, and may see calls that Clang's macros hide.
    result.unmasked.merge(read_with(compilers.own).unmasked);
  } catch (const Error& error) {
    result.error = error.what();
  }
  return result;
}

namespace {

/// `own`, and each file that defines something which they use and the user keeps real.
std::vector<const SymbolScan*> companions(const SymbolScan& own, const std::vector<SymbolScan>& all,
                                          const std::vector<std::string>& real) {
  std::vector<const SymbolScan*> chosen{&own};
  for (std::size_t at = 0; at < chosen.size(); ++at)
    for (const std::string& name : real) {
      const auto defines = [&](const SymbolScan& other) { return other.exported.contains(name); };
      const auto found = std::ranges::find_if(all, defines);
      if (found != all.end() && chosen[at]->mentioned.contains(name) &&
          std::ranges::none_of(chosen, [&](const SymbolScan* other) { return defines(*other); }))
        chosen.push_back(&*found);
    }
  return chosen;
}

} // namespace

Subject prepare(ProcessRunner& process_runner, const Compilers& compilers, const SymbolScan& own,
                const std::vector<SymbolScan>& all, const StubOptions& stub_options) {
  if (!own.error.empty())
    throw Error(own.error);
  Subject subject;
  const std::vector<const SymbolScan*> parts = companions(own, all, stub_options.real);
  std::set<std::string> external;
  std::vector<Definition> masked;
  for (const SymbolScan* part : parts) {
    subject.files.push_back(part->source.path);
    for (const std::string& flag : part->source.flags)
      if (part == &own || std::ranges::count(subject.flags, flag) == 0)
        subject.flags.push_back(flag);
    external.insert(part->unmasked.begin(), part->unmasked.end());
    std::ranges::copy_if(part->definitions, std::back_inserter(masked), [&](const Definition& function) {
      return function.is_intrinsic || std::ranges::count(stub_options.masked, function.name) > 0;
    });
  }
  std::set<std::string> clashing;
  for (const SymbolScan* part : parts)
    for (const std::string& name : part->exported) {
      external.erase(name);
      if (is_in_c_library(name) && std::ranges::count(masked, name, &Definition::name) == 0)
        clashing.insert(name);
    }
  subject.macros = renaming_macros(external, masked, clashing);
  const Standard standard =
      parts.size() == 1 ? own.standard
                        : select_standard(process_runner, compilers, subject.flags, including("", subject.files));
  subject.test_flags = subject.flags + (standard.is_required ? standard.flags : std::vector<std::string>{});
  subject.flags.append_range(standard.flags);
  subject.dialect = dialect_of(probe_config(process_runner, compilers.host, compilers.clang + subject.flags));
  subject.text =
      preprocessed(process_runner, compilers.clang + subject.flags, including(subject.macros, subject.files));
  subject.unit = read_unit(subject.text, subject.dialect, stub_options);
  if (!subject.unit.unmasked.empty())
    throw Error(std::format("calls to {0} cannot be masked, as a header defines or undefines a macro of that name; if "
                            "they are harmless, give --real {0}",
                            *subject.unit.unmasked.begin()));
  return subject;
}

std::string keeping(const std::vector<const Definition*>& functions) {
  std::string text;
  for (const Definition* function : functions)
    text += std::format("{} = {};\n", function->pointer.declare("sd_keep_" + function->name), function->name);
  return text;
}

} // namespace shakedown::harvest
