#include "lib/Parse/Parse.h"
#include "lib/Parse/FileSystem.h"
#include "lib/Parse/Frontend.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// Holds one AST at a time.
class JobParser {
public:
  JobParser(const CompileJob &Job, IntrusiveRefCntPtr<vfs::FileSystem> Files,
            function_ref<void(const ParsedSide &)> Visit)
      : Job(Job), Files(std::move(Files)), Visit(Visit) {}

  Error parseSides() {
    if (Error Failure = parseSide(Job.IsCuda ? Side::Device : Side::Host))
      return Failure;
    if (!Job.IsCuda || Run->damage().Total)
      return Error::success();

    std::vector<size_t> OnDevice = Run->takeUserTokens();
    if (Error Failure = start(Side::Host))
      return Failure;
    return Run->yieldsUserTokens(OnDevice) ? Error::success()
                                           : parseSide(Side::Host);
  }

  std::vector<ParseProblem> Problems;

private:
  Error start(Side Which) {
    Run.reset();
    return Frontend::create(Job, Files, Which, How).moveInto(Run);
  }

  /// Tries again as long as the errors suggest a cure that has not been tried.
  Error attempt(Side Which) {
    do {
      if (Error Failure = start(Which))
        return Failure;
      Run->parse();
    } while (std::exchange(How.Needed, Run->prescription()) != How.Needed);
    return Error::success();
  }

  [[nodiscard]] auto harm() const {
    return std::pair(Run->damage().Total, Run->damage().Problems.size());
  }

  /// Code that is told of nvcc or GCC may use what Clang lacks. If it has
  /// errors, and fewer when it is told of Clang, then it is read that way.
  Error attemptEitherCompiler(Side Which) {
    if (Error Failure = attempt(Which))
      return Failure;
    if (Run->damage().Problems.empty() || !Run->askedForCompiler())
      return Error::success();
    auto AsBuilt = harm();
    How.AsClang = true;
    if (Error Failure = attempt(Which))
      return Failure;
    if (harm() < AsBuilt)
      return Error::success();
    How.AsClang = false;
    return attempt(Which);
  }

  Error parseSide(Side Which) {
    if (Error Failure = attemptEitherCompiler(Which))
      return Failure;
    for (const ParseProblem &Problem : Run->damage().Problems)
      if (!is_contained(Problems, Problem))
        Problems.push_back(Problem);
    if (!Run->damage().Total)
      Visit(Run->parsedSide());
    return Error::success();
  }

  const CompileJob &Job;
  IntrusiveRefCntPtr<vfs::FileSystem> Files;
  function_ref<void(const ParsedSide &)> Visit;
  Approach How;
  std::unique_ptr<Frontend> Run;
};

} // namespace

std::vector<ParseProblem> parseJob(const CompileJob &Job, const Overlay &Files,
                                   function_ref<void(const ParsedSide &)> Visit,
                                   Probes *Read) {
  if (!Job.Obstacle.empty())
    return {{.File = Job.File, .Message = Job.Obstacle, .Fatal = true}};

  JobParser Parser(Job, createFileSystem(Job.Directory, Files, Read), Visit);
  if (Error Failure = Parser.parseSides())
    Parser.Problems.push_back(
        {.Message = toString(std::move(Failure)), .Fatal = true});
  for (ParseProblem &Problem : Parser.Problems)
    if (Problem.File.empty())
      Problem.File = Job.File;
  return std::move(Parser.Problems);
}

} // namespace kerf
