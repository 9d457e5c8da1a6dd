#include "passes/optimize/Patcher.h"
#include "lib/Jobs/ParsedJobs.h"
#include "lib/Refactor/FixLoop.h"
#include "lib/Refactor/Runtime.h"

namespace kerf::optimize {

using Kind = trials::Change::Kind;

constexpr llvm::StringLiteral NeedsStandard =
    "it needs C++17, and the build asks for less";

std::vector<unsigned> Patcher::readersOf(const Draft &Files) const {
  std::vector<Edit> Whole;
  for (const std::string &Path : make_first_range(Files.changedFiles()))
    Whole.push_back({{Path}});
  return kerf::readersOf(Whole, Original.Files);
}

bool Patcher::lacksStandard(const Draft &Files) const {
  return any_of(readersOf(Files), [&](unsigned Job) {
    CompileJob Copy = Of.TheBuild.Jobs[Job];
    return raiseStandard(Copy);
  });
}

Error Patcher::applyFixes(Step Fixes, Patch &Into) {
  const auto ProposalOf = [&](const Finding &Found,
                              const Draft &Files) -> const Proposal * {
    const auto *Own = find_if(Fixes, [&](const Proposal *Each) {
      return Each->Check == Found.Check &&
             touch(Files.originOf(Found.Where), Each->Where);
    });
    return Own == Fixes.end() ? nullptr : *Own;
  };
  // A fix can uncover the next, as when a constant goes on into a helper.
  const auto KeepWanted = [&](Analysis &Known, const Draft &Files) {
    std::erase_if(Known.Selected.Findings, [&](const Finding &Found) {
      const bool IsOld =
          any_of(Original.Selected.Findings, [&](const Finding &Old) {
            return Old.Check == Found.Check &&
                   touch(Files.originOf(Found.Where), Old.Where);
          });
      return IsOld ? !ProposalOf(Found, Files)
                   : Found.Gain == Prospect::Nothing ||
                         Found.Gain == Prospect::DroppedRepeats ||
                         !is_contained(
                             map_range(Fixes, std::mem_fn(&Proposal::Check)),
                             Found.Check);
    });
    for (Finding &Found : Known.Selected.Findings)
      if (Found.Remedy && !Allowed.covers(Found.Remedy->Grounds.verdict()))
        refuseFix(Found, Found.Where,
                  "it would have to assume that " +
                      Found.Remedy->assumptions().front());
  };
  FixState Start{Into.Files, Original};
  KeepWanted(Start.Known, Start.Files);
  Expected<FixState> End = kerf::applyFixes(
      std::move(Start), FixLevel::Unsafe,
      [&](const Analysis &Before, const Draft &Files, ArrayRef<unsigned> Jobs) {
        Expected<Analysis> After = Engine.update(Before, Files, Jobs);
        if (After)
          KeepWanted(*After, Files);
        return After;
      });
  if (!End)
    return End.takeError();
  Into.Files = std::move(End->Files);
  for (const AppliedFix &Done : End->Fixed) {
    Into.Assumptions.insert(Done.Assumptions.begin(), Done.Assumptions.end());
    Into.NeedsRuntime |= Done.NeedsRuntime;
  }
  for (const Finding &Left : End->Known.Selected.Findings)
    if (const Proposal *Own = ProposalOf(Left, Into.Files))
      Into.Refused[Own] = Left.Notes.empty() ? "its fix does not apply"
                                             : Left.Notes.back().Message;
  if (Into.NeedsRuntime && lacksStandard(Into.Files))
    Into.Refused[Fixes.front()] = NeedsStandard;
  return Error::success();
}

Error Patcher::applyRewrite(Step One, Patch &Into) {
  const auto Refuse = [&](StringRef Why) {
    Into.Refused[One.front()] = Why.split('\n').first;
    return Error::success();
  };
  Expected<std::unique_ptr<Rewrite>> Pass = Make(One.front()->Command);
  if (!Pass)
    return Refuse(toString(Pass.takeError()));
  Expected<RewriteOutcome> Tried =
      tryRewrite(Options, **Pass, Of, Into.Files, llvm::nulls());
  if (!Tried && std::chrono::steady_clock::now() >= Options.Limits.Deadline)
    return Tried.takeError();
  if (!Tried)
    return Refuse(toString(Tried.takeError()));
  if (Tried->IsIncomplete)
    return Refuse("kerf could not read all of the build for it");
  if (!Tried->Refusals.empty())
    return Refuse(Tried->Refusals.begin()->Message);
  const Fix &Change = Tried->Plan.Change;
  if (Change.Edits.empty())
    return Refuse("the source has it already");
  if (Tried->NeedsNewerStandard)
    return Refuse(NeedsStandard);
  const Scope Editable = Engine.scopeOf(Original);
  for (const Edit &Each : Change.Edits)
    if (Editable.excludes(Each.Range.File) ||
        Editable.isThirdParty(Each.Range.File))
      return Refuse("it would change " + Of.Tree.fromRoot(Each.Range.File) +
                    ", which is excluded or a third party's");
  Into.Sizes[One.front()] = sizeOf(Change.Edits, Into.Files);
  for (std::string &Each : Change.assumptions())
    Into.Assumptions.insert(std::move(Each));
  Into.NeedsRuntime |= Tried->Plan.BringsRuntime;
  return Into.Files.with(Change.Edits).moveInto(Into.Files);
}

std::vector<Edit> Patcher::editsOfTuning(const Proposal &Wanted,
                                         const Analysis &Known,
                                         Patch &Into) const {
  const Scope Editable = Engine.scopeOf(Known);
  const auto IsClosed = [&](const Edit &Each) {
    return Editable.excludes(Each.Range.File) ||
           Editable.isThirdParty(Each.Range.File) ||
           !Of.Tree.contains(Each.Range.File);
  };
  for (const KernelSite &Site : Known.Kernels)
    for (const Tuning &Own : Site.Tunings)
      // Another change of an expression may leave other functions to
      // approximate.
      if (Own.Turns == Wanted.Turns &&
          (Own.Turns == Tuning::Knob::Math ||
           Own.Change.Description == Wanted.What.Description) &&
          touch(Into.Files.originOf(Own.Where), Wanted.Where) &&
          Allowed.covers(Own.Change.Grounds.verdict()) &&
          none_of(Own.Change.Edits, IsClosed)) {
        for (std::string &Each : Own.Change.assumptions())
          Into.Assumptions.insert(std::move(Each));
        return Own.Change.Edits;
      }
  return {};
}

static std::vector<Edit> editsOfVersions(const Proposal &Wanted,
                                         const Analysis &Known,
                                         const Draft &Files) {
  const auto Site = find_if(Known.Kernels, [&](const KernelSite &Own) {
    return Own.Called.Name == Wanted.Kernel &&
           touch(Files.originOf(Own.Where), Wanted.Where);
  });
  return Site == Known.Kernels.end() ? std::vector<Edit>()
                                     : writeVersions(*Site, Wanted.Cases);
}

Error Patcher::applyToKernels(Step Changes, Patch &Into) {
  std::optional<Analysis> Updated;
  if (!Into.Files.changedFiles().empty())
    if (Error Failure =
            Engine.update(Original, Into.Files, readersOf(Into.Files))
                .moveInto(Updated))
      return Failure;
  const Analysis &Known = Updated ? *Updated : Original;
  std::vector<Edit> Edits;
  for (const Proposal *Each : Changes) {
    const bool IsTuning = Each->What.Is == Kind::Tuning;
    const std::vector<Edit> Own =
        IsTuning ? editsOfTuning(*Each, Known, Into)
                 : editsOfVersions(*Each, Known, Into.Files);
    if (Own.empty())
      Into.Refused[Each] =
          IsTuning ? "it is not proved after the other changes, or it would "
                     "edit a file that is not the project's"
                   : "the other changes have made its values constant";
    append_range(Edits, Own);
  }
  if (!Into.Refused.empty())
    return Error::success();
  const Draft Before = Into.Files;
  if (Error Failure = Before.with(Edits).moveInto(Into.Files)) {
    Into.Refused[nullptr] = toString(std::move(Failure));
    return Error::success();
  }
  const std::vector<unsigned> Readers = kerf::readersOf(Edits, Known.Files);
  std::vector<ParsedJob> Parsed = Known.Jobs;
  if (Error Failure = Engine.parse(Readers, Into.Files, Parsed))
    return Failure;
  for (const unsigned Job : Readers)
    if (const auto New =
            newErrors(Known.Jobs[Job].Problems, Parsed[Job].Problems);
        !New.empty())
      Into.Refused[Changes.size() == 1 ? Changes.front() : nullptr] =
          "the result does not compile: " + New.front().Message;
  return Error::success();
}

Expected<Patch> Patcher::make(std::vector<const Proposal *> Wanted) {
  // Fixes are known by their places in the untouched source, and versions go
  // around whatever the others leave.
  std::ranges::stable_sort(Wanted, {}, [](const Proposal *Each) {
    return std::pair(Each->What.Is, Each->Turns);
  });
  Patch Now{Of.Files};
  for (Step Rest = Wanted; !Rest.empty() && Now.Refused.empty();) {
    const Kind Is = Rest.front()->What.Is;
    const bool IsRewrite = Is == Kind::Layout || Is == Kind::Specialization;
    const Step Next = IsRewrite ? Rest.take_front()
                                : Rest.take_while([&](const Proposal *Each) {
                                    return Each->What.Is == Is &&
                                           Each->Turns == Rest.front()->Turns;
                                  });
    Rest = Rest.drop_front(Next.size());
    const std::vector<const Proposal *> SoFar =
        Step(Wanted).drop_back(Rest.size());
    if (const auto Old = Made.find(SoFar); Old != Made.end()) {
      Now = Old->second;
      continue;
    }
    if (Error Failure = IsRewrite         ? applyRewrite(Next, Now)
                        : Is == Kind::Fix ? applyFixes(Next, Now)
                                          : applyToKernels(Next, Now))
      return Failure;
    Made[SoFar] = Now;
  }
  return Now;
}

} // namespace kerf::optimize
