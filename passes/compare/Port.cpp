#include "passes/compare/Port.h"
#include "lib/Build/Files.h"
#include "lib/Build/Selection.h"
#include "lib/Config/Names.h"
#include "lib/Evidence/ProfiledKernels.h"
#include "lib/Jobs/Coverage.h"
#include "lib/Refactor/Runtime.h"
#include "passes/checks/Checks.h"
#include "passes/compare/Outliner.h"

namespace kerf::compare {

static CheckSuite outliningSuite() {
  return {allChecks(),
#include "CompareVersion.inc"
          , [](const Program &P, const CheckRequest &Asked, TextSource TextOf) {
            const Workspace W(P, TextOf, Asked);
            CheckResults Results = runChecks(W);
            Results.Outlines = outlineAll(W);
            return Results;
          }};
}

static bool holds(const FileRange &Outer, const FileRange &Inner) {
  return Outer.File == Inner.File && Outer.Begin <= Inner.Begin &&
         Inner.End <= Outer.End;
}

static bool concerns(const Finding &Found, const Outline &Code) {
  const auto IsAround = [&](const FileRange &Range) {
    return holds(Range, Found.Where);
  };
  const auto IsOwn = [&](const FileRange &Body) {
    return Code.Code.contains(Body);
  };
  return any_of(Code.Code, IsAround) || any_of(Found.DeviceCode, IsOwn) ||
         is_contained(Code.Launched.Places, Found.Where);
}

static std::vector<Routine> routinesOf(Analysis &Known,
                                       function_ref<bool(StringRef)> IsOwn) {
  std::erase_if(Known.Outlines,
                [&](const Outline &Each) { return !IsOwn(Each.Where.File); });
  const bool HasKernels =
      std::ranges::any_of(Known.Outlines, &Outline::IsKernel);
  std::map<std::pair<FileRange, std::string>, Routine> ByPlace;
  for (Outline &Each : Known.Outlines)
    if (Each.IsKernel == HasKernels)
      ByPlace[{Each.Where, Each.Title}].Instances.push_back(std::move(Each));
  std::vector<Routine> All;
  for (Routine &Each : make_second_range(ByPlace)) {
    for (const Finding &Found : Known.Selected.Findings)
      if (any_of(Each.Instances,
                 [&](const Outline &Code) { return concerns(Found, Code); }))
        Each.Findings.push_back(&Found);
    All.push_back(std::move(Each));
  }
  return All;
}

static Error addTimes(Port &Into, const std::string &File) {
  Expected<Profile> Times = readProfile(File);
  if (!Times)
    return Times.takeError();
  const ProfiledKernels Timed(Into.Known.Kernels, *Times);
  if (Error Failure = Timed.checkFit(Into.Of.TheBuild.LeftOut.empty()))
    return createFileError(File, std::move(Failure));
  for (Routine &Each : Into.Routines)
    for (const KernelSite &Site : Into.Known.Kernels)
      if (const double Share = Site.Where == Each.first().Where
                                   ? Timed.shareOf(Timed.familiesOf(Site))
                                   : 0;
          Share > 0)
        Each.Seconds = Share * Times->kernelSeconds();
  return Error::success();
}

Expected<std::unique_ptr<Port>> Port::read(const CheckOptions &Options,
                                           StringRef Other, raw_ostream &Log) {
  const std::string Own = realPath(absolutePath(Options.Build.Paths.front()));
  Expected<LoadedProject> Of = LoadedProject::at(Options.Build.Root);
  // Two ports may be two projects.
  if (Of && Options.Build.Root.empty() && !Of->Tree.contains(Own) &&
      sys::fs::exists(Own))
    Of = LoadedProject::at(
        rootAround(sys::fs::is_directory(Own) ? Own + "/-" : Own));
  if (!Of)
    return Of.takeError();
  auto Excludes = parseGlobs(Options.Build.Excludes, "--exclude");
  if (!Excludes)
    return Excludes.takeError();
  auto Made = std::make_unique<Port>(Port{std::move(*Of)});
  Configuration Config(allChecks(),
                       {Options.ConfigFile, "*", pickedBy("*", allChecks())},
                       Made->Of.Tree.Root);
  if (Error Failure = Made->Of.load(Options.Build, Config, Log))
    return Failure;
  offerRuntime(Made->Of.TheBuild, Options.IncludeFolder);
  Analyser Engine(Made->Of.TheBuild, Made->Of.Tree,
                  {.Limits = Options.Limits,
                   .Excludes = std::move(*Excludes),
                   .CacheFolder = Options.CacheFolder,
                   .Named = Made->Of.Named,
                   .HasProfile = !Options.ProfileFile.empty()},
                  outliningSuite(), Config, Made->Of.Store, Log);
  if (Error Failure = Engine.analyse(Made->Of.Files).moveInto(Made->Known))
    return Failure;

  const Scope Wanted = Engine.scopeOf(Made->Known);
  const auto IsLeftOut = [&](StringRef File) {
    return Wanted.excludes(File) || Wanted.isThirdParty(File);
  };
  addCoverage(Made->Coverage, Made->Of.TheBuild, Made->Known.Jobs, IsLeftOut);
  const std::string Others = realPath(absolutePath(Other));
  Made->Routines = routinesOf(Made->Known, [&](StringRef File) {
    // The nearer of the two paths claims a file.
    const bool IsOthers = isWithin(File, Others) &&
                          (!isWithin(File, Own) || Own.size() < Others.size());
    return !IsLeftOut(File) && !IsOthers;
  });
  if (!Options.ProfileFile.empty())
    if (Error Failure = addTimes(*Made, Options.ProfileFile))
      return Failure;
  return Made;
}

} // namespace kerf::compare
