#include "toolchain/flags.hpp"

#include <gtest/gtest.h>

using namespace shakedown;

TEST(Flags, OnlyListedFlagsKeepSemantics) {
  for (const char* line :
       {"-O3", "-Wall", "-Wno-alloca", "-fno-tree-vrp", "-I include", "--param a=1", "-march=skylake",
        "-mllvm -enable-newgvn", "-Wl,--gc-sections", "--disable-tree-esra", "-lm", "libz.a"})
    EXPECT_TRUE(has_property(split_plainly(line), FlagProperty::keeps_semantics)) << line;
  for (const char* line :
       {"-mdaz-ftz", "-fmerge-all-constants", "-Wl,--wrap=puts", "-Wa,--defsym,a=1", "-fopenmp",
        "-mllvm -enable-unsafe-fp-math", "-Xclang -fno-inline", "-fpcc-struct-return", "-fnot-yet-invented"})
    EXPECT_FALSE(has_property(split_plainly(line), FlagProperty::keeps_semantics)) << line;
}

TEST(Flags, AnArchiveIsALibraryUnlessItIsAnArgument) {
  EXPECT_EQ(select_flags(split_plainly("-O2 libz.a -Xlinker libq.a -l m -fplugin=p.so"), FlagProperty::library),
            (std::vector<std::string>{"libz.a", "-l", "m"}));
}
