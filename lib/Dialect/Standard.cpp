// The C and C++ libraries and the compilers' builtins, with the copies of them
// that the GPU libraries keep for device code.

#include "lib/Dialect/ImplicitCode.h"
#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace kerf {

/// `fill(First, First + Count, Value)`.
static std::optional<Meaning> fillOfRange(const ExprList &Arguments) {
  const auto *Last = dyn_cast<BinaryOperator>(Arguments[1]->IgnoreParens());
  if (!Last || Last->getOpcode() != BO_Add ||
      !Expr::isSameComparisonOperand(Arguments[0], Last->getLHS()))
    return std::nullopt;
  return Primitive::of(Op::Fill, {Arguments[0], Arguments[2], Last->getRHS()});
}

static std::optional<Meaning> fillCall(StringRef Name,
                                       const ExprList &Arguments) {
  if (Arguments.size() != 3 || !Arguments[0]->getType()->isPointerType() ||
      carriesCode(Arguments[0]->getType()))
    return std::nullopt;
  if (Name == "fill_n")
    return Primitive::of(Op::Fill, {Arguments[0], Arguments[2], Arguments[1]});
  if (Name == "fill")
    return fillOfRange(Arguments);
  return std::nullopt;
}

static std::optional<Meaning> expectation(const LibraryCall &Call) {
  const std::optional<llvm::APSInt> Likely =
      Call.Arguments[1]->getIntegerConstantExpr(Call.Callee.getASTContext());
  if (!Likely)
    return SameAs{Call.Arguments[0]};
  return Primitive::of(Op::Expect, {Call.Arguments[0]}, Likely->getBoolValue());
}

/// Mathematics: numbers in, a number out, and a sign that nothing else happens.
static bool isArithmetic(const LibraryCall &Call, Math Kind) {
  auto IsNumber = [](const Expr *E) {
    return E->getType()->isArithmeticType();
  };
  if (Call.Object || Call.Arguments.empty() || !IsNumber(&Call.Whole) ||
      !all_of(Call.Arguments, IsNumber))
    return false;
  auto IsWritable = [](const ParmVarDecl *P) {
    return P->getType()->isLValueReferenceType() &&
           !P->getType().getNonReferenceType().isConstQualified();
  };
  if (any_of(Call.Callee.parameters(), IsWritable))
    return false;
  return Call.Callee.isConstexpr() || Call.Callee.hasAttr<ConstAttr>() ||
         ((Call.Callee.getBuiltinID() || isMathematics(Call.Callee)) &&
          (Kind != Math::None || all_of(Call.Arguments, [](const Expr *E) {
             return E->getType()->isFloatingType();
           })));
}

static std::optional<Meaning> standardCall(const LibraryCall &Call) {
  if (isa<CXXMethodDecl>(Call.Callee))
    return std::nullopt;
  const StringRef Name = plainNameOf(Call.Callee);
  const ExprList &Arguments = Call.Arguments;

  if (isOneOf(Name, {"move", "forward", "as_const"}) && Arguments.size() == 1)
    return SameAs{Arguments[0]};
  if (isOneOf(Name, {"min", "max", "umin", "umax"}) && Arguments.size() == 2 &&
      Call.Whole.getType()->isIntegerType())
    return Primitive::of(Name.ends_with("min") ? Operator::Min : Operator::Max,
                         Arguments);
  if (Call.Callee.getBuiltinID() &&
      isOneOf(Name, {"expect", "expect_with_probability"}) &&
      Arguments.size() >= 2)
    return expectation(Call);
  if (isOneOf(Name, {"isnan", "isinf", "isfinite"})) {
    Primitive Test = Primitive::of(Effect::TestFinite, Arguments);
    Test.Ref = Name == "isfinite";
    return Test;
  }
  const Math Kind =
      Call.Whole.getType()->isRealFloatingType() ? mathNamed(Name) : Math::None;
  if (isArithmetic(Call, Kind))
    return Primitive::of(Kind, Arguments);
  return fillCall(Name, Arguments);
}

Dialect standardDialect() {
  static constexpr StringRef Namespaces[] = {
      "", "std", "__gnu_cxx", "cuda", "thrust", "Kokkos", "RAJA", "amrex"};
  return {.Namespaces = Namespaces, .Call = standardCall};
}

} // namespace kerf
