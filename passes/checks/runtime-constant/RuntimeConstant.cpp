// kerf-runtime-constant: a value that is always the same reaches a kernel at
// run time, where folding it would save work.

#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Provenance.h"
#include "passes/checks/Check.h"
#include "passes/checks/runtime-constant/CostlyConstants.h"
#include "passes/checks/runtime-constant/MakeConstant.h"

using namespace llvm;

namespace kerf {

/// False where \p Use names the field in an object that has no cell, such as an
/// element of a library's container.
static bool isFollowed(const Workspace &W, const Node &Use, Number Value) {
  const Function &In = W.P.functionOf(Use);
  const bool NeverRuns =
      W.Flow.callersOf(In).empty() && !W.Flow.hasUnseenCallers(In) &&
      !In.has(Function::Main) && !In.has(Function::Initializer) &&
      !W.Device.isKernel(In.Symbol);
  if (NeverRuns)
    return true;
  if (Use.is(Op::Member))
    return Use.child(0).is(Op::Zero) || !isNumber(Use.child(0).Repr) ||
           W.Flow.constantOf(Use.child(0)) == Value;
  const Node &User = *Use.parent();
  return !W.Flow.cellsOf(Use).empty() ||
         (User.is(Op::Assign) && W.Flow.constantOf(User.child(1)) == Value);
}

/// That the carrier holds the value in every object, instance and build. That
/// is never known of a library's struct.
static Proof proveEverywhere(const Workspace &W, const Arrival &Source) {
  if (!Source.Carrier || Source.Carrier->has(Variable::InLibrary))
    return {};
  Proof Holds =
      Proof::join(cellsCarriedBy(W, *Source.Carrier), [&](const Cell *C) {
        return Verdict::provedIf(C->Held.Constant == Source.Value,
                                 "it does not always hold this value");
      });
  if (Source.Carrier->Kind == Storage::Field && !Holds.isUnknown())
    for (const Node *Use : W.Uses.ofTwins(*Source.Carrier))
      Holds.require(Verdict::provedIf(
          isFollowed(W, *Use, Source.Value),
          "kerf does not follow every object that has this field"));
  return Holds;
}

static std::optional<Number> numberReadBy(const Workspace &W,
                                          const Node &Read) {
  if (isNumber(Read.Repr))
    return W.Flow.constantOf(Read);
  const auto Cells = W.Flow.targetsOf(Read);
  const bool Agree = !Cells.empty() && all_of(Cells, [&](const Cell *C) {
    return C->Held.Constant == Cells[0]->Held.Constant;
  });
  return Agree ? Cells[0]->Held.Constant : std::nullopt;
}

/// The reads of \p Uses in each twin of their functions, each with a use.
static std::vector<std::pair<const Node *, const CostlyUse *>>
twinsOfReads(const Workspace &W, ArrayRef<const CostlyUse *> Uses) {
  auto KeyOf = [](const Node &N) {
    return std::tuple(N.Text, N.Kind, N.Size, N.Repr);
  };
  std::multimap<decltype(KeyOf(Node())), const CostlyUse *> Wanted;
  SetVector<const Function *> Twins;
  DenseSet<const Node *> Met;
  for (const CostlyUse *Use : Uses)
    if (const Node &Read = *Use->Source.Read; Met.insert(&Read).second) {
      Wanted.emplace(KeyOf(Read), Use);
      Twins.insert_range(W.Uses.twinsOf(W.P.functionOf(Read)));
    }
  std::vector<std::pair<const Node *, const CostlyUse *>> All;
  for (const Function *Twin : Twins)
    for (const Node &N : Twin->Nodes)
      for (const auto &[Key, Use] : make_range(Wanted.equal_range(KeyOf(N))))
        if (Use->Source.Read->isSpelled() || Use->Source.Read == &N)
          All.emplace_back(&N, Use);
  return All;
}

/// An enumerator goes by its name.
static std::string valueText(const Workspace &W, ArrayRef<Handover> Way,
                             Number Value) {
  const Node *Origin = Way.empty() ? nullptr : Way.front().At;
  if (Origin && Origin->is(Op::Constant) && Origin->isSpelled() &&
      Origin->detail<Spelling>() == Spelling::Enumerator)
    return W.Source.flattened(Origin->Text);
  return Value.str();
}

static void noteOrigin(const Workspace &W, ArrayRef<Handover> Way,
                       const Arrival &Source, Reporter &Out) {
  for (const auto &[At, Into] : Way) {
    const std::string Name = Into ? inQuotes(Into->Name) : "the result";
    if (At == Way.front().At)
      Out.note(At->Text, formatv("{0} gets the value {1} here", Name,
                                 valueText(W, Way, Source.Value)));
    else if (At->is(Op::Launch) || (Into && Into->Kind == Storage::Parameter))
      Out.note(At->Text, "it is passed to " + Name + " here");
    else
      Out.note(At->Text, "it is copied to " + Name + " here");
  }
}

static void noteUses(ArrayRef<const CostlyUse *> Uses, Reporter &Out) {
  constexpr size_t MostShown = 4;
  for (const auto &[At, Into] : Uses.front()->Source.Way)
    if (Into)
      Out.note(At->is(Op::Declare) ? Into->NameText : At->Text,
               formatv("it goes into '{0}' here", Into->Name));
  std::set<Span> Shown;
  for (const CostlyUse *Use : Uses)
    if (Shown.size() < MostShown && Shown.insert(Use->Use->Text).second)
      Out.note(Use->Use->Text, "it is " + roleOf(Use->Kind) + " here");
}

static void markDeviceCode(const Workspace &W, const RuntimeConstant &Found,
                           ArrayRef<const CostlyUse *> Uses, Reporter &Out) {
  for (const CostlyUse *Use : Uses)
    Out.runsIn(Use->In);
  for (const Node *Read : Found.Everywhere.isUnknown()
                              ? Found.Reads
                              : W.Uses.ofTwins(*Found.Carrier))
    if (const Function &In = W.P.functionOf(*Read);
        W.Device.runsInKernel(In.Symbol))
      Out.concerns(In);
}

/// The instructions that folding saves a GPU's thread each time; nothing where
/// that is sure to count.
static std::optional<double> savedAt(const CostlyUse &Each) {
  constexpr double OfDivision = 8, OfTrip = 3, OfBranch = 2, OfProduct = 1;
  constexpr int64_t MostUnrolled = 256;
  switch (Each.Kind) {
  case Cost::Divisor:
    return isFloating(Each.Use->Repr) ? std::optional(OfDivision)
                                      : std::nullopt;
  case Cost::TripCount:
    // A long loop is unrolled no further for a known count, and a barrier keeps
    // the trips apart.
    return Each.Source.Value.asInteger() > MostUnrolled ||
                   any_of(Each.Use->parent()->subtree(), isMeeting)
               ? 0
               : OfTrip;
  case Cost::BranchInLoop:
    return OfBranch;
  case Cost::Stride:
    // Once in a thread, a product with 1 is lost in the addition that follows.
    return Each.Source.Value.asInteger() == 1 &&
                   none_of(Each.In.Body->Nodes,
                           [](const Node &N) { return N.is(Op::Loop); })
               ? 0
               : OfProduct;
  default:
    return std::nullopt;
  }
}

static bool savesLittle(const Workspace &W, ArrayRef<const CostlyUse *> Uses) {
  MapVector<const Function *, std::pair<Kernel, WorkEstimate::Savings>>
      ByKernel;
  for (const CostlyUse *Each : Uses) {
    const std::optional<double> Saved = savedAt(*Each);
    if (!Saved || !runsOnGpu(W, Each->In))
      return false;
    auto &[In, All] = ByKernel[Each->In.Body];
    In = Each->In;
    All[Each->Use] = *Saved;
  }
  WorkEstimate Work(W);
  return none_of(make_second_range(ByKernel), [&](const auto &Each) {
    return Work.standOut(Each.second, Each.first);
  });
}

/// \p Uses have one carrier and value, and the dearest comes first.
static void report(const Workspace &W, ArrayRef<const CostlyUse *> Uses,
                   Reporter &Out) {
  const CostlyUse &Dearest = *Uses.front();
  const Arrival &Source = Dearest.Source;
  RuntimeConstant Found{Source.Carrier, Source.Value,
                        proveEverywhere(W, Source)};
  const auto Twins = twinsOfReads(W, Uses);
  auto ReadsValue = [&](const Node *Read) {
    return !Source.Carrier || numberReadBy(W, *Read) == Source.Value;
  };
  for (const auto &[Twin, Use] : Twins) {
    Found.Reads.push_back(Twin);
    // The same text as plain host code only stands in the way of the fix.
    const Function &In = W.P.functionOf(*Twin);
    if (!ReadsValue(Twin) && W.Device.runsInKernel(In.Symbol) &&
        In.Targets & Use->In.RunsOn)
      return;
  }
  Found.InEachRead = Proof::join(Found.Reads, [&](const Node *Read) {
    return Verdict::provedIf(ReadsValue(Read),
                             "the same text reads another value on the host");
  });
  const std::vector<Handover> Way = Source.Carrier
                                        ? wayTo(W, *Source.Cells.front())
                                        : std::vector<Handover>();
  // What nothing ever sets is most likely set by code that is not in sight.
  if (Found.Reads.empty() ||
      (Source.Carrier && (Way.empty() || Way.front().At->is(Op::Zero))))
    return;

  const Span FirstRead = std::ranges::min(Found.Reads, {}, &Node::Text)->Text;
  const bool IsAtDeclaration =
      !Found.Everywhere.isUnknown() && Source.Carrier->NameText;
  Out.report(
      savesLittle(W, Uses) ? Level::Advice : Level::Warning,
      IsAtDeclaration ? Source.Carrier->NameText : FirstRead,
      formatv("{0} is always {1}, but reaches {2} at run time, as {3}",
              Source.Carrier ? inQuotes(Source.Carrier->Name) : "the warp size",
              valueText(W, Way, Source.Value), Dearest.In.describe(),
              roleOf(Dearest.Kind)));
  Out.claim(Source.Value.str());
  noteOrigin(W, Way, Source, Out);
  if (Source.Carrier && !IsAtDeclaration &&
      !Source.Carrier->has(Variable::InLibrary))
    Out.note(Source.Carrier->NameText,
             inQuotes(Source.Carrier->Name) + " is declared here");
  noteUses(Uses, Out);
  markDeviceCode(W, Found, Uses, Out);
  Out.fixOr(makeConstant(W, Found),
            "define it once as a constexpr, and use that both here and where "
            "the value is chosen");
}

/// Only advice: a table folds only where the subscripts are constants too.
static void reportTables(const Workspace &W, Reporter &Out) {
  std::set<Span> Reported;
  for (const auto &[Table, Original, Copy, Read] : findCopiedTables(W)) {
    if (!Reported.insert(Table->NameText).second)
      continue;
    Out.report(Level::Advice, Table->NameText,
               formatv("'{0}' always holds the values of '{1}', but kernels "
                       "only learn them at run time",
                       Table->Name, Original->Name));
    Out.note(Original->NameText, "the values are here");
    Out.note(Copy->Text, "they are copied here");
    Out.note(Read->Text, "device code reads them here");
    Out.concerns(W.P.functionOf(*Read));
    Out.fixOr(std::nullopt,
              "as a __device__ constexpr table, it folds wherever the "
              "subscripts are constants");
  }
}

static void run(const Workspace &W, Reporter &Out) {
  std::vector<CostlyUse> Uses = findCostlyConstants(W);
  std::ranges::stable_sort(Uses, {}, [](const CostlyUse &Use) {
    return std::pair(Use.Kind, Use.Use->Text);
  });
  // One finding stands for what one fix mends: a declaration, the reads in one
  // function of a field that varies elsewhere, or a file's uses of the warp
  // size.
  std::map<std::tuple<Span, Span, uint64_t>, std::vector<const CostlyUse *>>
      Groups;
  DenseMap<const Variable *, bool> Everywhere;
  for (const CostlyUse &Use : Uses) {
    const auto &[Carrier, Cells, Value, Read, Way, Product] = Use.Source;
    const auto [Entry, IsNew] = Everywhere.try_emplace(Carrier);
    if (IsNew)
      Entry->second = !proveEverywhere(W, Use.Source).isUnknown();
    const Span Within = !Carrier        ? Span{Read->Text.File}
                        : Entry->second ? Span()
                                        : W.P.functionOf(*Read).NameText;
    Groups[{Carrier ? Carrier->NameText : Span(), Within, Value.Bits}]
        .push_back(&Use);
  }
  for (const auto &Group : make_second_range(Groups))
    report(W, Group, Out);
  reportTables(W, Out);
}

const Check RuntimeConstantCheck{
    .Name = "kerf-runtime-constant",
    .Summary =
        "a value that is always the same, yet reaches a kernel at run time",
    .Run = run,
    .Needs = Rule::AllUses};

} // namespace kerf
