#include "toolchain/flags.hpp"

#include "support/strings.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace shakedown {
namespace {

/// Flags that have `properties`: each of `prefixes` followed by each of `names`. Both are lists of glob patterns, which
/// match the words of a group joined by commas.
struct FlagRow {
  std::vector<FlagProperty> properties;
  std::string_view prefixes, names;
};

std::vector<FlagRow> get_flag_table() {
  using enum FlagProperty;
  return {
      // The preprocessor and the data model account for these.
      {{language, keeps_semantics, abi_neutral, include_path}, "-", "I* isystem*"},
      {{language, keeps_semantics, include_path}, "-", "iquote* idirafter*"},
      {{language, keeps_semantics, abi_neutral}, "-", "D* L* std=*"},
      {{language, keeps_semantics, abi_neutral, library}, "-l", "*"},
      {{language, keeps_semantics, abi_neutral, library}, "[!-]*.", "a o so so.[0-9]*"},
      {{language, keeps_semantics},
       "-",
       "U* include* imacros* Wp,-[DU]* ansi x* pthread mx32 mabi=* mfloat-abi=* mbig-endian "
       "mfpmath=* ffreestanding fhosted"},
      {{language, keeps_semantics, selects_machine}, "-", "m32 m64"},
      {{language, keeps_semantics, abi_neutral}, "-f -fno-", "wrapv wrapv-pointer strict-overflow strict-aliasing"},
      {{language, keeps_semantics}, "-f -fno-", "signed-char unsigned-char short-enums pack-struct* common exceptions"},
      // Reference compilers follow these, but the interpreter does not.
      {{language}, "-f -fno-", "gnu89-inline ms-extensions openmp* short-wchar char8_t"},
      {{language, cpp_only}, "-f -fno-", "rtti elide-constructors sized-deallocation aligned-new"},
      {{cpp_only}, "-", "std=c++* std=gnu++* xc++ x,c++ stdlib=* fcoroutines fconcepts* fmodules-ts"},
      {{c_only}, "-", "std=c[0-9]* std=gnu[0-9]* std=iso* xc x,c fgnu89-inline"},
      {{rejects_programs}, "-", "Werror* pedantic-errors -pedantic-errors"},
      {{refused}, "-", "funsigned-bitfields fno-signed-bitfields mms-bitfields fsso-struct*"},

      {{fast_math, keeps_semantics},
       "-f",
       "unsafe-math-optimizations associative-math reciprocal-math no-signed-zeros no-honor-* approx-func "
       "fp-model=fast"},
      {{fast_math}, "-f", "single-precision-constant"},
      {{keeps_semantics},
       "-f -fno-",
       "fast-math finite-math-only math-errno trapping-math rounding-math signaling-nans signed-zeros fp-contract=* "
       "fp-model=precise fp-model=strict excess-precision=* float-store"},

      {{selects_compiler},
       "-",
       "B* -prefix* wrapper,* -gcc-toolchain* -gcc-install-dir* resource-dir* ccc-install-dir* -config* fplugin* "
       "fpass-plugin*"},

      // Optimisation levels, diagnostics, debug information and linking.
      {{keeps_semantics, abi_neutral}, "-", "O* g* w W W[!alp]* W[alp][!,]* pedantic* pipe static* -param*"},
      {{keeps_semantics},
       "-",
       "-sysroot* nostdinc s pie no-pie rdynamic R* save-temps* -specs=* specs=* -target=* target,* fuse-ld=* "
       "-ld-path=* "
       "Wl,--gc-sections Wl,-O[0-9] Wl,--relax Wl,--no-relax Wl,--as-needed Wl,-z,now Wl,-z,relro"},
      {{keeps_semantics},
       "-f -fno-",
       "permissive diagnostics-* dump-* opt-info* save-optimization-record* checking* compare-debug* dbg-cnt* "
       "debug-* var-tracking* stack-usage verbose-asm ident *-prefix-map=* pic PIC pie PIE plt visibility* "
       "function-sections data-sections lto* fat-lto-objects whole-program use-linker-plugin *unwind-tables"},
      {{keeps_semantics}, "-f --", "disable-tree-* disable-rtl-* disable-ipa-*"},
      {{not_position_independent}, "-fno-", "pie PIE pic PIC"},
      {{needs_libc}, "-f", "sanitize* tree-parallelize*"},
      {{needs_libc, keeps_semantics}, "-", "fstack-protector* fprofile* -coverage ftest-coverage fhardened"},

      // Optimisations.
      {{keeps_semantics, abi_neutral},
       "-f -fno-",
       "tree-* ipa-* inline* unroll* peel* unswitch* vect* slp* sched* gcse* omit-frame-pointer builtin* "
       "optimize-sibling-calls shrink-wrap* rename-registers defer-pop caller-saves"},
      {{keeps_semantics},
       "-f -fno-",
       "aggressive-loop-optimizations align-* allocation-dce allow-store-data-races auto-inc-dec "
       "avoid-store-forwarding bit-tests branch-count-reg code-hoisting combine-stack-adjustments compare-elim "
       "conserve-stack cprop-registers crossjumping cse-* dce delayed-branch delete-dead-exceptions "
       "delete-null-pointer-checks dep-fusion devirtualize* dse early-inlining expensive-optimizations ext-dce "
       "finite-loops fold-mem-offsets forward-propagate function-cse global-isel graphite* guess-branch-probability "
       "hoist-adjacent-loads if-conversion* indirect-inlining ira-* isolate-erroneous-paths-* ivopts jump-tables "
       "keep-* late-combine-instructions lifetime-dse* limit-function-alignment live-range-shrinkage loop-* "
       "lra-remat malloc-dce merge-constants modulo-sched* move-loop-* optimize-crc optimize-strlen "
       "partial-inlining peephole* predictive-commoning prefetch-loop-arrays printf-return-value ree reorder-* "
       "rerun-cse-after-loop reschedule-modulo-scheduled-loops section-anchors sel-sched-* selective-scheduling* "
       "semantic-interposition simd-cost-model=* speculatively-call-stored-functions split-ivs-in-unroller "
       "split-loops split-paths split-wide-types* ssa-* stdarg-opt store-merging strict-flex-arrays* thread-jumps "
       "toplevel-reorder tracer unconstrained-commons unreachable-traps variable-expansion-in-unroller "
       "version-loops-for-strides vpt web"},
      {{keeps_semantics},
       "-f -fno-",
       "stack-protector* stack-clash-protection cf-protection* harden-compares harden-conditional-branches "
       "trivial-auto-var-init=* zero-call-used-regs=* zero-initialized-in-bss"},
      {{keeps_semantics},
       "-mllvm,- -mllvm,--",
       "force-vector-* hints-allow-reordering=* slp-* unroll-* inline-threshold=* enable-newgvn* enable-gvn-* "
       "enable-loop* enable-dfa-jump-thread* enable-constraint-elimination* enable-unroll-and-jam* enable-misched* "
       "enable-machine-outliner* regalloc=* opt-bisect-limit=* verify-* print-* stats"},

      // Code generation.
      {{keeps_semantics, abi_neutral}, "-m", "tune=*"},
      {{keeps_semantics, selects_cpu, selects_machine}, "-m", "arch=* cpu=* fpu=* sse4* avx*"},
      {{keeps_semantics, selects_machine}, "-m", "thumb arm"},
      {{keeps_semantics, selects_cpu},
       "-m",
       "sse sse[23] ssse3 abm adx aes apxf bmi* f16c fma* gfni lzcnt movbe pclmul popcnt tbm vaes xop altivec vsx "
       "vx zvector dsp* msa mcu=* float-abi=hard"},
      {{keeps_semantics}, "-mno-", "sse* ssse3 avx* mmx bmi* fma* lzcnt popcnt movbe altivec vsx vx"},
      {{keeps_semantics},
       "-m -mno-",
       "prefer-* red-zone cmodel=* strict-align unaligned-access relax vzeroupper gather scatter outline* lra "
       "branch-cost=* branch-protection=* stringop-strategy=* memcpy-strategy=* memset-strategy=* inline-* "
       "accumulate-outgoing-args omit-leaf-frame-pointer stackrealign indirect-branch=* function-return=* "
       "retpoline speculative-load-hardening unroll-only-small-loops long-calls pure-code slow-flash-data "
       "save-restore call-prologues thumb-interwork ips16"},
      {{keeps_semantics, no_float_registers},
       "-m",
       "general-regs-only no-sse no-sse2 no-80387 arch=*+nofp arch=*+nofp[+.]* cpu=*+nofp cpu=*+nofp[+.]*"},
      {{no_float_registers}, "-m", "soft-float"},
      {{calling_convention},
       "-",
       "mabi=ms mregparm* msseregparm mrtd fcall-used* fcall-saved* fpcc-struct-return freg-struct-return"},
  };
}

const std::vector<std::string>& get_flag_patterns(FlagProperty property) {
  static const auto patterns = [] {
    std::map<FlagProperty, std::vector<std::string>> by_property;
    for (const FlagRow& row : get_flag_table())
      for (const auto prefix : std::views::split(row.prefixes, ' '))
        for (const auto name : std::views::split(row.names, ' '))
          for (const FlagProperty each : row.properties)
            by_property[each].push_back(std::string(std::string_view(prefix)).append(std::string_view(name)));
    return by_property;
  }();
  return patterns.at(property);
}

Arguments filter_flags(const Arguments& flags, FlagProperty property, bool has_it) {
  Arguments kept;
  for (const Arguments& group : flag_groups(flags))
    if (has_property(group, property) == has_it)
      kept.append_range(group);
  return kept;
}

} // namespace

std::vector<Arguments> flag_groups(const Arguments& flags) {
  static const std::set<std::string_view> take_next{"-mllvm", "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor"};
  std::vector<Arguments> groups;
  for (const std::string& flag : flags) {
    const bool is_required = !groups.empty() && groups.back().size() == 1 && take_next.contains(groups.back()[0]);
    const bool is_argument = !groups.empty() && !flag.starts_with('-') && !has_property({flag}, FlagProperty::library);
    if (is_required || is_argument)
      groups.back().push_back(flag);
    else
      groups.push_back({flag});
  }
  return groups;
}

bool has_property(const Arguments& group, FlagProperty property) {
  return matches_any(get_flag_patterns(property), join(group, ","));
}

Arguments select_flags(const Arguments& flags, FlagProperty property) { return filter_flags(flags, property, true); }
Arguments remove_flags(const Arguments& flags, FlagProperty property) { return filter_flags(flags, property, false); }

std::optional<std::string> flag_that_runs_code(const Arguments& flags) {
  const auto found = std::ranges::find_if(flags, [](const std::string& flag) {
    const bool has_path = flag.find('/') != std::string::npos;
    return starts_with_any(flag, {"@", "-B", "-wrapper", "-load", "--load", "--ld-path", "--prefix", "--config",
                                  "-ccc-", "--gcc-", "-gcc-", "-fmodule-mapper", "-no-integrated-cpp"}) ||
           (!flag.starts_with("-I") && !flag.ends_with("use-linker-plugin") && flag.starts_with('-') &&
            boost::contains(flag, "plugin")) ||
           boost::contains(flag, ",@") || flag == "-specs" || flag == "--specs" ||
           (has_path && starts_with_any(flag, {"-specs", "--specs", "-fuse-ld", "--sysroot"})) || flag == "--sysroot";
  });
  return found != flags.end() ? std::optional(*found) : std::nullopt;
}

} // namespace shakedown
