#include "test/Edit/Sandbox.h"

using namespace llvm;
using testing::HasSubstr;

namespace kerf {
namespace {

class DraftTest : public Sandbox {
protected:
  std::string after(ArrayRef<Edit> Edits) {
    return draft(Edits).textOf(path("a.cu")).str();
  }
};

TEST_F(DraftTest, LeavesTheDiskAndEarlierDraftsAlone) {
  write("a.cu", "one two");
  const Draft First = draft({replace("a.cu", "one", "1")});
  const Draft Second = draft({replace("a.cu", "two", "2", First)}, First);
  EXPECT_EQ(First.textOf(path("a.cu")), "1 two");
  EXPECT_EQ(Second.textOf(path("a.cu")), "1 2");
  EXPECT_EQ(read("a.cu"), "one two");
}

TEST_F(DraftTest, ForgetsAFileThatIsBackAsItWas) {
  write("a.cu", "one");
  const Draft First = draft({replace("a.cu", "one", "1")});
  EXPECT_TRUE(draft({replace("a.cu", "1", "one", First)}, First)
                  .changedFiles()
                  .empty());
}

TEST_F(DraftTest, AppliesEqualEditsOnceAndInsertionsInOrder) {
  write("a.cu", "x");
  EXPECT_EQ(after({replace("a.cu", "x", "y"), insert("a.cu", 0, "b"),
                   insert("a.cu", 0, "a"), insert("a.cu", 0, "b"),
                   insert("a.cu", 1, "z")}),
            "bayz");
}

TEST_F(DraftTest, RefusesOverlappingAndStrayEdits) {
  write("a.cu", "abc");
  auto Failure = [](ArrayRef<Edit> Edits) {
    return toString(Draft().with(Edits).takeError());
  };
  EXPECT_THAT(Failure({replace("a.cu", "ab", ""), replace("a.cu", "bc", "")}),
              HasSubstr("overlap"));
  EXPECT_THAT(Failure({replace("a.cu", "abc", ""), insert("a.cu", 1, "x")}),
              HasSubstr("overlap"));
  EXPECT_THAT(Failure({insert("a.cu", 4, "x")}), HasSubstr("outside"));
}

TEST_F(DraftTest, EndsNewLinesLikeTheLineAtHand) {
  write("a.cu", "a\r\nb\nc\r\nd");
  EXPECT_EQ(after({replace("a.cu", "a", "1\n"), replace("a.cu", "b", "2\n"),
                   replace("a.cu", "c", "3\r\n"), replace("a.cu", "d", "4\n")}),
            "1\r\n\r\n2\n\n3\r\n\r\n4\r\n");
}

TEST_F(DraftTest, NeverSplitsACrlf) {
  write("a.cu", "a\r\nb\r\n");
  EXPECT_EQ(after({insert("a.cu", 2, "\nx")}), "a\r\nx\r\nb\r\n");
  EXPECT_EQ(after({replace("a.cu", "b\r", "")}), "a\r\n\r\n");
}

TEST_F(DraftTest, KeepsTheByteOrderMarkFirstAndLatin1AsItIs) {
  write("a.cu", "\xEF\xBB\xBFx // caf\xE9\n");
  EXPECT_EQ(after({insert("a.cu", 0, "y\n")}), "\xEF\xBB\xBFy\nx // caf\xE9\n");
}

TEST_F(DraftTest, TracesRangesAcrossDrafts) {
  write("a.cu", "one two three");
  const Draft Files = draft({replace("a.cu", "two", "twenty-two")});
  EXPECT_EQ(Files.originOf(find("a.cu", "one", Files)), find("a.cu", "one"));
  EXPECT_EQ(Files.originOf(find("a.cu", "nty", Files)), find("a.cu", "two"));
  EXPECT_EQ(Files.originOf(find("a.cu", "ree", Files)), find("a.cu", "ree"));
  EXPECT_EQ(Files.placeOf(find("a.cu", "ree")).Begin,
            find("a.cu", "ree", Files).Begin);
}

TEST_F(DraftTest, FormatsOnlyWhatChanged) {
  write(".clang-format", "BasedOnStyle: LLVM\nSomeLaterOption: true\n");
  write("a.cu", "int   a;\nint   b;\nint   c;\nint   d;\nint   e;\n");
  EXPECT_EQ(after({insert("a.cu", 9, "int  *  p ;\n"),
                   replace("a.cu", "int   d;\n", "")}),
            "int   a;\nint *p;\nint   b;\nint   c;\nint   e;\n");
}

TEST_F(DraftTest, FormatsWithTheFilesOwnLineEnds) {
  write(".clang-format", "ColumnLimit: 20\nLineEnding: LF\n");
  write("a.cu", "// caf\xE9\r\nint a = 1;\r\nint b;");
  EXPECT_EQ(after({replace("a.cu", "1", "1000000 + 2000000")}),
            "// caf\xE9\r\nint a = 1000000 +\r\n        2000000;\r\nint b;");
}

TEST_F(DraftTest, KeepsALaunchWholeInAnyStyle) {
  write("a.cu", "void f() { k<<<g, b>>>(p,32); }\n");
  for (StringRef Style : {"Standard: c++03", "SpacesInAngles: Always"}) {
    write(".clang-format", Style);
    const std::string Text = after({replace("a.cu", "k", "k<32>")});
    EXPECT_THAT(Text, HasSubstr("<<<"));
    EXPECT_THAT(Text, HasSubstr(">>>(p, 32)"));
  }
}

TEST_F(DraftTest, DoesNotFormatByABrokenStyle) {
  write(".clang-format", "ColumnLimit: [");
  write("a.cu", "int a;\n");
  EXPECT_EQ(after({replace("a.cu", "a", "*  b")}), "int *  b;\n");
}

TEST(ProjectTest, ComparesWholeFolderNames) {
  const Project Tree{"/src/app", "/src/app/build"};
  EXPECT_EQ(Tree.fromRoot("/src/app/a.cu"), "a.cu");
  EXPECT_EQ(Tree.fromCurrentFolder("/src/app/a.cu"), "/src/app/a.cu");
  EXPECT_FALSE(Tree.contains("/src/apple/a.cu"));
  EXPECT_EQ((Project{"/", "/"}).fromRoot("/a.cu"), "a.cu");
}

} // namespace
} // namespace kerf
