// The values of the variables that were set before the interpreter's run began.

#include "passes/checks/handwritten-scan/BlockInterpreter.h"

namespace kerf {

/// Whether \p Test holds for each of \p Nodes that the interpreter would run.
static bool allThatRun(ArrayRef<Node> Nodes,
                       function_ref<bool(const Node &)> Test) {
  for (const Node *N = Nodes.begin(); N < Nodes.end();)
    if (onlyConfigures(*N))
      N += N->Size;
    else if (!Test(*N++))
      return false;
  return true;
}

/// Whether \p Call lends its callee nothing but variables and temporaries.
static bool lendsOnlyObjects(const Node &Call) {
  return all_of(Call.children(), [](const Node &Argument) {
    return Argument.Repr != Scalar::Pointer ||
           (Argument.is(Op::AddressOf) && !Argument.child(0).is(Op::Element));
  });
}

/// Whether \p N only computes, from variables that \p MayRead allows and, if
/// \p MayFollow, from the objects that a pointer leads to.
static bool computesFrom(const Analyses &A, const Node &N,
                         function_ref<bool(const Variable &)> MayRead,
                         bool MayFollow, unsigned Depth = 0) {
  constexpr unsigned DeepestCall = 4;
  return allThatRun(N.subtree(), [&](const Node &Part) {
    if (Part.is(Op::Variable)) {
      const Variable *V = A.P.variable(Part.Ref);
      return V &&
             (V->Length != 0 || V->has(Variable::Constexpr) || MayRead(*V));
    }
    if (Part.is(Op::Call) || Part.is(Op::Construct)) {
      const auto Callees = A.Flow.calleesOf(Part);
      return Depth < DeepestCall && !Callees.empty() &&
             all_of(
                 Callees,
                 [&](const Function *F) {
                   return computesFrom(
                       A, F->body(),
                       [](const Variable &V) {
                         return V.Kind != Storage::Static;
                       },
                       MayFollow || lendsOnlyObjects(Part), Depth + 1);
                 });
    }
    if (Part.is(Op::Element))
      return Part.parent()->is(Op::AddressOf) || Part.parent()->is(Op::Decay) ||
             (Part.numChildren() == 1 &&
              (MayFollow || (Part.parent()->is(Op::Field) &&
                             !Part.parent()->parent()->is(Op::Load) &&
                             !Part.parent()->parent()->isPlace())));
    if (Part.is(Op::Block) || Part.is(Op::Closure) || Part.is(Op::Extent) ||
        Part.is(Op::Axis))
      return true;
    if (Part.is(Op::Opaque))
      return Part.has(Node::Implicit) && Part.Size == 1;
    const bool IsStatement = Part.Kind < Op::Variable;
    return Part.Kind <= Op::Member
               ? Depth != 0 || !(IsStatement || Part.is(Op::Assign) ||
                                 Part.is(Op::Update))
               : Part.Kind >= Op::ThreadIndex && Part.Kind <= Op::WarpSize;
  });
}

/// Whether the memory that \p Source has read is still the same at \p Start.
static bool isUndisturbed(const Node &Source, const Node &Start) {
  const Node *Scope = Source.parent()->parent();
  const Node *Later = &Start;
  while (Later->parent() && Later->parent() != Scope &&
         !Later->parent()->is(Op::Loop))
    Later = Later->parent();
  return Later->parent() == Scope && &Source < &Start &&
         allThatRun(
             {&Source + Source.Size, &Start},
             [&](const Node &N) {
               if (N.is(Op::Assign) && N.child(1).is(Op::Allocate))
                 return isNumber(Source.Repr);
               return !N.isInvocation() && !N.writesOperands() &&
                      !is_contained({Op::Assign, Op::Update, Op::Atomic,
                                     Op::Copy, Op::Fill},
                                    N.Kind);
             });
}

/// A variable that was set before the run began gets its value from its
/// definition or its argument. Any other keeps a random one.
void BlockInterpreter::bindFromContext(const Variable &V,
                                       const Words &Address) {
  if (const Cell *Held = A.Flow.cellOf(V);
      Held && Held->Held.Constant && isInteger(V.Repr) && V.Length == 0) {
    Borrowed.insert(&V);
    return store(Address, {{Held->Held.Constant->Bits}}, V.Repr);
  }
  if (!A.Uses.isSetOnce(V.Symbol) || V.Length != 0)
    return;
  const Node *Source = nullptr;
  const Node *In = &Own.body();
  for (const Node *Call : Path) {
    const Function &Callee = A.P.functionOf(*In);
    for (const auto [Symbol, Argument] :
         zip(Callee.Parameters, argumentsOf(*Call)))
      Source = Symbol == V.Symbol ? &Argument : Source;
    if (Callee.Symbol == V.Owner)
      break;
    In = Call;
  }
  // A definition ran at another time, so what it reads must not have changed.
  const bool IsArgument = Source != nullptr;
  if (V.Kind == Storage::Local)
    Source = A.Uses.definitionOf(V.Symbol, *In);
  if (!Source)
    return;
  // Another thread may write what a kernel reads.
  const bool IsFresh = !Own.has(Function::ForDevice) && !IsArgument &&
                       isUndisturbed(*Source, Start);
  if (!computesFrom(
          A, *Source,
          [&](const Variable &Read) {
            return A.Uses.isSetOnce(Read.Symbol) || IsFresh ||
                   (IsArgument && Read.Kind != Storage::Static);
          },
          IsFresh))
    return;
  if (IsArgument)
    Borrowed.insert(&V);
  initialize(Address, *Source, V.Repr);
}

} // namespace kerf
