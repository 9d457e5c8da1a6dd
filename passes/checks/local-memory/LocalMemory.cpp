// kerf-local-memory: a thread's array or registers that end up in local memory.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/Check.h"

namespace kerf {

namespace {

/// An access of a thread's small array, at an index that no compiler knows.
struct DynamicAccess {
  const Variable *Array;
  const Node *At;
  Kernel In;
  /// The loop whose counter alone it depends on; null if there is none.
  const Node *Loop;
};

/// Tells which values are constants once the loops with constant bounds are
/// unrolled. In doubt, they are.
class Unroller {
public:
  bool folds(const Linear &Value) {
    return !dependsOn(Value, [&](const Unknown &U) {
      if (U.is(Origin::Carried) || U.is(Origin::TripNumber))
        return !unrolls(*U.Made.Loop);
      return U.is(Origin::Input) || U.is(Origin::Geometry) ||
             U.is(Origin::Shuffled) ||
             (U.is(Origin::Loaded) &&
              U.Made.From->Belongs != Object::Owner::Thread &&
              !(U.Made.From->Declared &&
                U.Made.From->Declared->has(Variable::Const)));
    });
  }

private:
  bool unrolls(const Iteration &Loop) {
    if (const auto [Entry, IsNew] = Known.try_emplace(&Loop, true); !IsNew)
      return Entry->second;
    bool HasConstantBound = false;
    for (const Fact *F = Loop.Entered; F && F != Loop.Before; F = F->Previous)
      HasConstantBound |= !F->IsCertain && (!F->Test || folds(*F->Test));
    return Known[&Loop] = HasConstantBound;
  }

  DenseMap<const Iteration *, bool> Known;
};

} // namespace

/// A compiler chooses among fewer elements in registers, and more would not fit
/// there.
static bool isSmallArray(const Variable &V) {
  constexpr uint64_t MostSelected = 4, MostElements = 64, MostBytes = 256;
  return V.Length > MostSelected && V.Length <= MostElements &&
         V.Bytes <= MostBytes;
}

/// An array that only its initialiser writes, and that with constants.
static bool isTable(const Workspace &W, const Variable &V) {
  return V.Kind == Storage::Local &&
         all_of(W.Uses.of(V.Symbol), [](const Node *Use) {
           return Use->is(Op::Declare)
                      ? Use->Size > 1 &&
                            none_of(Use->subtree(),
                                    [](const Node &N) {
                                      return N.isInvocation() ||
                                             N.Kind >= Op::Launch ||
                                             (N.is(Op::Variable) &&
                                              !N.parent()->parent()->is(
                                                  Op::Constant));
                                    })
                      : isOnlyRead(*Use) &&
                            Use->parent()->parent()->is(Op::Element);
         });
}

static std::vector<DynamicAccess> findAccesses(const Workspace &W,
                                               const KernelTrace &Traced) {
  std::vector<DynamicAccess> All;
  if (!runsOnGpu(W, Traced.Of))
    return All;
  Unroller Compiler;
  DenseSet<const Node *> Seen;
  for (const Event &E : Traced.Steps.Events) {
    const Variable *Array = E.On && E.On->Belongs == Object::Owner::Thread
                                ? E.On->Declared
                                : nullptr;
    const Variable *Whole = Array ? E.On->whole().Declared : nullptr;
    // A kernel's parameters lie in constant memory.
    if (!Whole || Whole->Kind != Storage::Local ||
        !W.Device.runsInKernel(Whole->Owner) || !E.Index ||
        E.Offset.isConstant() || Seen.contains(E.At) ||
        !(isTable(W, *Array) ? Array->Length > 1 : isSmallArray(*Array)) ||
        Compiler.folds(E.Offset))
      continue;
    Seen.insert(E.At);
    const Unknown *Index = E.Index->bare();
    All.push_back({Array, E.At, Traced.Of,
                   Index && Index->is(Origin::Carried) ? Index->Made.Loop->Loop
                                                       : nullptr});
  }
  return All;
}

/// Whether each trip of \p Loop, which counts up from a constant, has an access
/// of \p Array at its counter before any jump.
static bool staysWithin(const Workspace &W, const Node &Loop,
                        const Variable &Array) {
  const std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  const LoopParts Parts(Loop);
  if (!Counted || !Counted->Start || !Counted->Start->is(Op::Constant) ||
      Counted->Step != &Parts.Step || !Counted->Step->is(Operator::Add) ||
      !Counted->Step->child(1).is(Op::Constant) || !isPure(Parts.Condition) ||
      Loop.is(LoopKind::TestsLast) ||
      W.Uses.isAddressTaken(*W.P.variable(Counted->Counter)))
    return false;
  for (const Node &N : Parts.Body.subtree()) {
    if (N.is(Op::Return) || N.is(Op::Break) || N.is(Op::Continue) ||
        N.is(Effect::Trap))
      return false;
    if (N.is(Op::Element) && N.numChildren() == 2 && N.child(0).is(Op::Decay) &&
        N.child(0).child(0).is(Op::Variable) && baseOf(W, N) &&
        baseOf(W, N)->NameText == Array.NameText &&
        loadedVariable(N.child(1)) == Counted->Counter &&
        !N.parent()->is(Op::AddressOf) && &regionOf(N) == &Parts.Body)
      return true;
  }
  return false;
}

static std::optional<Fix> boundLoops(const Workspace &W, const Variable &Array,
                                     ArrayRef<DynamicAccess> Accesses) {
  const SourceText &Source = W.Source;
  const Span Open = Source.after(Array.NameText).Text,
             Declarator{Open.File, Open.End, Array.DeclaratorEnd - 1};
  if (Source.of(Open) != "[" || Array.DeclaratorEnd <= Open.End + 1 ||
      Source.of(Declarator).contains('['))
    return std::nullopt;
  const std::string Length = Source.flattened(Declarator);
  SetVector<const Node *> Loops;
  for (const DynamicAccess &Each : Accesses) {
    if (!Each.Loop || !staysWithin(W, *Each.Loop, Array) ||
        !isOnlyDeviceCode(W, W.P.functionOf(*Each.Loop)))
      return std::nullopt;
    Loops.insert(Each.Loop);
  }
  FixBuilder Out(W);
  std::set<Span> Done;
  for (const Node *Loop : Loops) {
    const StatementSite Site = siteOf(W, *Loop);
    const Node &Condition = LoopParts(*Loop).Condition;
    if (!Site || !Condition.isSpelled() || !Source.startsLine(Loop->Text) ||
        (Site.Text.Begin != Loop->Text.Begin && !Loop->is(LoopKind::Unrolled)))
      return std::nullopt;
    if (!Done.insert(Loop->Text).second)
      continue;
    if (!Loop->is(LoopKind::Unrolled))
      Out.replace(Loop->Text.start(),
                  "#pragma unroll" + Source.breakAt(Loop->Text));
    const bool IsLoose = Length.find_first_of("?&|^<>=") != std::string::npos;
    Out.replace(Condition.Text.start(),
                formatv(IsLoose ? "{0} < ({1}) && " : "{0} < {1} && ",
                        W.P.variable(asCountedLoop(*Loop)->Counter)->Name,
                        Length));
    requireCodeSeen(Loop->Text, {}, [](const RawToken &) { return true; }, Out);
    if (Source.hasDirective(Loop->Text) && Source.find(Loop->Text, "endif"))
      Out.assume("each trip uses " + inQuotes(Array.Name) + " in every build");
  }
  Out.addSubject(Array.NameText);
  return std::move(Out).finish(
      "bound the loops by the array's length, and unroll them",
      Proof::join(Loops, [&](const Node *Loop) {
        return joinTwins(W, *Loop,
                         [&](const Node &Twin) {
                           return Verdict::provedIf(
                               staysWithin(W, Twin, Array),
                               "a trip may pass the end of the array");
                         })
            .verdict();
      }));
}

static std::optional<Fix> shareTable(const Workspace &W,
                                     const Variable &Table) {
  if (!Table.has(Variable::StandsAlone) ||
      !isOnlyDeviceCode(W, *W.P.bodies(Table.Owner).front()))
    return std::nullopt;
  FixBuilder Out(W);
  Out.replace(Table.Text.start(),
              Table.has(Variable::Const) ? "static " : "static const ");
  requireAllUsesSeen(Table, Out);
  return std::move(Out).finish(
      "make it one constant table",
      Proof::join(W.Uses.twinsOf(Table), [&](const Variable *Twin) {
        return Verdict::provedIf(isTable(W, *Twin), "an instance writes it");
      }));
}

/// Only the assembler knows which kernels run out of registers.
static void askAboutSpills(const Workspace &W, Reporter &Out) {
  for (const Kernel &K : W.Device.all())
    if (const Span Where = K.written().has(Function::Lambda)
                               ? K.written().body().Text.start()
                               : K.written().NameText;
        runsOnGpu(W, K) && !runsInOneThread(W, K) && Out.isFirstAt(Where)) {
      Out.report(Level::Warning, Where,
                 K.describe() + " spills registers to local memory");
      Out.runsIn(K);
      Out.concerns(K.written());
      Out.expect(Symptom::Spills);
      Out.advise("keep fewer values alive at once, split the kernel, or loosen "
                 "its launch bounds");
    }
}

static void report(const Workspace &W, ArrayRef<DynamicAccess> All,
                   Reporter &Out) {
  std::map<Span, std::vector<DynamicAccess>> ByArray;
  DenseSet<const Node *> Places;
  for (const DynamicAccess &Each : All) {
    ByArray[Each.Array->NameText].push_back(Each);
    Places.insert(Each.At);
  }
  const std::vector<WarmPlace> Warm =
      findWarm(W, [&](const Node &N) { return Places.contains(&N); });
  for (const auto &[Declared, Accesses] : ByArray) {
    const auto Hottest = find_if(Warm, [&](const WarmPlace &Place) {
      return is_contained(map_range(Accesses, std::mem_fn(&DynamicAccess::At)),
                          Place.At);
    });
    if (Hottest == Warm.end())
      continue;
    const Variable &Array = *Accesses.front().Array;
    const bool IsTable = isTable(W, Array);
    std::optional<Fix> Cure =
        IsTable ? shareTable(W, Array) : boundLoops(W, Array, Accesses);
    // nvcc copies a constant table too, but its assembler often undoes that for
    // one of words.
    const bool MayBeShared = IsTable && Array.has(Variable::Const) &&
                             Array.Bytes == Array.Length * sizeof(uint32_t);
    Out.report(
        !MayBeShared && (Hottest->isRepeated() ||
                         (IsTable && Hottest->How >= Heat::EveryThread))
            ? Level::Warning
            : Level::Advice,
        Declared,
        inQuotes(Array.Name) +
            (IsTable
                 ? " is copied to each thread's local memory, although it "
                   "never changes"
                 : " lies in local memory, since a run-time value indexes it"));
    Out.note(Hottest->At->Text, "the compiler cannot know this index");
    Out.runsAt(*Hottest);
    Out.expect(Symptom::LocalMemory);
    Out.fixOr(std::move(Cure),
              IsTable ? "declare it 'static const'"
                      : "loop over all its elements with constant bounds, and "
                        "test for the one that is meant");
  }
  if (W.Asked.HasEvidence)
    askAboutSpills(W, Out);
}

const Check LocalMemoryCheck{
    .Name = "kerf-local-memory",
    .Summary = "a thread's array or registers that end up in local memory",
    .ReadTraces = fromTraces<findAccesses, report>};

} // namespace kerf
