#include "lib/Parse/Parse.h"
#include "lib/Parse/FileSystem.h"
#include "lib/Parse/Frontend.h"
#include "clang/AST/Decl.h"

using namespace llvm;

namespace kerf {

/// Whether \p Text has the shape of a function, although the AST has none for
/// it.
static bool holdsSkippedFunction(const UnreadText &Text) {
  if (isa_and_present<clang::FunctionDecl>(Text.Owner))
    return false;
  bool AfterParameters = false;
  for (const clang::Token &Tok : Text.Tokens) {
    if (AfterParameters && Tok.is(clang::tok::l_brace))
      return true;
    if (Tok.isOneOf(clang::tok::l_paren, clang::tok::semi,
                    clang::tok::kw_namespace))
      AfterParameters = Tok.is(clang::tok::l_paren);
  }
  return false;
}

namespace {

/// Holds one AST at a time.
class JobParser {
public:
  JobParser(const CompileJob &Job, IntrusiveRefCntPtr<vfs::FileSystem> Files,
            function_ref<void(const ParsedSide &)> Visit)
      : Job(Job), Files(std::move(Files)), Visit(Visit) {}

  Error parseSides() {
    for (const std::string &Assumed : Job.Assumptions)
      assume(Assumed);
    if (!Job.hasTwoSides())
      return parseSide({Side::Host});
    const DevicePass &First = Job.Passes.front();
    if (Error Failure = parseSide({Side::Device, &First}))
      return Failure;
    if (Run->damage().Total)
      return Error::success();

    const std::vector<size_t> OnDevice = Run->takeUserTokens();
    if (Error Failure = start({Side::Host, &First}))
      return Failure;
    if (!Run->yieldsUserTokens(OnDevice, Standard))
      if (Error Failure = parseSide({Side::Host, &First}))
        return Failure;
    return Job.Passes.size() == 1 ? Error::success()
                                  : parseOtherArchitectures();
  }

  std::vector<ParseProblem> Problems;

private:
  Error parseOtherArchitectures() {
    std::set<size_t> Texts;
    for (const DevicePass &Pass : Job.Passes) {
      if (Error Failure = start({Side::Device, &Pass}))
        return Failure;
      if (!Texts.insert(Run->hashOfText(Standard, Pass.WarpLanes)).second ||
          Texts.size() == 1)
        continue;
      if (Pass.Wanted == DevicePass::Use::Compare)
        assumeOfUnread(Pass);
      else if (Error Failure = parseSide({Side::Device, &Pass}))
        return Failure;
    }
    return Error::success();
  }

  void add(const ParseProblem &Problem) {
    if (!is_contained(Problems, Problem))
      Problems.push_back(Problem);
  }

  void assume(const Twine &What) {
    add({.Message = What.str(), .IsAssumption = true});
  }

  void assumeOfUnread(const DevicePass &Pass) {
    assume("the code of '" + sys::path::filename(Job.File) + "' for " +
           Pass.Name +
           ", which differs and was not read, agrees with the change");
  }

  Error start(Compilation Which) {
    Run.reset();
    return Frontend::create(Job, Files, Which, How).moveInto(Run);
  }

  /// Tries again as long as the errors suggest a cure that has not been tried.
  Error attempt(Compilation Which) {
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
  Error attemptEitherCompiler(Compilation Which) {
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

  Error parseSide(Compilation Which) {
    if (Error Failure = attemptEitherCompiler(Which))
      return Failure;
    const auto IsKnown = [&](const ParseProblem &Problem) {
      return is_contained(Problems, Problem);
    };
    if (Which.Pass && Which.Pass->Wanted == DevicePass::Use::ReadIfValid &&
        !all_of(Run->damage().Problems, IsKnown)) {
      assumeOfUnread(*Which.Pass);
      return Error::success();
    }
    for (const ParseProblem &Problem : Run->damage().Problems)
      add(Problem);
    if (any_of(Run->damage().Unread, holdsSkippedFunction))
      assume("the code that Clang skipped after an error in '" +
             sys::path::filename(Job.File) + "' does not bear on the change");
    if (How.AsClang)
      assume("the branches for Clang, by which kerf had to read '" +
             sys::path::filename(Job.File) +
             "', do what those for its own compiler do");
    if (!Run->damage().Total)
      Visit(Run->parsedSide());
    return Error::success();
  }

  const CompileJob &Job;
  IntrusiveRefCntPtr<vfs::FileSystem> Files;
  function_ref<void(const ParsedSide &)> Visit;
  Approach How;
  StandardHeaders Standard{Job.StandardFolders};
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
