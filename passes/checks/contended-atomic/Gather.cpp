#include "passes/checks/contended-atomic/Gather.h"
#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/Uniformity.h"
#include "lib/Model/Hash.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/BodyAsLambda.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/OtherTargets.h"
#include "lib/Refactor/SharedConstant.h"
#include "lib/Refactor/Statements.h"

namespace kerf {

namespace tok = clang::tok;

/// A library may take it by reference.
static const Node &addendOf(const Node &Atomic) {
  const Node *Passed = &Atomic.child(1);
  while (Passed->is(Op::AddressOf) || Passed->is(Op::Temporary))
    Passed = &Passed->child(0);
  return *Passed;
}

Scalar elementOf(const Node &Atomic) {
  return isNumber(Atomic.Repr) || Atomic.numChildren() < 2
             ? Atomic.Repr
             : addendOf(Atomic).Repr;
}

static bool isPlainAddition(const Workspace &W, const Node &Atomic) {
  return Atomic.op() == Operator::Add && Atomic.numChildren() > 1 &&
         !isUsed(Atomic) && Atomic.isSpelled() && Atomic.child(0).isSpelled() &&
         Atomic.child(1).isSpelled() && !W.Source.hasDirective(Atomic.Text) &&
         isNumber(elementOf(Atomic)) &&
         (isFloating(elementOf(Atomic)) ||
          !isFloating(addendOf(Atomic).unconverted().Repr));
}

static Verdict onOrder(const Node &Atomic, bool IsShared) {
  return isFloating(elementOf(Atomic))
             ? Verdict::rounds("the sum, in another order,",
                               IsShared ? Bearing::OpenOrder
                                        : Bearing::Rounding)
             : Verdict::proved();
}

/// That nothing in \p Region can tell whether the addition is put off until its
/// end.
static Verdict canWait(const Workspace &W, const Node &Atomic,
                       const Node &Region, FixBuilder &Out) {
  const Effects Does = effectsOf(W, Region, /*IsInKernel=*/true);
  if (Does.Unfollowed || mayWaitForOthers(W, Region) ||
      Does.find([](const Node &N) {
        return N.runsUnseenCode() || N.is(Purpose::MemoryFence);
      }))
    return Verdict::unknown("another thread may wait for it");
  const Value Target = objectsOf(W, Atomic.child(0));
  Verdict All = Verdict::proved();
  for (const Access &Each : Does.Accesses) {
    const bool Commutes = Each.At->is(Op::Atomic) &&
                          Each.At->op() == Operator::Add && !isUsed(*Each.At);
    if (Commutes || areDeclaredApart(W, *Each.Through, Atomic.child(0)))
      continue;
    if (overlapOf(W, *Each.Through, Atomic.child(0)) == Overlap::None) {
      // A caller cannot hand in one of this function's variables.
      if (const Variable *Base = baseOf(W, *Each.Through);
          !Base || !Base->Owner || Base->Repr == Scalar::Pointer)
        requireClosedProgram(W.P.functionOf(Atomic), Out);
      continue;
    }
    const Variable *Own = baseOf(W, Atomic.child(0)),
                   *Other = baseOf(W, *Each.Through);
    const Value Objects = objectsOf(W, *Each.Through);
    if ((Own && Own == Other) || any_of(Objects.Targets, [&](Cell *C) {
          return is_contained(Target.Targets, C);
        }))
      return Verdict::unknown("the element may be used at " +
                              W.Source.placeOf(Each.At->Text));
    if (All.isProved())
      All =
          Verdict::assumes(formatv("'{0}' is not the element that is added to",
                                   W.Source.flattened(Each.At->Text)));
  }
  requireCodeSeen(
      Region.Text, Does.Reached.getArrayRef(),
      [](const RawToken &Each) {
        return Each.is(tok::semi) || Each.is(tok::l_paren);
      },
      Out);
  return All;
}

/// A type in which the sum wraps as the atomic does, and what to hand the
/// atomic in the end.
static std::pair<std::string, std::string>
sumFor(const Workspace &W, const Node &Atomic, const std::string &Name) {
  const Scalar Element = elementOf(Atomic);
  const auto Twins = W.Uses.twinsOf(Atomic);
  const bool IsFixed = !W.P.functionOf(Atomic).has(Function::Instantiated) &&
                       all_of(Twins, [&](const Node *Twin) {
                         return elementOf(*Twin) == Element;
                       });
  if (IsFixed && Element == Scalar::Int32)
    return {"unsigned", "static_cast<int>(" + Name + ")"};
  if (IsFixed && Element == Scalar::UInt32)
    return {"unsigned", Name};
  // An alias or a template parameter may name another type in another build.
  const Node &Address = Atomic.child(0);
  const std::string Text = W.Source.flattened(Address.Text);
  const std::string Pointee = Text.front() == '&' && Address.is(Op::AddressOf)
                                  ? Text.substr(1)
                                  : "*" + operandText(W, Address);
  if (IsFixed && isFloating(Element)) {
    const StringRef Spelled = Address.is(Op::AddressOf)
                                  ? spelledTypeOf(W, Address.child(0))
                                  : spelledTypeOf(W, addendOf(Atomic));
    return {Spelled.empty() ? "decltype(+" + Pointee + ")" : Spelled.str(),
            Name};
  }
  return {"decltype(" + Pointee + " + 0u)",
          formatv("static_cast<decltype(+{0})>({1})", Pointee, Name)};
}

/// The call, with other operands.
static std::string callWith(const Workspace &W, const Node &Atomic,
                            StringRef Address, StringRef Addend) {
  const auto Text = [&](Span From, Span To) {
    return W.Source.of(between(From, To));
  };
  return (Text(Atomic.Text.start(), Atomic.child(0).Text) + Address + ", " +
          Addend + Text(Atomic.child(1).Text, Atomic.Text.end()))
      .str();
}

constexpr llvm::StringLiteral WarpHelper = "atomicAddByWarp";
constexpr llvm::StringLiteral WarpHelperText =
    R"(// As atomicAdd, but a whole warp that agrees on the address makes one atomic.
template <typename T, typename Addend>
__device__ inline void atomicAddByWarp(T *address, Addend addend) {
  constexpr unsigned all_lanes = 0xffffffff;
  const auto bits = reinterpret_cast<unsigned long long>(address);
  if (__activemask() == all_lanes && __all_sync(all_lanes, bits == __shfl_sync(all_lanes, bits, 0))) {
    auto sum = static_cast<T>(addend) + 0u; // An unsigned integer wraps, as the atomic does.
    for (int distance = 16; distance != 0; distance /= 2)
      sum += __shfl_xor_sync(all_lanes, sum, distance);
    if ((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32 == 0)
      atomicAdd(address, static_cast<T>(sum));
    __syncwarp();
  } else {
    atomicAdd(address, static_cast<T>(addend));
  }
}
)";

/// The name of CUDA's own function, where the call spells it.
static Span cudaNameOf(const Workspace &W, const Node &Atomic) {
  const Span Name = W.Source.after(Atomic.Text.start()).Text;
  return isPlainAddition(W, Atomic) && W.Source.of(Name) == "atomicAdd" &&
                 W.Source.after(W.Source.after(Name).Text).Text.Begin ==
                     Atomic.child(0).Text.Begin &&
                 isOnlyDeviceCode(W, W.P.functionOf(Atomic))
             ? Name
             : Span();
}

bool isGatheredByAssembler(const Workspace &W, const Node &Atomic) {
  return all_of(W.Uses.twinsOf(Atomic), [](const Node *Twin) {
    return isInteger(elementOf(*Twin)) && bitWidth(elementOf(*Twin)) == 32;
  });
}

std::optional<Fix> gatherOverLoop(const Workspace &W, const Node &Atomic,
                                  const Node &Loop, bool IsShared) {
  const StatementSite Site = siteOf(W, Loop);
  if (!Site || !Loop.contains(Atomic) || !isPlainAddition(W, Atomic) ||
      !isHoistable(W, Atomic.child(0), Loop) || isLeftByReturn(W, Loop) ||
      Loop.is(LoopKind::Range))
    return std::nullopt;
  FixBuilder Out(W);
  const std::string Name = localName(W, Loop.Text, "thread_sum");
  const auto [Type, Total] = sumFor(W, Atomic, Name);
  Out.replace(Atomic.Text,
              Name + " += " + W.Source.flattened(Atomic.child(1).Text));
  const std::string Address = W.Source.flattened(Atomic.child(0).Text);
  // A loop that shares work out may have one trip, so the lanes are gathered
  // too.
  const Span Callee = IsShared && !isGatheredByAssembler(W, Atomic)
                          ? cudaNameOf(W, Atomic)
                          : Span();
  const std::string Last =
      Callee && hasOneWarpWidth(W, Callee.File).isProved() &&
              defineHelper(WarpHelper, WarpHelperText, Callee, Out)
          ? formatv("{0}({1}, {2})", WarpHelper, Address, Total).str()
          : callWith(W, Atomic, Address, Total);
  // With nothing added, the address need not be a valid one.
  surround(
      Site, {Type + " " + Name + " = 0;"},
      {"if (" + Name + " != 0)", W.Source.levelIn(Loop.Text.File) + Last + ";"},
      Out);
  Out.addSubject(hashOf(Name));
  const Proof Grounds = joinTwins(W, Atomic, [&](const Node &Twin) {
    const Node *Around = twinAround(Twin, Loop);
    if (!Around || !isPlainAddition(W, Twin) ||
        !isHoistable(W, Twin.child(0), *Around))
      return Verdict::unknown("the instances differ");
    return canWait(W, Twin, *Around, Out) &= onOrder(Twin, IsShared);
  });
  return std::move(Out).finish(
      "add up in a variable, and make one atomic after the loop", Grounds);
}

std::optional<Fix> gatherOverWarp(const Workspace &W, const Node &Atomic) {
  const Span Name = cudaNameOf(W, Atomic);
  if (!Name)
    return std::nullopt;
  FixBuilder Out(W);
  if (!defineHelper(WarpHelper, WarpHelperText, Name, Out))
    return std::nullopt;
  Out.replace(Name, WarpHelper);
  Out.require(hasOneWarpWidth(W, Name.File));
  return std::move(Out).finish(
      "add up within the warp, and let one lane make the atomic",
      joinTwins(W, Atomic, [&](const Node &Twin) {
        return isPlainAddition(W, Twin)
                   ? onOrder(Twin, /*IsShared=*/true)
                   : Verdict::unknown("the instances differ");
      }));
}

std::optional<Fix> gatherOverBlock(const Workspace &W, const Node &Atomic) {
  const Function &In = W.P.functionOf(Atomic);
  const auto Fits = [&](const Node &Twin) {
    const Function &Own = W.P.functionOf(Twin);
    return cudaNameOf(W, Twin) && Own.has(Function::Kernel) &&
           !Own.has(Function::Lambda) && bitWidth(Twin.Repr) == 32 &&
           isInteger(Twin.Repr) && isHoistable(W, Twin.child(0), Own.body()) &&
           isUniform(W, Twin.child(0));
  };
  std::optional<BodyAsLambda> Body =
      Fits(Atomic) ? LambdaMaker(W).wrap(In) : std::nullopt;
  if (!Body)
    return std::nullopt;
  FixBuilder Out(W);
  const std::string Own = localName(W, Atomic.Text, "thread_sum"),
                    Sum = localName(W, Atomic.Text, "block_sum"),
                    First = localName(W, Atomic.Text, "is_first_thread");
  Out.replace(Atomic.Text,
              Own + " += " + W.Source.flattened(Atomic.child(1).Text));
  Out.addSubject(In.body().Text);
  const Proof Grounds = joinTwins(W, Atomic, [&](const Node &Twin) {
    const Function &Kernel = W.P.functionOf(Twin);
    if (!Fits(Twin) || !meetsTogether(W, Kernel))
      return Verdict::unknown("not all threads of a block may reach a barrier");
    // One more word of shared memory must still fit.
    constexpr uint64_t MostShared = 32 << 10;
    return canWait(W, Twin, Kernel.body(), Out) &= Verdict::provedIf(
               sharedBytesOf(W, Kernel).value_or(UINT64_MAX) <= MostShared,
               "the shared memory may be used up");
  });
  const std::string &Level = Body->Level;
  std::vector<std::string> End = {
      "// One atomic for each block.",
      "__shared__ unsigned " + Sum + ";",
      "const bool " + First +
          " = threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0;",
      "if (" + First + ")",
      Level + Sum + " = 0;",
      "__syncthreads();",
      "atomicAdd(&" + Sum + ", " + Own + ");",
      "__syncthreads();",
      "if (" + First + " && " + Sum + " != 0)",
      Level +
          callWith(W, Atomic, W.Source.flattened(Atomic.child(0).Text), Sum) +
          ";"};
  // A thread that returns early must still reach the barriers.
  const bool Returns =
      W.Source.find(In.body().Text, "return") ||
      any_of(In.Nodes, [](const Node &N) { return N.is(Op::Return); });
  if (Returns)
    End.insert(End.begin(), Body->Name + "();");
  else
    Body->Edits = {{Body->Edits.front().Range}};
  Body->Edits.front().Text.insert(0, "\n" + Body->Margin + Level + "unsigned " +
                                         Own + " = 0;");
  Out.add(Body->closedBy(End, Returns ? "};" : ""));
  return std::move(Out).finish(
      "add up within the block, and let one thread make the atomic", Grounds);
}

} // namespace kerf
