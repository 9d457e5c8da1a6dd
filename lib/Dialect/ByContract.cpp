#include "lib/Dialect/ByContract.h"
#include "lib/Dialect/ImplicitCode.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"

using namespace clang;

namespace kerf {

/// The arguments in the set \p Bits; nothing if the call lacks one of them.
static std::optional<ExprList> argumentsAt(const LibraryCall &Call,
                                           unsigned Bits) {
  if (Bits >> std::min<size_t>(Call.Arguments.size(), 8) != 0)
    return std::nullopt;
  ExprList Chosen;
  for (; Bits != 0; Bits &= Bits - 1)
    Chosen.push_back(Call.Arguments[llvm::countr_zero(Bits)]);
  return Chosen;
}

static const Expr *streamOf(const LibraryCall &Call) {
  const ExprList Named =
      argumentsAt(Call, Call.Terms.Stream).value_or(ExprList());
  return Named.empty() ||
                 Named[0]->isNullPointerConstant(Call.Callee.getASTContext(),
                                                 Expr::NPC_NeverValueDependent)
             ? nullptr
             : Named[0];
}

std::optional<Meaning> wordOf(const LibraryCall &Call) {
  const Contract &Terms = Call.Terms;
  const std::optional<ExprList> Pointers = argumentsAt(Call, Terms.Pointers),
                                Sizes = argumentsAt(Call, Terms.Sizes);
  if (Terms.Word == Op::Opaque || !Pointers || !Sizes)
    return std::nullopt;
  if (Terms.Word == Op::Atomic)
    return atomicOn(Call, 0);
  Primitive Made = Primitive::of(Terms.Word, *Pointers);
  Made.Stream = streamOf(Call);
  if (Terms.Word == Op::Allocate) {
    Made.StoredThrough = Pointers->empty() ? nullptr : Pointers->front();
    Made.Operands = *Sizes;
    Made.OnHost = Terms.IsQueued && !Terms.OnDevice;
    return std::move(Made)
        .with(Terms.IsQueued ? Memory::Device : Memory::Ordinary)
        .inBytes();
  }
  if (Terms.Word == Op::Release && Terms.IsQueued)
    return std::move(Made).with(Releasing::WithStatus);
  if (Terms.Word != Op::Copy && Terms.Word != Op::Fill)
    return Made;
  Made.Operands.assign(ArrayRef(Call.Arguments).take_front(3));
  const Ordering Orders = !Terms.IsQueued ? Ordering::None
                          : Made.Stream   ? Ordering::Queued
                                          : Ordering::DefaultQueue;
  return std::move(Made).with(Orders).inBytes();
}

/// Whether the call may run the user's code, through what it is given.
static bool callsBack(const LibraryCall &Call) {
  auto Carries = [&](const Expr *E) {
    const auto *Named =
        dyn_cast_if_present<FunctionDecl>(E->getReferencedDeclOfCallee());
    // A kernel that is only named, as to a query, cannot be called.
    if (Named && (isLibraryDecl(*Named) || isKernel(*Named)))
      return false;
    // Free operators, which no type shows, may serve to compare its elements.
    const QualType Element = containerOf(E->getType()).Element.isNull()
                                 ? E->getType()->getPointeeType()
                                 : containerOf(E->getType()).Element;
    return carriesCode(E->getType()) ||
           (Call.Terms.Does == Contract::Algorithm && !Element.isNull() &&
            Element->isRecordType());
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  const bool OnlyLooks =
      !Method || Method->isConst() ||
      Method->getOverloadedOperator() == OO_Subscript ||
      isOneOf(Call.Name, {"data", "begin", "end", "front", "back", "get"});
  return any_of(Call.Arguments, Carries) ||
         (!OnlyLooks && carriesCode(Call.Object ? Call.Object->getType()
                                                : Call.Whole.getType()));
}

/// `%n` stores the number of characters so far.
static bool mayStoreCount(const Expr *Argument) {
  const QualType Pointee = Argument->getType()->getPointeeType();
  return !Pointee.isNull() && Pointee->isIntegerType() &&
         !Pointee.isConstQualified() &&
         !Pointee->isSpecificBuiltinType(BuiltinType::Char_S) &&
         !Pointee->isSpecificBuiltinType(BuiltinType::Char_U);
}

Primitive opaqueCodeOf(const LibraryCall &Call) {
  Primitive Made = Primitive::of(Call.Terms.Has);
  Made.Ref = Call.Terms.Traits | static_cast<uint64_t>(Call.Terms.Serves)
                                     << PurposeShift;
  if (Call.Terms.Has == Effect::Print && any_of(Call.Arguments, mayStoreCount))
    return std::move(Made).with(Effect::Operands);
  if (Call.Terms.Has == Effect::Operands && callsBack(Call)) {
    Made.Ref = Call.Terms.Traits;
    return std::move(Made).with(Effect::Any);
  }
  if (const auto *Type = Call.Callee.getType()->getAs<FunctionProtoType>();
      Call.Terms.Has == Effect::Operands && Type &&
      outermostNamespace(Call.Callee) == "std" &&
      (isUnresolvedExceptionSpec(Type->getExceptionSpecType()) ||
       !Type->isNothrow()))
    Made.Ref |= Throws;
  if (Call.Terms.Has == Effect::Wait)
    Made.Stream = streamOf(Call);
  return Made;
}

std::optional<Meaning> readerOf(const LibraryCall &Call) {
  if (!is_contained({Effect::Print, Effect::Trap, Effect::Unrelated},
                    Call.Terms.Has))
    return std::nullopt;
  Primitive Made = opaqueCodeOf(Call);
  if (Made.Detail != static_cast<uint8_t>(Call.Terms.Has))
    return std::nullopt;
  Made.Operands = Call.Arguments;
  return Made;
}

} // namespace kerf
