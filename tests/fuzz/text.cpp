// The tokeniser, the rough syntax tree and every text pass.

#include "reducers/passes.hpp"

using namespace shakedown;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text(data, size);
  const Candidate candidate{{{"a.c", text}}};
  for (const Pass& pass : text_passes(true)) {
    const Proposals proposals = pass.propose(candidate, {});
    for (std::size_t executor = 0; executor < proposals.count; executor += 1 + proposals.count / 4)
      proposals.apply(std::array{executor}).value().tokens();
  }
  return 0;
}
