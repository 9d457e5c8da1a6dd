#include "lib/Model/Lowering.h"
#include "lib/Model/Describe.h"
#include "lib/Model/Hash.h"

using namespace clang;

namespace kerf {

Lowering::Open::Open(Lowering &Owner, Op Kind, SourceRange Text, QualType Type)
    : Nodes(Owner.Out.Nodes), Index(Nodes.size()) {
  Node &N = Nodes.emplace_back();
  N.Kind = Kind;
  if (!Type.isNull() && !Type->isDependentType()) {
    N.Repr = reprOf(Type, Owner.Context);
    N.Type = Owner.Unit.use(Type);
  }
  Owner.setText(N, Text);
}

Lowering::Open::~Open() { Nodes[Index].Size = Nodes.size() - Index; }

/// Clang walks down a chain of operators anew for the range of each.
SourceRange Lowering::rangeOf(const Expr &E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E.IgnoreImpCasts());
  if (!Binary)
    return E.getSourceRange();
  if (const auto Known = OperatorRanges.find(Binary);
      Known != OperatorRanges.end())
    return Known->second;
  const SourceRange Range(rangeOf(*Binary->getLHS()).getBegin(),
                          rangeOf(*Binary->getRHS()).getEnd());
  return OperatorRanges[Binary] = Range;
}

void Lowering::setText(Node &N, SourceRange Text) {
  N.Flags &= ~(Node::InMacro | Node::Implicit);
  N.MacroSpelling = 0;
  if (Text.isInvalid()) {
    N.Flags |= Node::Implicit;
    return;
  }
  N.Text = Unit.Places.exact(Text);
  if (N.Text)
    return;
  N.Flags |= Node::InMacro;
  N.Text = Unit.Places.covering(Text);
  if (const Span Spelled = Unit.Places.inMacroBody(Text)) {
    Out.MacroSpellings.push_back(Spelled);
    N.MacroSpelling = Out.MacroSpellings.size();
  }
}

void Lowering::variable(Id Symbol, QualType Type, SourceRange Text) {
  open(Op::Variable, Text, Type)->Ref = Symbol;
}

void Lowering::loadVariable(Id Symbol, QualType Type) {
  const Open Load = open(Op::Load, {}, Type);
  variable(Symbol, Type);
}

void Lowering::number(uint64_t Bits, QualType Type) {
  open(Op::Constant, {}, Type)->Ref = Bits;
}

void Lowering::unknown(QualType Type) {
  open(Op::Opaque, {}, Type).setDetail(Effect::Unrelated);
}

void Lowering::usesOperands(const Open &Unseen) {
  Unseen.setDetail(Effect::Operands);
  Unseen->Ref = Keeps | static_cast<uint64_t>(Purpose::Local) << PurposeShift;
}

void Lowering::addVariable(const VarDecl &V) {
  Unit.use(V.getType());
  if (!V.hasLocalStorage()) {
    Unit.use(V);
    return;
  }
  Variable &Added =
      Out.Variables.emplace_back(describeVariable(V, Unit.Names, Unit.Places));
  // An init-capture is set by the function that makes the lambda.
  Added.Owner = Out.Symbol;
}

void Lowering::functionBody() {
  if (Out.has(Function::Method)) {
    Out.Variables.push_back({.Symbol = Unit.Names.thisOf(*Source),
                             .Owner = Out.Symbol,
                             .Name = "this",
                             .Type = Unit.use(Context.VoidPtrTy),
                             .Repr = Scalar::Pointer,
                             .Kind = Storage::Parameter,
                             .Flags = Variable::Const});
  }
  for (const ParmVarDecl *Parameter : Source->parameters())
    addVariable(*Parameter);
  for (const Variable &Parameter : Out.Variables)
    Out.Parameters.push_back(Parameter.Symbol);

  const Stmt *Body = Source->getBody();
  const Open Root =
      open(Op::Block, Body ? Body->getSourceRange() : SourceRange());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Source))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      memberInitializer(*Initializer);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Source)) {
    const Open End = open(Op::Opaque);
    End.setDetail(Effect::Deferred);
    const CXXRecordDecl &Class = *Destructor->getParent();
    destroyParts(Class, [&] {
      const Open Object =
          open(Op::Element, {}, Context.getCanonicalTagType(&Class));
      thisPointer({}, Context.VoidPtrTy);
    });
  }
  if (Source->hasAttr<DestructorAttr>()) {
    const Open Handler = open(Op::Opaque);
    Handler.setDetail(Effect::Unrelated);
    Handler->Ref = AddsExitHandler;
  }
  if (const auto *Compound = dyn_cast_if_present<CompoundStmt>(Body))
    for (const Stmt *S : Compound->body())
      statement(S);
  else
    statement(Body);
}

/// Sets the parent links, and gives each implicit node a place to report.
static void finish(Function &F) {
  for (Node &Parent : F.Nodes)
    for (Node *Child = &Parent + 1; Child != &Parent + Parent.Size;
         Child += Child->Size) {
      Child->Up = Child - &Parent;
      if (!Child->Text) {
        Child->Text = Parent.Text;
        Child->Flags |= Node::Implicit;
      }
    }
}

Function lowerFunction(const FunctionDecl &F, Collector &Unit) {
  Function Out = describeFunction(F, Unit.Names, Unit.Places);
  Lowering(Out, &F, Unit).functionBody();
  finish(Out);
  return Out;
}

Function lowerInitializer(const VarDecl &V, Collector &Unit) {
  const Id Symbol = hashOf(Unit.Names.of(V), "initializer");
  Function Out{.Symbol = Symbol,
               .LinkName = Symbol,
               .Name = V.getNameAsString(),
               .Flags = Function::Initializer,
               .NameText = Unit.Places.covering(V.getLocation())};
  Lowering(Out, nullptr, Unit).declaration(V);
  finish(Out);
  return Out;
}

} // namespace kerf
