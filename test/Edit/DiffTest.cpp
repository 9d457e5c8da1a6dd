#include "lib/Edit/Diff.h"
#include "test/Edit/Sandbox.h"
#include "llvm/Support/Program.h"
#include <random>

using namespace llvm;

namespace kerf {
namespace {

class DiffTest : public Sandbox {
protected:
  std::string patchOf(const Draft &Files) const {
    std::string Patch;
    raw_string_ostream OS(Patch);
    printPatch(OS, Files, Tree);
    return Patch;
  }

  void expectGitApplies(const Draft &Files) const {
    write("patch", patchOf(Files));
    const ErrorOr<std::string> Git = sys::findProgramByName("git");
    ASSERT_TRUE(Git);
    const std::string Ceiling = "GIT_CEILING_DIRECTORIES=" + path("..");
    ASSERT_EQ(sys::ExecuteAndWait(*Git,
                                  {"git", "-C", Tree.Root, "apply",
                                   "--whitespace=nowarn", "patch"},
                                  ArrayRef<StringRef>{Ceiling}),
              0);
    for (const auto &[Path, File] : Files.changedFiles())
      EXPECT_EQ(read(Tree.fromRoot(Path)), File.After) << Path;
  }
};

TEST_F(DiffTest, ShowsOnlyTheLinesThatDiffer) {
  write("a.cu", "1\n2\n3\n4\n5\n6\n7\n8\n9\na\nb\nc\nd");
  EXPECT_EQ(patchOf(draft({replace("a.cu", "1\n2\n3", "1\nx\ny\n3"),
                           replace("a.cu", "d", "z")})),
            "diff --git a/a.cu b/a.cu\n--- a/a.cu\n+++ b/a.cu\n"
            "@@ -1,5 +1,6 @@\n 1\n-2\n+x\n+y\n 3\n 4\n 5\n"
            "@@ -10,4 +11,4 @@\n a\n b\n c\n"
            "-d\n\\ No newline at end of file\n"
            "+z\n\\ No newline at end of file\n");
}

TEST_F(DiffTest, GitTakesAwkwardNamesAndNewFiles) {
  std::vector<Edit> Edits{insert("new file.h", 0, "made\n")};
  for (StringRef Name : {"two words.cu", "d\xC3\xA9j\xC3\xA0.cu", "l\xE9.cu",
                         "tab\t\"quote\"\\.cu"}) {
    write(Name, "\xEF\xBB\xBFold // caf\xE9\r\n");
    Edits.push_back(replace(Name, "old", "new\nline"));
  }
  expectGitApplies(draft(Edits));
}

TEST_F(DiffTest, GitTakesRandomEditsMadeInRounds) {
  std::mt19937 Random(1);
  auto Below = [&](size_t Limit) -> unsigned { return Random() % Limit; };
  auto Noise = [&](unsigned Longest) {
    const std::vector<StringRef> Pieces{"a", "b", "\n", "\n", "\r\n"};
    std::string Text;
    for (unsigned Left = Below(Longest); Left != 0; --Left)
      Text += Pieces[Below(Pieces.size())];
    return Text;
  };

  Draft Files;
  for (int Number = 0; Number < 400; ++Number) {
    const std::string Name = std::to_string(Number) + ".cu";
    write(Name, Noise(Number % 2 == 0 ? 6 : 80));
    for (int Round = 0; Round < 4; ++Round) {
      const unsigned Size = Files.textOf(path(Name)).size();
      const unsigned Begin = Below(Size + 1);
      const unsigned End = std::min(Size, Begin + Below(5));
      Files = draft({{{path(Name), Begin, End}, Noise(4)}}, Files);
    }
  }
  expectGitApplies(Files);
}

} // namespace
} // namespace kerf
