#include "helpers.hpp"

#include "oracles/check.hpp"

using namespace shakedown;
using testing::ElementsAre;
using testing::FieldsAre;

TEST(SourceArchive, HeaderLinesInSourcesRoundTrip) {
  for (const std::string text : {"//--- a.c\nint a;\n", "//=== 0 \"a.c\"\n", "int a;\n//--- ../b.c\nint b;", ""}) {
    EXPECT_THAT(parted(joined({{"repro.c", text}})), ElementsAre(FieldsAre("repro.c", text)));
    EXPECT_THAT(parted(joined({{"a \"1\".cpp", text}, {"b.h", text}})),
                ElementsAre(FieldsAre("a \"1\".cpp", text), FieldsAre("b.h", text)));
  }
}

TEST(SourceArchive, LegacyFormatIsReadWithoutPathTraversal) {
  EXPECT_THAT(parted("//--- a.c\nint a;\n//--- ../x.c\n//--- /x.c\n//--- b.h\nint b;\n"),
              ElementsAre(FieldsAre("a.c", "int a;\n//--- ../x.c\n//--- /x.c\n"), FieldsAre("b.h", "int b;\n")));
  EXPECT_THAT(parted("//--- ..\nint a;\n"), ElementsAre(FieldsAre("repro.c", "//--- ..\nint a;\n")));
}

TEST(SourceArchive, NameWithDirectoryIsRejected) { EXPECT_THROW(parted(joined({{"../a.cpp", ""}})), Error); }
