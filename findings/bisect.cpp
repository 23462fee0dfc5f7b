#include "findings/bisect.hpp"

#include <format>
#include <numeric>

namespace shakedown {

Bisection bisect_compilers(ProcessRunner& process_runner, const fs::path& repro,
                           const std::vector<std::string>& compilers,
                           const std::function<void(const std::string&)>& log) {
  const fs::path script = fs::absolute(fs::is_directory(repro) ? repro / "repro.sh" : repro);
  if (!fs::is_regular_file(script))
    throw Error(std::format("{} is not a repro folder: it has no repro.sh", repro.string()));
  for (const std::string& compiler : compilers)
    if (const Arguments words = split_words(compiler);
        !find_program(compiler) && (words.empty() || !find_program(words[0])))
      throw Error(std::format("the compiler '{}' is not installed, or not on PATH", compiler));
  Bisection found;
  std::vector<std::size_t> open(compilers.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    // The newest comes first: if it is good, the others say nothing.
    const auto next = found.first_bad ? open.begin() + std::ssize(open) / 2 : open.end() - 1;
    const TempDirectory temporary = process_runner.make_temp_directory();
    const ProcessResult finished = process_runner.run({.words = {"env", "CC=" + compilers[*next], "sh", script},
                                                       .directory = fs::current_path(),
                                                       .temporary = temporary.path(),
                                                       .seconds = 3600,
                                                       .limit_memory = false,
                                                       .is_users = true});
    const int status = finished.end == ProcessResult::End::exited ? finished.code : -1;
    log(std::format("{}: {}", compilers[*next], status == 0 ? "good" : status == 1 ? "bad" : "cannot tell"));
    if (status == 0) {
      found.last_good = *next;
      open.erase(open.begin(), next + 1);
    } else if (status == 1) {
      found.first_bad = *next;
      open.erase(next, open.end());
    } else {
      open.erase(next);
    }
  }
  for (std::size_t at = found.last_good ? *found.last_good + 1 : 0; at < found.first_bad.value_or(compilers.size());
       ++at)
    found.untestable.push_back(compilers[at]);
  return found;
}

} // namespace shakedown
