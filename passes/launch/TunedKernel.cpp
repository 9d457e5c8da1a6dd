#include "passes/launch/TunedKernel.h"
#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/BodyAsLambda.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/SharedConstant.h"
#include "lib/Refactor/Slice.h"

namespace kerf::launch {

const Trace &HostTraces::of(const Function &Root) {
  constexpr size_t MostKept = 8;
  if (!Kept.contains(&Root) && Kept.size() == MostKept)
    Kept.clear();
  std::unique_ptr<Tracer> &Known = Kept[&Root];
  if (!Known)
    Known =
        std::make_unique<Tracer>(W, Root, hostSideOf(Root), /*IsKernel=*/false);
  return Known->partialTrace();
}

/// Whether the text of a size can be written twice.
static bool isRepeatable(const Workspace &W, const Node &Size) {
  const Effects Does = effectsOf(W, Size, /*IsInKernel=*/false);
  return Size.isSpelled() && !Does.Unfollowed && !Does.find([](const Node &N) {
    return !N.is(Purpose::Bookkeeping) && !N.is(Effect::Trap);
  }) && none_of(Does.Accesses, std::mem_fn(&Access::Writes)) &&
         none_of(Size.subtree(), [](const Node &N) {
           return N.is(Op::Assign) || N.is(Op::Update);
         });
}

static bool isPlainLaunch(const Workspace &W, const Node &Launch) {
  return showsShape(Launch) && Launch.detail<CallKind>() == CallKind::Direct &&
         Launch.isSpelled() && statementOf(Launch).is(BlockKind::Plain) &&
         W.Source.of(Launch.Text).ends_with(")") &&
         !W.Source.hasDirective(Launch.Text) &&
         !W.Device.runsInKernel(W.P.functionOf(Launch).Symbol) &&
         W.P.file(Launch.Text.File).IsInProject &&
         isRepeatable(W, sizeNodeOf(Launch, FirstPart)) &&
         isRepeatable(W, sizeNodeOf(Launch, SecondPart));
}

TunedKernel::TunedKernel(const Workspace &W, Kernel K, HostTraces &Traces)
    : W(W), K(K), F(*K.Body), Traces(Traces) {
  HasPlainLaunches = F.has(Function::Kernel) && !F.has(Function::Lambda) &&
                     K.RunsOn == CudaDevice && !W.P.has(RebindsLaunches) &&
                     isOnlyDeviceCode(W, F) &&
                     !hasAttribute("__cluster_dims__");
  SetVector<const Node *> All;
  for (const Function *Twin : W.Uses.twinsOf(F)) {
    if (Twin->Targets & (CudaDevice | Cpu))
      Instances.push_back(
          {Twin, effectsOf(W, Twin->body(), /*IsInKernel=*/true)});
    All.insert_range(W.Flow.callersOf(*Twin));
    HasPlainLaunches &=
        !Twin->has(Function::Damaged) && !W.Flow.hasUnseenCallers(*Twin) &&
        all_of(W.Uses.addressesOf(*Twin), [](const Node *Address) {
          return Address->parent()->is(Effect::Unrelated);
        });
  }
  Launches.assign(All.begin(), All.end());
  // The text of a launch may start another kernel in another instance.
  HasPlainLaunches &=
      !Launches.empty() && all_of(Launches, [&](const Node *Launch) {
        return isPlainLaunch(W, *Launch) &&
               all_of(W.Uses.twinsOf(*Launch),
                      [&](const Node *Twin) { return All.contains(Twin); });
      });
}

bool TunedKernel::hasAttribute(StringRef Name) const {
  // A macro in the head may spell it.
  return any_of(W.P.declarations(F), [&](const Declaration &D) {
    return !D.Head ||
           any_of(W.Source.tokensIn(D.Head), [&](const RawToken &Each) {
             return W.Source.of(Each.Text) == Name ||
                    any_of(W.P.macrosUsedAt(Each.Text), [&](Span Definition) {
                      return Definition && W.Source.find(Definition, Name);
                    });
           });
  });
}

bool TunedKernel::does(function_ref<bool(const Node &)> Test) const {
  return any_of(Instances,
                [&](const Instance &Each) { return Each.Does.find(Test); });
}

bool TunedKernel::usesSharedMemory() const {
  return any_of(Instances, [&](const Instance &Each) {
    return sharedBytesOf(W, *Each.Body) != 0;
  });
}

bool TunedKernel::runsInAnyOrder() const {
  return all_of(Instances, [&](const Instance &Each) {
    return !Each.Body->has(Function::Unstructured) &&
           meetsTogether(W, *Each.Body) &&
           !mayWaitForOthers(W, Each.Body->body());
  });
}

std::optional<int64_t> TunedKernel::threadsAlong(unsigned Axis) const {
  const auto Along = [&](const Node *Launch) {
    return fixedSizeOf(W, *Launch, SecondPart, Axis);
  };
  return llvm::all_equal(map_range(Launches, Along)) ? Along(Launches.front())
                                                     : std::nullopt;
}

void TunedKernel::requireSeen(FixBuilder &Out) const {
  const auto Matters = [&](const RawToken &Each) {
    return Each.is(clang::tok::l_paren) ||
           is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim",
                         "__shared__", "volatile", "return", "goto"},
                        W.Source.of(Each.Text));
  };
  for (const Instance &Each : Instances) {
    requireAllCallsSeen(*Each.Body, Out);
    requireCodeSeen(Each.Body->body().Text, Each.Does.Reached.getArrayRef(),
                    Matters, Out);
  }
}

void TunedKernel::requireSizesSeen(ShapePart Part, FixBuilder &Out) const {
  for (const Node *Launch : Launches) {
    const Function &Host = W.P.functionOf(*Launch);
    const Node &Size = sizeNodeOf(*Launch, Part);
    requireValuesSeen(&Size, &Host, Out);
    if (any_of(Size.subtree(), [&](const Node &N) {
          const Variable *V =
              N.is(Op::Variable) ? W.P.variable(N.Ref) : nullptr;
          return N.is(Op::Variable) && (!V || !V->isConstant());
        }))
      requireAllCallsSeen(Host, Out);
  }
}

std::optional<std::string> defineFor(const Function &F, StringRef Role,
                                     StringRef Type, const Twine &Value,
                                     ArrayRef<Span> Uses, FixBuilder &Out) {
  const StringRef Own =
      StringRef(F.Name).substr(F.Name.rfind(':') + 1).take_while([](char C) {
        return llvm::isAlnum(C) || C == '_';
      });
  std::string Stem =
      llvm::convertToCamelFromSnakeCase((Own + "_" + Role).str());
  std::erase(Stem, '_');
  return defineConstant({Stem, Type.str(), Value.str(), Uses.vec()}, Out);
}

std::vector<Span> TunedKernel::launchTexts() const {
  std::set<Span> All;
  for (const Node *Launch : Launches)
    All.insert(Launch->Text);
  return {All.begin(), All.end()};
}

void TunedKernel::offer(Tuning Made, FixBuilder &&Out, const Twine &Description,
                        function_ref<Verdict(const Instance &)> Judge) {
  const Proof Grounds = Proof::join(Instances, Judge);
  Made.Change = std::move(Out).finish(Description, Grounds);
  if (Made.Where.File.empty())
    Made.Where = W.Source.rangeOf(F.NameText);
  if (!Made.Change.Grounds.isUnknown() && !Made.Change.Edits.empty())
    Found.push_back(std::move(Made));
}

/// The number that \p Size is made of, if the source gives no dim3.
static const Node *numberOf(const Node &Size) {
  const Node *First = Size.is(Op::Aggregate) && Size.Size > 1
                          ? &Size.child(0).child(0)
                          : nullptr;
  return First && First->Text == Size.Text ? First : nullptr;
}

std::string sizeText(const Workspace &W, const Node &Launch, ShapePart Part,
                     unsigned Axis) {
  const Node &Size = sizeNodeOf(Launch, Part);
  const std::string Text = W.Source.flattened(Size.Text);
  if (const Node *Number = numberOf(Size))
    return Axis != 0                               ? "1"
           : isInteger(Number->unconverted().Repr) ? operandText(W, *Number)
                                                   : "unsigned(" + Text + ")";
  // Braces, and a template's parameter that is a number in another instance,
  // make no dim3 by themselves.
  const bool IsVector =
      (Size.is(Op::Load) || StringRef(Text).starts_with("dim3")) &&
      all_of(W.Uses.twinsOf(Launch), [&](const Node *Twin) {
        return !numberOf(sizeNodeOf(*Twin, Part));
      });
  return (IsVector ? Size.is(Op::Load) ? operandText(W, Size) : Text
                   : "dim3(" + Text + ")") +
         "." + "xyz"[Axis];
}

void divideGrid(const Node &Launch, unsigned Axis, StringRef Factor,
                FixBuilder &Out) {
  const Node &Grid = sizeNodeOf(Launch, FirstPart);
  SmallVector<std::string, 3> Sizes;
  for (const unsigned Each : seq(UnknownAxis))
    Sizes.push_back(sizeText(Out.W, Launch, FirstPart, Each));
  Sizes[Axis] = formatv("({0} + {1} - 1) / {1}", Sizes[Axis], Factor);
  Out.replace(Grid.Text, numberOf(Grid) && Axis == 0
                             ? Sizes[0]
                             : "dim3(" + join(Sizes, ", ") + ")");
}

} // namespace kerf::launch
