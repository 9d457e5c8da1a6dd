#include "lib/Edit/Write.h"
#include "test/Edit/Sandbox.h"

using namespace llvm;
using testing::HasSubstr;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

class WriteTest : public Sandbox {
protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.cu", "old");
    write("b.cu", "old");
    Files = draft({replace("a.cu", "old", "new"), replace("b.cu", "old", "new"),
                   insert("c.h", 0, "made")});
  }

  std::string writeAll() { return toString(writeDraft(Files, Tree)); }

  int countEntries() const {
    std::error_code Code;
    int Count = 0;
    for (fs::directory_iterator Each(Tree.Root, Code), End; Each != End;
         Each.increment(Code))
      ++Count;
    return Count;
  }

  Draft Files;
};

TEST_F(WriteTest, WritesEveryFileAndLeavesNoOther) {
  const int Before = countEntries();
  EXPECT_EQ(writeAll(), "");
  EXPECT_EQ(read("a.cu") + read("b.cu") + read("c.h"), "newnewmade");
  EXPECT_EQ(countEntries(), Before + 1);
}

TEST_F(WriteTest, KeepsModesAndLinks) {
  const fs::perms Mode = fs::owner_all | fs::group_read;
  ASSERT_FALSE(fs::setPermissions(path("a.cu"), Mode));
  ASSERT_FALSE(fs::create_link(path("a.cu"), path("soft.cu")));
  ASSERT_FALSE(fs::create_hard_link(path("b.cu"), path("hard.cu")));
  EXPECT_EQ(writeAll(), "");
  EXPECT_EQ(*fs::getPermissions(path("a.cu")), Mode);
  EXPECT_EQ(read("soft.cu"), "new");
  EXPECT_EQ(read("hard.cu"), "new");
}

TEST_F(WriteTest, WritesNothingIfOneFileIsReadOnly) {
  ASSERT_FALSE(fs::setPermissions(path("b.cu"), fs::all_read));
  const int Before = countEntries();
  EXPECT_THAT(writeAll(), HasSubstr("b.cu is read-only"));
  EXPECT_EQ(read("a.cu"), "old");
  EXPECT_EQ(countEntries(), Before);
}

TEST_F(WriteTest, WritesNothingIfOneFileChangedMeanwhile) {
  write("b.cu", "odd");
  EXPECT_THAT(writeAll(), HasSubstr("b.cu changed while"));
  EXPECT_EQ(read("a.cu") + read("b.cu"), "oldodd");
}

TEST_F(WriteTest, WritesNothingIfANewFileAppearedMeanwhile) {
  write("c.h", "theirs");
  EXPECT_THAT(writeAll(), HasSubstr("c.h changed while"));
  EXPECT_EQ(read("a.cu") + read("c.h"), "oldtheirs");
}

TEST_F(WriteTest, WritesNothingIfOneFileCannotBeMade) {
  Files = draft({insert("nowhere/d.h", 0, "x")}, Files);
  EXPECT_THAT(writeAll(), HasSubstr("cannot write"));
  EXPECT_EQ(read("a.cu") + read("c.h"), "old<missing>");
}

} // namespace
} // namespace kerf
