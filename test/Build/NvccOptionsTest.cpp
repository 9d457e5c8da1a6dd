// Holds the table of options against the nvcc that is installed.

#include "lib/Build/NvccOptions.h"
#include "lib/Build/Invocation.h"
#include "test/Build/Project.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace kerf;
using namespace llvm;

namespace {

class RealNvcc : public Project {
protected:
  void SetUp() override {
    Project::SetUp();
    if (Nvcc.empty())
      Nvcc = findProgram(KERF_CUDA_PATH "/bin/nvcc", {});
    if (Nvcc.empty())
      GTEST_SKIP() << "nvcc is not installed";
  }

  std::string run(std::vector<StringRef> Arguments) {
    Arguments.insert(Arguments.begin(), Nvcc);
    write("output");
    sys::ExecuteAndWait(Nvcc, Arguments, std::nullopt,
                        {"", "output", "output"});
    return cantFail(readText("output"));
  }

  std::string Nvcc = findProgram("nvcc", {});
};

} // namespace

TEST_F(RealNvcc, HasNoOptionThatTheTableLacks) {
  std::string Help = run({"--help"});
  ASSERT_THAT(Help, testing::HasSubstr("\n--compile "));
  for (StringRef Line : split(Help, '\n'))
    if (Line.starts_with("--"))
      EXPECT_TRUE(matchNvccOption(Line.split(' ').first.str())) << Line.str();
}

TEST_F(RealNvcc, WantsAValueWhereTheTableSaysSo) {
  for (const NvccOption &Option : nvccOptions())
    for (const std::string &Word :
         {"--" + Option.Long.str(), "-" + Option.Short.str()}) {
      std::string Output = run({"--dryrun", Word});
      // The table also serves other versions than this one. nvcc takes a value
      // for -Ofc and -hls, but does not insist on it.
      if (Word == "-" || Option.Short == "Ofc" || Option.Short == "hls" ||
          StringRef(Output).contains("Unknown option"))
        continue;
      EXPECT_EQ(StringRef(Output).contains("argument expected after"),
                Option.Arity != NvccOption::Takes::Nothing)
          << Word << ": " << Output;
    }
}

TEST_F(RealNvcc, PreprocessesWithTheSameMacros) {
  write("a.cu");
  write("more.rsp", "-DFROM_FILE=2");
  std::vector<std::string> Words = splitArguments(
      "nvcc --dryrun -c a.cu -DA,B=1 --define-macro C -D=D -UE -optf more.rsp "
      "-Xcompiler -DF,-DG --extended-lambda -expt-relaxed-constexpr -G "
      "--default-stream per-thread");
  std::string Output = run({Words.begin() + 1, Words.end()});
  Invocation Call =
      parseInvocation({.Directory = Options.Root, .Arguments = Words});
  EXPECT_EQ(Call.Flags.size(), 12U);
  std::string Plain;
  for (const std::string &Word : splitArguments(Output))
    Plain += Word == "-D" || Word == "-U" ? Word : Word + " ";
  for (const std::string &Flag : Call.Flags)
    EXPECT_THAT(Plain, testing::HasSubstr(" " + Flag + " "));
}
