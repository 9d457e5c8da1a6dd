#include "lib/Driver/Conclusion.h"
#include "lib/Build/Files.h"
#include "lib/Driver/Trials.h"
#include "lib/Edit/Diff.h"
#include "lib/Edit/Write.h"
#include "lib/Measure/Portable.h"
#include "lib/Measure/Trials/Search.h"
#include "lib/Measure/Trials/Summary.h"
#include "lib/Refactor/Runtime.h"
#include "lib/Report/Printable.h"

namespace kerf {

using namespace trials;

static Expected<Draft> draftOf(const Trial &Built, const Project &Tree) {
  Draft Files;
  for (const auto &[Name, Own] : Built.Patch) {
    const std::string Path = Tree.Root + "/" + Name;
    if ((Files.exists(Path) ? hashOfText(Files.textOf(Path)) : "") != Own.Hash)
      return changedMeanwhile(Path);
    clang::tooling::Replacements Changes;
    for (const auto &[Offset, Length, Hex] : Own.Replacements) {
      std::string Text;
      if (!llvm::tryGetFromHex(Hex, Text) ||
          uint64_t{Offset} + Length > Files.textOf(Path).size() ||
          errorToBool(Changes.add({Path, Offset, Length, Text})))
        return createStringError(
            "the plan is damaged: its patch does not fit " + Name);
    }
    if (Error Failure = Files.apply(Path, Changes))
      return Failure;
  }
  return Files;
}

static std::string verdictOf(const Summary &Whole, size_t Files,
                             bool IsWritten) {
  if (Files != 0)
    return formatv("{0}the whole run at {1:F2}x; {2} {3}",
                   Whole.AllKernels && Whole.AllKernels->Ratio
                       ? formatv("the kernels run at {0:F2}x, and ",
                                 Whole.AllKernels->Ratio->Median)
                             .str()
                       : "",
                   Whole.Wall->Ratio.value_or(Estimate()).Median,
                   IsWritten ? "changed" : "the patch changes",
                   counted(Files, "file"));
  const bool IsNoisy = any_of(Whole.Lost, [](const CandidateRow &Row) {
    return StringRef(Row.Detail).contains("too noisy");
  });
  return std::string(IsNoisy
                         ? "the times are too noisy to judge; use a machine "
                           "that nothing else runs on, or a longer run"
                     : Whole.Lost.empty() ? "found nothing to try"
                                          : "found nothing that is faster") +
         "; no file was changed";
}

Error conclude(StringRef Folder, const Project &Tree,
               const ConclusionOptions &Options, raw_ostream &Out,
               raw_ostream &Log) {
  using enum ConclusionOptions::Format;
  Expected<TrialFolder> Now = readTrialFolder(Folder);
  if (!Now)
    return Now.takeError();
  const std::optional<unsigned> Kept = Search(Now->What, Now->Made).confirmed();
  Expected<Draft> Files =
      Kept ? draftOf(Now->What.Trials[*Kept], Tree) : Draft();
  if (!Files)
    return Files.takeError();
  if (!Options.Diff)
    if (Error Failure = writeDraft(*Files, Tree))
      return createStringError("no file was changed: " +
                               toString(std::move(Failure)));

  Summary Whole = Summary::of(Now->What, Now->Made, Now->Original, Kept);
  llvm::raw_string_ostream Patch(Whole.Patch);
  printPatch(Patch, *Files, Tree);
  if (Options.As == Json)
    trials::printJson(Out, Whole);
  else if (Options.As == Html)
    trials::printHtml(Out, Whole, sys::path::filename(Tree.Root));
  else
    trials::printText(Options.Diff ? Log : Out, Whole);
  if (Options.As == Text && Options.Diff)
    Out << Whole.Patch;
  Out.flush();
  say(Log, verdictOf(Whole, Files->changedFiles().size(), !Options.Diff));
  if (Whole.NeedsRuntime)
    printNeeds(Log, Options.IncludeFolder, /*NeedsNewerStandard=*/false);
  return Error::success();
}

Error takeResults(StringRef Folder, StringRef Root,
                  const ConclusionOptions &Options, raw_ostream &Out,
                  raw_ostream &Log) {
  Expected<TrialFolder> Now = readTrialFolder(Folder);
  if (!Now)
    return Now.takeError();
  if (Now->Made.Compared.empty())
    return createStringError("nothing in " + Folder + " was timed yet; start " +
                             Folder + RunnerName);
  // Another checkout of the same source will do.
  Expected<Project> Tree = findProject(Root);
  const std::string &Built = Now->What.Asked.Folders.front();
  if (Tree && Root.empty() &&
      (Tree->contains(Built) || isWithin(Tree->Root, Built)))
    Tree = findProject(Built);
  if (!Tree)
    return Tree.takeError();
  if (Error Failure = undoKilledRun(*Tree, Log))
    return Failure;
  InputHashes Sources = Now->What.Asked.Sources;
  std::erase_if(Sources,
                [](const auto &Each) { return !isBuildInput(Each.first); });
  if (const std::string Changed = findChangedInput(Sources, Tree->Root);
      !Changed.empty())
    return createStringError(Folder +
                             " was built from other source: " + Changed +
                             " has changed, or is not in " + Tree->Root);
  if (const std::string More = whatIsLeft(*Now); !More.empty())
    say(Log, "note: " + More);
  return conclude(Folder, *Tree, Options, Out, Log);
}

} // namespace kerf
