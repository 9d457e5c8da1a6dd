// Prints a compile database with the commands that kerf gives Clang for a
// build: an entry for each side that it parses.

#include "lib/Parse/Parse.h"
#include "test/bench/Jobs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace kerf;

/// The word for each parsed side, with spaces between.
static std::string sidesOf(const CompileJob &Job) {
  SmallVector<StringRef> Sides;
  parseJob(Job, {}, [&](const ParsedSide &Parsed) {
    Sides.push_back(Parsed.Which == Side::Device ? "device" : "host");
  });
  return join(Sides, " ");
}

int main(int Count, char **Values) {
  const ExitOnError Check("PrintCommands: ");
  const Build TheBuild = Check(loadBuildAt(Count, Values));
  const std::vector<std::string> Sides = Check(mapJobs(TheBuild, sidesOf));

  json::Array Entries;
  for (const auto &[Job, Words] : zip_equal(TheBuild.Jobs, Sides)) {
    for (StringRef Word : split(Words, ' ')) {
      if (Word.empty())
        Check(createStringError("could not parse " + Job.File));
      json::Array Arguments(Job.ClangArguments);
      if (Job.hasTwoSides())
        Arguments.push_back("--cuda-" + Word.str() + "-only");
      Entries.push_back(json::Object{{"directory", Job.Directory},
                                     {"file", Job.File},
                                     {"arguments", std::move(Arguments)}});
    }
  }
  outs() << json::Value(std::move(Entries)) << '\n';
}
