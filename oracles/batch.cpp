#include "oracles/batch.hpp"

#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <numeric>

namespace shakedown {
namespace {

void put_number(std::string& script, std::uint64_t number) {
  for (int byte = 0; byte < 4; ++byte)
    script += static_cast<char>(number >> (8 * byte));
}

std::string report_head(const PackedCase& test) {
  return std::format("case {}: ", static_cast<std::uint32_t>(test.number));
}

std::vector<std::size_t> all_of(Batch batch) {
  std::vector<std::size_t> positions(batch.size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

std::vector<SourceFile> files_of(Batch batch) {
  Printed all;
  std::string entries, objects;
  for (const PackedCase* test : batch) {
    all.text += test->source + '\n';
    all.second += test->second;
    all.header += test->header;
    entries += std::format("  {},\n", test->entry);
    if (!test->objects.empty())
      objects += std::format("  (void *)&{},\n", join(test->objects, ", (void *)&"));
  }
  all.text += std::format("void (*const sd_entries[])(void) = {{\n{}}};\nvoid *const sd_objects[] = {{\n{}  0}};\n",
                          entries, objects);
  return parted_files(all);
}

std::string script_of(Batch batch, std::span<const std::size_t> to_run) {
  std::vector<std::size_t> first_object{0};
  for (const PackedCase* test : batch)
    first_object.push_back(first_object.back() + test->objects.size());
  std::string script;
  put_number(script, to_run.size());
  for (const std::size_t at : to_run) {
    for (const std::uint64_t number : {batch[at]->number, at, first_object[at]})
      put_number(script, number);
    script += batch[at]->layout;
    put_number(script, batch[at]->inputs.size());
    for (const std::string& input : batch[at]->inputs)
      script += input;
  }
  return script;
}

Subject run_subject(Batch batch, std::span<const std::size_t> to_run) {
  std::uint64_t steps = 0;
  Expected hope;
  for (const std::size_t at : to_run) {
    steps += batch[at]->steps;
    hope.output += report_head(*batch[at]) + "ok\n";
  }
  return {.files = {},
          .linkage = Linkage::harness,
          .input = script_of(batch, to_run),
          .run_seconds = run_limit(steps),
          .hope = hope};
}

/// How many of the first cases are likely to fit the target together; at least one.
std::size_t count_fitting(const Target& target, Batch batch) {
  if (!target.memory)
    return batch.size();
  const Target::Memory& memory = *target.memory;
  // The harness has three images' worth of buffers. A 16-bit machine's objects end at 32 KB.
  const std::uint64_t ram = memory.ram - memory.stack() - 4U * target.model.max_case_bytes,
                      max_input = target.model.pointer_size == 2 ? 30'000 : memory.flash;
  std::uint64_t data = 0, input = 0, code = 12'000;
  std::size_t count = 0;
  for (const PackedCase* test : batch) {
    data += test->data_bytes + 2 * test->objects.size();
    input += test->layout.size() + test->inputs.size() * test->inputs[0].size() + 16;
    code += 5 * test->body_bytes;
    if (count > 0 && (data > ram || input > max_input || data + input + code > memory.flash))
      break;
    ++count;
  }
  return count;
}

class BatchCheck {
public:
  BatchCheck(Checker& checker, const CompilerConfig& config, Batch whole, CleanBinaries& clean, bool feedback)
      : checker_(checker), config_(config), whole_(whole), clean_(clean), feedback_(feedback), results_(whole.size()) {}

  std::vector<CaseResult> run() {
    for (Batch rest = whole_; !rest.empty();) {
      const Batch part = rest.first(count_fitting(*config_.target, rest));
      check(std::vector(part.begin(), part.end()), false);
      rest = rest.subspan(part.size());
    }
    for (const PackedCase* test : whole_)
      result(test).traits = std::move(traits_[test->number]);
    return std::move(results_);
  }

private:
  using Cases = std::vector<const PackedCase*>;

  CaseResult& result(const PackedCase* test) {
    return results_[static_cast<std::size_t>(std::ranges::find(whole_, test) - whole_.begin())];
  }

  /// Returns whether some build failed. Once one has hung, `impatient` keeps the search for its cause short.
  bool check(const Cases& cases, bool impatient) {
    if (cases.size() == 1) {
      const Verdict verdict = (result(cases[0]) = alone(cases[0])).outcome.verdict;
      return verdict != Verdict::pass && !is_miscompile(verdict);
    }
    Subject subject = batch_subject(cases, all_of(cases));
    subject.compile_seconds = checker_.compile_limit(subject) / (impatient ? 8 : 1);
    const Binary binary = checker_.build(feedback_ ? with_feedback(config_) : config_, subject);
    const Outcome& built = binary.outcome;
    if (built.verdict == Verdict::pass) {
      if (feedback_)
        traits_.merge(read_feedback(checker_.process_runner(), config_, binary));
      run_all(cases, binary);
      return false;
    }
    // A compiler that crashes usually names the function; else halve.
    Cases first, second = cases;
    const auto named = std::ranges::find_if(second, [&](const PackedCase* test) {
      return built.errors.find(case_prefix(test->number)) != std::string::npos;
    });
    const auto from = named != second.end() ? named : second.begin();
    const auto to = from + (named != second.end() ? 1 : std::ssize(second) / 2);
    first.assign(from, to);
    second.erase(from, to);
    const bool hung = built.verdict == Verdict::compiler_hang;
    const bool first_failed = check(first, impatient || hung);
    if (check(second, impatient || hung) || first_failed)
      return true;
    // Only slow, or out of memory: the parts have their verdicts.
    if (hung || built.verdict == Verdict::not_run)
      return false;
    result(cases[0]) = {.outcome = built, .company = cases};
    return true;
  }

  /// Runs the chosen cases in one process. The last result is that of a case that ended the process, if one did.
  std::vector<CaseResult> run_some(const Cases& cases, const Binary& binary, std::span<const std::size_t> chosen,
                                   double patience = 1) {
    Subject subject = run_subject(cases, chosen);
    subject.run_seconds *= patience;
    Outcome outcome = checker_.run(config_, binary, subject);
    std::string_view output = outcome.seen.output;
    std::vector<CaseResult> results;
    for (const std::size_t at : chosen) {
      const std::string head = report_head(*cases[at]), wrong = head + "wrong on input ";
      const std::size_t end = output.find('\n');
      if (output.starts_with(head + "ok\n")) {
        results.emplace_back();
      } else if (output.starts_with(wrong) && end != std::string::npos) {
        const std::size_t input = std::strtoul(output.data() + wrong.size(), nullptr, 10);
        results.push_back(
            {.outcome = {.verdict = Verdict::wrong_code}, .input = std::min(input, cases[at]->inputs.size() - 1)});
      } else {
        if (outcome.verdict == Verdict::pass)
          outcome.verdict = Verdict::wrong_code;
        results.push_back({.outcome = std::move(outcome)});
        return results;
      }
      output.remove_prefix(end + 1);
    }
    if (outcome.verdict != Verdict::pass)
      results.back() = {.outcome = std::move(outcome)};
    return results;
  }

  void run_all(const Cases& cases, const Binary& binary) {
    const std::uint64_t hash = hash_bytes(read_file(binary.path()), hash_bytes(config_.target->name));
    if (const std::scoped_lock lock(clean_.mutex); clean_.hashes.contains(hash))
      return;
    const std::vector<std::size_t> positions = all_of(cases);
    std::vector<CaseResult> together;
    while (together.size() < cases.size())
      std::ranges::move(run_some(cases, binary, std::span(positions).subspan(together.size())),
                        std::back_inserter(together));

    std::optional<std::size_t> unexplained;
    bool explained = false;
    for (const std::size_t at : positions) {
      if (together[at].outcome.verdict == Verdict::pass)
        continue;
      // It may be the victim of a batch-mate's wild write, which a process of its own shows cheaply.
      CaseResult own = std::move(run_some(cases, binary, std::array{at}).front());
      if (own.outcome.verdict == Verdict::pass) {
        if (is_failure(together[at].outcome.verdict) && together[at].outcome.verdict != Verdict::run_hang)
          unexplained = unexplained.value_or(at);
        continue;
      }
      explained = true;
      CaseResult& final = result(cases[at]) = alone(cases[at]);
      if (final.outcome.verdict == Verdict::pass && is_failure(own.outcome.verdict))
        final = {std::move(own.outcome), own.input, cases};
    }
    if (unexplained && !explained)
      result(cases[*unexplained]) = {.outcome = std::move(together[*unexplained].outcome), .company = cases};
    if (const std::scoped_lock lock(clean_.mutex); !unexplained && !explained)
      clean_.hashes.insert(hash);
  }

  CaseResult alone(const PackedCase* test) {
    const Cases one{test};
    const Binary binary = checker_.build(config_, batch_subject(one, all_of(one)));
    if ((binary.outcome.verdict == Verdict::link_failure ||
         binary.outcome.skip_reason == SkipReason::missing_library_function) &&
        config_.target->has_libc)
      return {checker_.check(config_, {.files = self_checking_files(one)}, Expected{report_head(*test) + "ok\n"})};
    if (binary.outcome.verdict != Verdict::pass)
      return {.outcome = binary.outcome};
    CaseResult result = std::move(run_some(one, binary, all_of(one), 2).front());
    // A process that died could not say on which input.
    PackedCase single = *test;
    for (; !result.outcome.detail.empty() && result.input + 1 < test->inputs.size(); ++result.input) {
      single.inputs = {test->inputs[result.input]};
      if (run_some({&single}, binary, all_of(one)).front().outcome.verdict == result.outcome.verdict)
        break;
    }
    return result;
  }

  Checker& checker_;
  const CompilerConfig& config_;
  Batch whole_;
  CleanBinaries& clean_;
  bool feedback_;
  std::map<std::uint64_t, Traits> traits_;
  std::vector<CaseResult> results_;
};

} // namespace

std::vector<SourceFile> parted_files(const Printed& printed) {
  if (printed.header.empty())
    return {{"batch.c", printed.text}};
  const std::string include = "#include \"shared.h\"\n";
  return {{"first.c", include + printed.text},
          {"second.c", include + printed.second},
          {"shared.h", "#ifndef SHARED\n#define SHARED\n" + printed.header + "#endif\n"}};
}

std::string case_prefix(std::uint64_t number) { return std::format("c{}_", number); }

PackedCase pack(const Case& test, std::uint64_t number, bool parted) {
  Printed printed = parted ? print_parted(test.program, case_prefix(number)) : print(test.program, case_prefix(number));
  PackedCase packed{number,
                    std::move(printed.text),
                    printed.function_names[test.entry],
                    {},
                    {},
                    {},
                    test.steps,
                    printed.body_bytes,
                    data_bytes(test.program),
                    std::move(printed.second),
                    std::move(printed.header)};
  put_number(packed.layout, test.objects.size());
  for (const std::uint32_t object : test.objects) {
    packed.objects.push_back(printed.variable_names[object]);
    put_number(packed.layout, test.program.types[test.program.variables[object].type].size);
  }
  packed.layout += test.mask;
  for (const Case::Input& input : test.inputs)
    put_number(packed.inputs.emplace_back(input.image), input.checksum);
  return packed;
}

std::vector<const PackedCase*> batch_of(const std::vector<PackedCase>& cases) {
  std::vector<const PackedCase*> batch;
  batch.reserve(cases.size());
  for (const PackedCase& test : cases)
    batch.push_back(&test);
  return batch;
}

Subject batch_subject(Batch batch, std::span<const std::size_t> to_run) {
  Subject subject = run_subject(batch, to_run);
  subject.files = files_of(batch);
  return subject;
}

std::vector<SourceFile> self_checking_files(Batch batch) {
  std::vector<SourceFile> files = files_of(batch);
  std::string& source = files[0].text;
  source += "\n#define SD_SCRIPT sd_script\nstatic const char sd_script[] =";
  const std::string script = script_of(batch, all_of(batch));
  for (std::size_t at = 0; at < script.size(); at += 512)
    source += "\n  " + c_string(std::string_view(script).substr(at, 512));
  source += ";\n\n" + std::string(runtime_files().at("harness.c"));
  return files;
}

std::vector<CaseResult> check_batch(Checker& checker, const CompilerConfig& config, Batch batch, CleanBinaries& clean,
                                    bool feedback) {
  return BatchCheck(checker, config, batch, clean, feedback).run();
}

} // namespace shakedown
