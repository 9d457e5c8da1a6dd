// RAJA. A policy is a type, so where a loop runs is read off its template
// arguments. A View is a handle on memory that kerf does not follow to its
// allocation.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace kerf {

using Instance = ClassTemplateSpecializationDecl;

static const Instance *instanceOf(QualType Type) {
  return dyn_cast_if_present<Instance>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
}

static int64_t numberAt(const Instance &Class, unsigned Index) {
  const TemplateArgumentList &All = Class.getTemplateArgs();
  return Index < All.size() &&
                 All[Index].getKind() == TemplateArgument::Integral
             ? All[Index].getAsIntegral().getExtValue()
             : 0;
}

/// Visits the type, and all those among its template arguments, at any depth.
static void forEachPart(QualType Type, function_ref<void(QualType)> Visit) {
  Visit(Type);
  for (const QualType Part : typeArgumentsOf(Type))
    forEachPart(Part, Visit);
}

static QualType policyOf(const LibraryCall &Call) {
  const TemplateArgumentList *Arguments =
      Call.Callee.getTemplateSpecializationArgs();
  return Arguments && Arguments->get(0).getKind() == TemplateArgument::Type
             ? Arguments->get(0).getAsType()
             : Call.Callee.getASTContext().VoidTy;
}

static bool namesGpu(QualType Policy) {
  bool Found = false;
  forEachPart(Policy, [&](QualType Part) {
    const StringRef Name = classNameOf(Part);
    Found |= Name.starts_with_insensitive("cuda") ||
             Name.starts_with_insensitive("hip");
  });
  return Found;
}

/// Who shares out the indices of a loop with this policy.
static IndexRange sharingOf(QualType Policy) {
  constexpr int64_t Ignored = -1;
  // That of a launch's loop lists the host's policy, and then the device's.
  if (classNameOf(Policy) == "LoopPolicy")
    Policy = typeArgumentsOf(Policy).back();
  if (!namesGpu(Policy))
    return {.SharedBy = Among::Other};
  const SmallVector<QualType> Parts = typeArgumentsOf(Policy);
  const Instance *Index =
      Parts.size() == 2 ? instanceOf(Parts.back()) : nullptr;
  if (nameOf(Index) != "IndexGlobal")
    return {.SharedBy = Among::BlockRange, .Axis = UnknownAxis};
  return {.SharedBy = numberAt(*Index, 1) == Ignored   ? Among::Blocks
                      : numberAt(*Index, 2) == Ignored ? Among::Block
                                                       : Among::Grid,
          .Axis = static_cast<unsigned>(numberAt(*Index, 0))};
}

static bool isRange(const Expr *Segment) {
  return classNameOf(Segment->getType()) == "TypedRangeSegment";
}

/// Takes the range out of the call's other arguments, if it has one of plain
/// indices.
static bool takeRange(Dispatch &Run, IndexRange Sharing) {
  const auto *Segment = find_if(Run.Others, isRange);
  if (Segment == Run.Others.end() || Run.Kind != BlockKind::Plain ||
      !typeArgumentsOf((*Segment)->getType()).front()->isIntegerType())
    return false;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(makerOf(*Segment));
      Made && Made->getNumArgs() == 2) {
    Sharing.Begin = Made->getArg(0);
    Sharing.End = Made->getArg(1);
  } else {
    Run.Shaped = *Segment;
  }
  Run.Range = Sharing;
  Run.Others.erase(Segment);
  return true;
}

/// The segments that the \p Position-th lambda of a kernel's policy gets, if it
/// names them.
static SmallVector<int64_t> segmentsOf(QualType Policy, int64_t Position) {
  SmallVector<int64_t> Named;
  bool IsDone = false;
  forEachPart(Policy, [&](QualType Statement) {
    if (classNameOf(Statement) != "Lambda" ||
        numberAt(*instanceOf(Statement), 0) != Position ||
        std::exchange(IsDone, true))
      return;
    forEachPart(Statement, [&](QualType Part) {
      if (classNameOf(Part) == "LambdaArg")
        Named.push_back(classNameOf(typeArgumentsOf(Part).front()) ==
                                "lambda_arg_seg_t"
                            ? numberAt(*instanceOf(Part), 1)
                            : -1);
    });
  });
  return Named;
}

/// Neighbouring threads differ in the index whose `For` maps it to their x.
static void findAxes(QualType Policy, Dispatch &Run, int64_t Position) {
  std::map<int64_t, uint8_t> BySegment;
  forEachPart(Policy, [&](QualType Statement) {
    if (!isOneOf(classNameOf(Statement), {"For", "ForICount"}))
      return;
    const SmallVector<QualType> Parts = typeArgumentsOf(Statement);
    const IndexRange Sharing =
        sharingOf(Parts[classNameOf(Statement) == "For" ? 0 : 1]);
    BySegment[numberAt(*instanceOf(Statement), 0)] =
        Sharing.SharedBy == Among::Blocks || Sharing.SharedBy == Among::Other
            ? 2
            : Sharing.Axis;
  });
  SmallVector<int64_t> Segments = segmentsOf(Policy, Position);
  if (Segments.empty())
    append_range(Segments, seq<int64_t>(BySegment.size()));
  for (const int64_t Segment : Segments)
    Run.Axes.push_back(BySegment.contains(Segment) ? BySegment.at(Segment)
                                                   : UnknownAxis);
}

static const Expr *labelAmong(ArrayRef<const Expr *> Arguments) {
  for (const Expr *Each : Arguments) {
    if (isLabel(Each->getType()))
      return Each;
    if (!isOneOf(classNameOf(Each->getType()), {"Name", "KernelName"}))
      continue;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(makerOf(Each));
        Made && Made->getNumArgs() == 1)
      return Made->getArg(0);
    if (const auto *Made = dyn_cast<CallExpr>(makerOf(Each));
        Made && Made->getNumArgs() == 1)
      return Made->getArg(0);
  }
  return nullptr;
}

static std::optional<Meaning> launch(const LibraryCall &Call) {
  std::optional<Dispatch> Run = launchOfFunctors(Call.Arguments);
  if (!Run)
    return std::nullopt;
  const QualType Policy = policyOf(Call);
  Run->Label = labelAmong(Run->Others);
  Run->OnHost = !namesGpu(Policy);
  if (Call.Name == "forall")
    takeRange(*Run, {});
  if (!Call.Name.starts_with("kernel"))
    return *Run;
  findAxes(Policy, *Run, 0);
  for (auto [Index, Next] : enumerate(Run->Further)) {
    Next.OnHost = Run->OnHost;
    findAxes(Policy, Next, static_cast<int64_t>(Index) + 1);
  }
  return *Run;
}

/// A loop within `launch`.
static std::optional<Meaning> loop(const LibraryCall &Call) {
  std::optional<Dispatch> Run = launchOfFunctors(Call.Arguments);
  if (!Run || count_if(Run->Others, isRange) != 1 ||
      !takeRange(*Run, sharingOf(policyOf(Call))))
    return std::nullopt;
  Run->How = Dispatch::Mode::Nested;
  llvm::erase_if(Run->Others, [](const Expr *Other) {
    return isa<DeclRefExpr>(makerOf(Other));
  });
  return *Run;
}

static bool isView(const CXXRecordDecl &Class) {
  return nameOf(&Class) == "ViewBase";
}

/// Whether \p View names a variable that was made from a pointer and sizes. Any
/// other may be permuted.
static bool isMadeOfSizes(const Expr *View) {
  const auto *Use = dyn_cast<DeclRefExpr>(View);
  const auto *V = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  const auto *Made = dyn_cast_if_present<CXXConstructExpr>(
      V && V->hasInit() && V->isLocalVarDecl() ? makerOf(V->getInit())
                                               : nullptr);
  if (!Made || Made->getNumArgs() < 2)
    return false;
  ArrayRef<const Expr *> Sizes =
      ArrayRef(Made->getArgs(), Made->getNumArgs()).drop_front();
  if (const auto *Layout = dyn_cast<CXXConstructExpr>(makerOf(Sizes.front())))
    Sizes = {Layout->getArgs(), Layout->getNumArgs()};
  return all_of(
      Sizes, [](const Expr *Size) { return Size->getType()->isIntegerType(); });
}

static std::optional<Meaning> element(const LibraryCall &Call) {
  if (Call.Callee.getOverloadedOperator() != OO_Call ||
      !Call.Whole.isGLValue() || !all_of(Call.Arguments, [](const Expr *Index) {
        return Index->getType()->isIntegerType();
      }))
    return std::nullopt;
  const Instance *Layout =
      instanceOf(typeArgumentsOf(Call.Object->getType()).back());
  if (nameOf(Layout) != "LayoutBase_impl")
    return elementOf(Call, Indexing::Unknown);
  // The dimension whose stride is one, or -1 if the type does not say.
  const int64_t Fastest = numberAt(*Layout, 2);
  if (Fastest + 1 == std::ssize(Call.Arguments) ||
      (Fastest < 0 && isMadeOfSizes(Call.Object)))
    return elementOf(Call, Indexing::LastFastest);
  return elementOf(Call,
                   Fastest == 0 ? Indexing::FirstFastest : Indexing::Unknown);
}

static std::optional<Meaning> rajaCall(const LibraryCall &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee)) {
    if (!isRange(&Call.Whole) || Call.Arguments.empty())
      return std::nullopt;
    if (Call.Arguments.size() == 1)
      return SameAs{Call.Arguments[0]};
    return Shape{Call.Arguments[0], Call.Arguments[1]};
  }
  if (Call.Object && isBufferHandle(Call.Object->getType()))
    return element(Call);
  if (Call.Object)
    return Call.Name == "teamSync"
               ? std::optional<Meaning>(Primitive::of(Op::Barrier))
               : std::nullopt;
  if (isOneOf(Call.Name,
              {"forall", "forall_Icount", "kernel", "kernel_resource",
               "kernel_param", "kernel_param_resource", "launch"}))
    return launch(Call);
  return Call.Name == "loop" ? loop(Call) : std::nullopt;
}

Dialect rajaDialect() {
  static constexpr StringRef Namespaces[] = {"RAJA", "camp"};
  return {.Namespaces = Namespaces,
          .Call = rajaCall,
          .IsHandle = isView,
          .RunsFunctors = true};
}

} // namespace kerf
