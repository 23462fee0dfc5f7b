#include "reducers/text/cuts.hpp"

namespace shakedown {
namespace {

/// Where splices overlap, the earlier and larger wins. A line that a splice leaves blank goes too.
std::vector<SourceFile> spliced(const std::vector<SourceFile>& files, std::vector<const Splice*> splices) {
  std::ranges::sort(splices, {},
                    [](const Splice* splice) { return std::tuple(splice->file, splice->begin, ~splice->end); });
  const auto is_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
  std::vector<SourceFile> result;
  auto next = splices.begin();
  for (const SourceFile& file : files) {
    std::string text;
    const auto append = [&](std::string_view more) {
      if (!more.empty() && !text.empty() && is_word(text.back()) && is_word(more.front()))
        text += ' ';
      text += more;
    };
    std::size_t done = 0;
    for (; next != splices.end() && (*next)->file == result.size(); ++next) {
      if ((*next)->begin < done)
        continue;
      append(std::string_view(file.text).substr(done, (*next)->begin - done));
      append((*next)->with);
      done = (*next)->end;
      const std::size_t line = text.find_last_not_of(" \t") + 1, rest = file.text.find_first_not_of(" \t\r", done);
      if ((line == 0 || text[line - 1] == '\n') && rest != std::string::npos && file.text[rest] == '\n') {
        text.resize(line);
        done = rest + 1;
      }
    }
    append(std::string_view(file.text).substr(done));
    result.push_back({file.name, std::move(text)});
  }
  return result;
}

} // namespace

Pass text_pass(std::string_view name, Pass::Style style, std::size_t max_tokens, void (*find)(const Syntax&, Cuts&)) {
  return {name, style, max_tokens, [find](const Candidate& candidate, const Keys& needed) {
            Cuts cuts(needed);
            for (std::size_t file = 0; file < candidate.files.size(); ++file) {
              const Syntax syntax(candidate.files[file].text);
              cuts.start_file(syntax, file);
              find(syntax, cuts);
            }
            const std::size_t count = cuts.sites.size();
            auto apply = [files = candidate.files, sites = std::move(cuts.sites)](std::span<const std::size_t> chosen) {
              std::vector<const Splice*> splices;
              for (const std::size_t site : chosen)
                for (const Splice& splice : sites[site])
                  splices.push_back(&splice);
              return std::optional(Candidate{spliced(files, std::move(splices))});
            };
            return Proposals{count, std::move(apply), std::move(cuts.keys)};
          }};
}

} // namespace shakedown
