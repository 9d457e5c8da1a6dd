// What the compiler may be told: how far to unroll, that pointers do not
// overlap, and the size of a block.

#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/WarmCode.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/Statements.h"
#include "passes/launch/TunedKernel.h"

namespace kerf::launch {

static Verdict holds(const Instance &) { return Verdict::proved(); }

/// An innermost loop that counts, with a short body and no pragma.
static bool canUnroll(const Workspace &W, const Node &Loop) {
  constexpr unsigned LargestBody = 200;
  constexpr double LeastTrips = 32;
  return Loop.is(LoopKind::Plain) && Loop.Size <= LargestBody &&
         asCountedLoop(Loop) && tripsOf(Loop) >= LeastTrips &&
         !sharesWorkOut(W, Loop) &&
         none_of(Loop.subtree().drop_front(),
                 [](const Node &N) { return N.is(Op::Loop) || isMeeting(N); });
}

/// Each function has its own tuning, since several kernels may call it.
void tuneUnrolling(TunedKernel &Of) {
  constexpr size_t MostLoops = 4;
  const Workspace &W = Of.W;
  std::set<Span> Taken;
  std::map<Span, std::pair<const Function *, std::vector<Span>>> ByFunction;
  for (const WarmPlace &Place :
       findWarm(W, Of.K, [&](const Node &N) { return canUnroll(W, N); })) {
    const Span Text = Place.At->Text;
    const Function &Owner = W.P.functionOf(*Place.At);
    if (Taken.size() != MostLoops &&
        siteOf(W, *Place.At).Text.start() == Text.start() &&
        W.Source.startsLine(Text) && W.P.file(Text.File).IsInProject &&
        isOnlyDeviceCode(W, Owner) && Taken.insert(Text).second) {
      const Function &Named = Owner.has(Function::Lambda) ? Of.F : Owner;
      ByFunction.try_emplace(Named.NameText, &Named, std::vector<Span>())
          .first->second.second.push_back(Text);
    }
  }
  for (const auto &[Owner, Loops] : make_second_range(ByFunction))
    // nvcc unrolls such a loop four times by itself.
    for (const unsigned Count : {16, 8, 32}) {
      FixBuilder Out(W);
      const auto Name =
          defineFor(*Owner, "unroll", "int", Twine(Count), Loops, Out);
      if (!Name)
        break;
      for (const Span Loop : Loops)
        Out.replace(Loop.start(),
                    "#pragma unroll " + *Name + W.Source.breakAt(Loop));
      Of.offer(
          {Tuning::Knob::Unrolling, W.Source.rangeOf(Loops.front().start())},
          std::move(Out),
          formatv("unroll the inner {0} of '{1}' {2} times",
                  Loops.size() == 1 ? "loop" : "loops", Owner->Name, Count),
          holds);
    }
}

/// Whether, in \p Launch, no pointer of the kernel's leads where another does.
static bool passesApart(const Workspace &W, const Node &Launch,
                        const Instance &Runs) {
  SmallVector<const Node *> Passed, Others;
  for (const Node &Argument : argumentsOf(Launch))
    if (Argument.Repr == Scalar::Pointer && !Argument.is(Op::Zero))
      Passed.push_back(&Argument);
  // It may also find a pointer in memory, or name a buffer itself.
  for (const Function *F : llvm::concat<const Function *const>(
           ArrayRef(Runs.Body), Runs.Does.Reached))
    for (const Node &N : F->Nodes) {
      const Variable *V = N.is(Op::Variable) ? W.P.variable(N.Ref) : nullptr;
      if (V && V->Kind == Storage::Static && V->Space < Memory::Shared &&
          !V->isConstant())
        Others.push_back(V->Repr == Scalar::Pointer && N.parent()->is(Op::Load)
                             ? N.parent()
                             : &N);
      else if (N.Repr == Scalar::Pointer &&
               ((N.is(Op::Load) && !N.child(0).is(Op::Variable)) ||
                (N.is(Op::Opaque) && N.Size > 1 && isInteger(N.child(0).Repr))))
        Others.push_back(&N);
    }
  for (const auto [Index, One] : enumerate(Passed))
    for (const Node *Other : llvm::concat<const Node *const>(
             ArrayRef(Passed).drop_front(Index + 1), Others))
      if (overlapOf(W, *One, *Other) != Overlap::None)
        return false;
  return true;
}

Verdict addRestrict(const TunedKernel &Of, FixBuilder &Out) {
  const Workspace &W = Of.W;
  bool IsMarked = true;
  for (const Instance &Each : Of.Instances)
    for (const Id Symbol : Each.Body->Parameters) {
      const Variable &V = *W.P.variable(Symbol);
      if (V.Repr != Scalar::Pointer || V.has(Variable::Restrict) ||
          V.Name.empty())
        continue;
      const RawToken Before = W.Source.before(V.NameText);
      if (W.Source.of(V.NameText) != V.Name ||
          (!Before.is(clang::tok::star) &&
           !W.Source.before(Before.Text).is(clang::tok::star)))
        return Verdict::unknown(
            "the declaration of a pointer cannot be edited");
      Out.replace(V.NameText.start(), "__restrict__ ");
      IsMarked = false;
    }
  if (IsMarked)
    return Verdict::proved();
  // With it, a compiler may move an access past what orders the threads.
  if (!Of.runsInAnyOrder() || Of.does([](const Node &N) {
        return isMeeting(N) || N.is(Purpose::MemoryFence);
      }))
    return Verdict::unknown("its threads may exchange data");
  requireClosedProgram(Of.F, Out);
  for (const Node *Launch : Of.Launches) {
    for (const Instance &Each : Of.Instances)
      if (is_contained(W.Flow.calleesOf(*Launch), Each.Body) &&
          !passesApart(W, *Launch, Each))
        return Verdict::unknown("two buffers may overlap");
    for (const Node &Argument : argumentsOf(*Launch))
      if (const Variable *V =
              Argument.Repr == Scalar::Pointer ? baseOf(W, Argument) : nullptr)
        requireNoUnseenUse(
            V->Name,
            [&](Span Use) {
              return W.Source.after(Use).is(clang::tok::equal) ||
                     W.Source.before(Use).is(clang::tok::amp) ||
                     W.Source.before(Use).is(clang::tok::l_paren);
            },
            Out);
  }
  return Verdict::proved();
}

void tuneRestrict(TunedKernel &Of) {
  if (!Of.hasPlainLaunches() || count_if(Of.F.Parameters, [&](Id Symbol) {
                                  return Of.W.P.variable(Symbol)->Repr ==
                                         Scalar::Pointer;
                                }) < 2)
    return;
  FixBuilder Out(Of.W);
  Of.requireSeen(Out);
  Verdict Holds = addRestrict(Of, Out);
  Of.offer({Tuning::Knob::Restrict}, std::move(Out),
           formatv("mark the pointers of '{0}' as __restrict__", Of.F.Name),
           [&](const Instance &) { return Holds; });
}

void tuneBounds(TunedKernel &Of) {
  constexpr unsigned RegisterFile = 65536, MostBlocks = 16;
  int64_t Threads = 0;
  if (!Of.hasPlainLaunches() || Of.hasAttribute("__launch_bounds__") ||
      Of.hasAttribute("__maxnreg__"))
    return;
  for (const Node *Launch : Of.Launches)
    Threads = std::max(
        Threads, fixedSizeOf(Of.W, *Launch, SecondPart).value_or(INT64_MAX));
  // With few blocks, a thread may have all the registers that it can use.
  for (const unsigned Registers : {0, 128, 80, 64, 48, 40, 32}) {
    const auto Blocks = static_cast<unsigned>(
        Registers ? RegisterFile / Registers / Threads : 1);
    if (Threads == INT64_MAX || Blocks == 0 || Blocks > MostBlocks ||
        (Registers && Blocks == 1))
      continue;
    FixBuilder Out(Of.W);
    const auto Most = defineFor(Of.F, "max_threads", "int", Twine(Threads),
                                Of.F.NameText, Out),
               Least = defineFor(Of.F, "min_blocks", "int", Twine(Blocks),
                                 Of.F.NameText, Out);
    if (!Most || !Least || Of.W.Source.of(Of.F.NameText) != Of.F.Name ||
        Of.W.Source.before(Of.F.NameText).is(clang::tok::coloncolon))
      return;
    Out.replace(
        Of.F.NameText.start(),
        formatv("__launch_bounds__({0}, {1}){2}", *Most, *Least,
                Of.W.Source.startsLine(Of.F.NameText)
                    ? Of.W.Source.breakAt(Of.F.NameText)
                    : "\n" + Of.W.Source.indentOf(Of.F.NameText).str()));
    for (const Instance &Each : Of.Instances)
      requireAllCallsSeen(*Each.Body, Out);
    Of.requireSizesSeen(SecondPart, Out);
    const std::string Description = formatv(
        "bound '{0}' to {1} threads, with room for {2} on a multiprocessor",
        Of.F.Name, Threads,
        Blocks == 1 ? "1 block" : std::to_string(Blocks) + " blocks");
    if (none_of(Of.Found, [&](const Tuning &Old) {
          return Old.Change.Description == Description;
        }))
      Of.offer({.Turns = Tuning::Knob::Bounds,
                .When = Registers ? Tuning::Need::ManyBlocks
                                  : Tuning::Need::FewBlocks,
                .MostRegisters = Registers},
               std::move(Out), Description, holds);
  }
}

} // namespace kerf::launch
