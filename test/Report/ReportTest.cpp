#include "lib/Report/Report.h"
#include "test/Edit/Sandbox.h"
#include "test/Proof/Stated.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using testing::HasSubstr;
using testing::Not;

namespace kerf {
namespace {

class ReportTest : public Sandbox {
protected:
  std::string print(decltype(printText) *Format) const {
    std::string Text;
    raw_string_ostream OS(Text);
    Format(OS, Result, Tree);
    return Text;
  }

  std::string printAsJson() const {
    return print([](raw_ostream &OS, const Report &Of, const Project &In) {
      printJson(OS, Of, In);
    });
  }

  Finding &add(FileRange Where, std::string Message) {
    return Result.Findings.emplace_back(Finding{
        "kerf-test", Level::Warning, std::move(Where), std::move(Message)});
  }

  void addFindingWithEverything() {
    write("a.cu", "\xEF\xBB\xBFvoid f(int width);\r\n");
    write("b.cu", "\nf(32);\n");
    Finding &Found = add(find("a.cu", "width"), "it is constant");
    Found.Notes = {{find("b.cu", "32"), "passed here"}, {{}, "mind the gap"}};
    Found.Remedy = Fix{"fold it",
                       {replace("a.cu", "(int width)", "();\nint width")},
                       provedUnder({"nobody else calls 'f'"})};
  }

  Report Result;
};

TEST_F(ReportTest, TextIsInClangsForm) {
  addFindingWithEverything();
  EXPECT_EQ(print(printText), R"(a.cu:1:12: warning: it is constant [kerf-test]
    1 | void f(int width);
      |            ^~~~~
b.cu:2:3: note: passed here
    2 | f(32);
      |   ^~
a.cu:1:12: note: mind the gap
a.cu:1:12: note: unsafe fix: fold it
    1 - void f(int width);
    1 + void f();
    2 + int width;
a.cu:1:12: note: this assumes that nobody else calls 'f'
)");
}

TEST_F(ReportTest, JsonHasEveryDocumentedField) {
  addFindingWithEverything();
  Result.Fixed = {{"kerf-test", find("b.cu", "f"), "mend it"}};
  Result.Analysed = 2;
  Result.Unparsed = {{path("c.cu"), {.Message = "crashed", .Fatal = true}}};
  Result.Contained = {{path("a.cu"), 3, 4, "bad", "g"}};
  const json::Value Actual = cantFail(json::parse(printAsJson()));
  EXPECT_TRUE(Actual == cantFail(json::parse(R"({
    "version": 1,
    "findings": [{
      "check": "kerf-test", "level": "warning", "message": "it is constant",
      "evidence": [], "fingerprint": "",
      "location": {"file": "a.cu", "line": 1, "column": 12,
                   "end_line": 1, "end_column": 17},
      "notes": [{"message": "passed here",
                 "location": {"file": "b.cu", "line": 2, "column": 3,
                              "end_line": 2, "end_column": 5}},
                {"message": "mind the gap", "location": null}],
      "fix": {"description": "fold it", "safe": false,
              "assumptions": ["nobody else calls 'f'"],
              "edits": [{"file": "a.cu", "offset": 9, "length": 11,
                         "replacement": "();\r\nint width"}]}}],
    "fixed": [{"check": "kerf-test", "description": "mend it", "safe": true,
               "assumptions": [], "evidence": [],
               "location": {"file": "b.cu", "line": 2, "column": 1,
                            "end_line": 2, "end_column": 2}}],
    "analyzed_files": 2,
    "unparsed_files": [{"file": "c.cu", "error": {
      "message": "crashed", "function": null, "location": null}}],
    "contained_errors": [{"message": "bad", "function": "g",
      "location": {"file": "a.cu", "line": 3, "column": 4}}],
    "coverage": {"kernels": {"read": 0, "total": 0},
                 "launches": {"read": 0, "total": 0},
                 "unread": [], "limits": []}
  })")))
      << formatv("{0:2}", Actual).str();
}

TEST_F(ReportTest, AdviceIsARemark) {
  write("a.cu", "x");
  add(find("a.cu", "x"), "hm").Severity = Level::Advice;
  EXPECT_THAT(print(printText), HasSubstr("a.cu:1:1: remark: hm"));
  EXPECT_THAT(printAsJson(), HasSubstr(R"("level": "advice")"));
}

TEST_F(ReportTest, UsersTextStaysText) {
  const StringRef Name = "\x1b[2J\xE9.cu";
  write(Name, "x // \x1b[2J caf\xE9\n");
  add(find(Name, "x"), "one\nline\r \x1b \xE9").Remedy =
      Fix{"\x1b", {replace(Name, "x", "\xE9")}, provedUnder({})};

  const std::string Text = print(printText);
  EXPECT_THAT(Text, HasSubstr("<U+001B>[2J<E9>.cu:1:1: warning: "
                              "one<U+000A>line<U+000D> <U+001B> <E9>"));
  for (const char *Raw : {"\x1b", "\r", "\xE9"})
    EXPECT_THAT(Text, Not(HasSubstr(Raw)));
  EXPECT_EQ(toString(json::parse(printAsJson()).takeError()), "");
}

TEST_F(ReportTest, ALongFixIsCutShort) {
  write("a.cu", "x\n");
  add(find("a.cu", "x"), "hm").Remedy = Fix{
      "grow", {replace("a.cu", "x", std::string(100, '\n'))}, provedUnder({})};
  const std::string Text = print(printText);
  EXPECT_THAT(Text, HasSubstr("--diff shows the whole change"));
  EXPECT_LT(StringRef(Text).count('\n'), 20U);
}

TEST_F(ReportTest, AFileThatIsGoneIsStillNamed) {
  add({path("gone.cu"), 40, 50}, "hm");
  EXPECT_THAT(print(printText), HasSubstr("gone.cu:1:1: warning: hm"));
}

} // namespace
} // namespace kerf
