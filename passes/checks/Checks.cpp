#include "passes/checks/Checks.h"
#include "lib/Analysis/Dump.h"
#include "lib/Analysis/Flow/UsedText.h"
#include "lib/Refactor/KernelSites.h"
#include "passes/checks/Check.h"
#include "passes/launch/Tunings.h"
#include "llvm/Support/TimeProfiler.h"

namespace kerf {

constexpr const Check *Table[] = {
#define KERF_CHECK(Name) &(Name),
#include "passes/checks/Checks.def"
};

StringRef pageOf(StringRef Check) {
  static const StringMap<StringRef> Pages = {
#include "Pages.inc"
  };
  return Pages.lookup(Check);
}

ArrayRef<Rule> allChecks() {
  static const auto Rules = map_to_vector(Table, [](const Check *Each) {
    return Rule{Each->Name, Each->Summary, pageOf(Each->Name), Each->Options,
                Each->Needs};
  });
  return Rules;
}

/// Gives each finding the outermost function that it stands in.
static void nameFunctions(const Workspace &W, std::vector<Finding> &All) {
  std::vector<std::pair<FileRange, const Function *>> Extents;
  for (const Function &F : W.P.functions())
    if (const Span Body = F.body().Text; Body && !F.has(Function::Lambda)) {
      FileRange Whole = W.Source.rangeOf(Body);
      if (F.NameText.File == Body.File)
        Whole.Begin = std::min(Whole.Begin, F.NameText.Begin);
      Extents.emplace_back(std::move(Whole), &F);
      for (const Declaration &D : W.P.declarations(F))
        if (D.Head && D.NameText)
          Extents.emplace_back(
              W.Source.rangeOf({D.Head.File, D.Head.Begin, D.NameText.Begin}),
              &F);
    }
  // A macro may define several functions in one place.
  std::ranges::sort(Extents, {}, [](const auto &Each) {
    return std::tie(Each.first, Each.second->Qualifier, Each.second->Name);
  });
  std::map<FileRange, const Function *> Outermost;
  for (const auto &[Text, F] : Extents)
    if (Outermost.empty() || Outermost.rbegin()->first.File != Text.File ||
        Outermost.rbegin()->first.End <= Text.Begin)
      Outermost.emplace(Text, F);

  for (Finding &Found : All) {
    auto Around =
        Outermost.upper_bound({Found.Where.File, Found.Where.Begin, UINT_MAX});
    if (Around == Outermost.begin() || Found.concernsWholeFile())
      continue;
    const auto &[Text, F] = *--Around;
    if (Text.File == Found.Where.File && Found.Where.Begin < Text.End)
      Found.Id.Function = F->Qualifier + F->Name;
  }
}

CheckResults runChecks(const Workspace &W) {
  const Program &P = W.P;
  const CheckRequest &Asked = W.Asked;
  MapVector<const Check *, std::unique_ptr<TraceReader>> Readers;
  for (const Check *Each : Table)
    if (Each->ReadTraces && Asked.Enabled.contains(Each->Name))
      Readers[Each] = Each->ReadTraces();
  if (!Readers.empty())
    forEachKernelTrace(W, [&](const KernelTrace &Traced) {
      for (const auto &Reader : make_second_range(Readers))
        Reader->read(W, Traced);
    });

  std::vector<Finding> All;
  for (const Check *Each : Table)
    if (Asked.Enabled.contains(Each->Name)) {
      const llvm::TimeTraceScope Phase(Each->Name);
      Reporter Out(Each->Name, W);
      Each->Run ? Each->Run(W, Out) : Readers[Each]->report(W, Out);
      append_range(All, std::move(Out).findings());
    }
  nameFunctions(W, All);
  CheckResults Results{std::move(All)};
  for (const auto &[Limit, Where] : W.Effort.all())
    if (P.file(Where.File).IsInProject)
      Results.Limits.push_back({Limit, W.Source.rangeOf(Where)});
  for (const Span Text : sharedTextInUse(W))
    Results.Used.push_back(W.Source.rangeOf(Text));
  if (Asked.ListsKernels)
    Results.Kernels = findKernelSites(W);
  if (Asked.Tunes)
    launch::addTunings(W, Results.Kernels);
  llvm::raw_string_ostream Dump(Results.Dump);
  for (const DumpPart &Part : dumpParts())
    if (is_contained(Asked.Dump, Part.Name)) {
      Dump << "--- " << Part.Name << '\n';
      Part.Print ? Part.Print(W, Dump) : launch::dumpTunings(W, Dump);
    }
  return Results;
}

CheckSuite checkSuite() {
  return {allChecks(),
#include "ChecksVersion.inc"
          , [](const Program &P, const CheckRequest &Asked, TextSource TextOf) {
            return runChecks(Workspace(P, TextOf, Asked));
          }};
}

} // namespace kerf
