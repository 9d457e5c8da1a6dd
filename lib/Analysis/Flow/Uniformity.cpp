#include "lib/Analysis/Flow/Uniformity.h"
#include "lib/Analysis/Flow/Invariance.h"

namespace kerf {
namespace {

/// Answers one question. What is being asked already is taken to hold, so that
/// a counter is uniform unless something else makes it vary.
class Agreement {
public:
  explicit Agreement(const Analyses &A) : A(A) {}

  bool on(const Node &Expression);
  bool on(const Variable &V);
  bool onReaching(const Node &N);

private:
  bool onMention(const Node &Mention);
  bool onArguments(const Variable &Parameter);
  bool onBranchesAround(const Node &N);

  const Analyses &A;
  DenseSet<const void *> Asked;
};

} // namespace

bool Agreement::on(const Node &Expression) {
  if (!Asked.insert(&Expression).second)
    return true;
  return all_of(Expression.subtree(), [&](const Node &N) {
    if (N.is(Op::Variable))
      return A.P.variable(N.Ref) && on(*A.P.variable(N.Ref));
    if (N.is(Op::Call))
      return !A.Flow.calleesOf(N).empty() &&
             all_of(A.Flow.calleesOf(N),
                    [&](const Function *F) { return on(F->body()); });
    return !N.is(Op::ThreadIndex) && !N.is(Op::ShuffleUp) &&
           !N.is(Op::Atomic) && !N.is(Op::Allocate) &&
           (!N.is(Op::Opaque) || N.is(Effect::None));
  });
}

bool Agreement::onMention(const Node &Mention) {
  if (Mention.is(Op::Declare))
    return on(Mention);
  if (isOnlyRead(Mention))
    return true;
  const Node &User = *Mention.parent();
  return (User.is(Op::Assign) || User.is(Op::Update)) && on(User) &&
         onReaching(User);
}

bool Agreement::onArguments(const Variable &Parameter) {
  return all_of(A.P.bodies(Parameter.Owner), [&](const Function *F) {
    const size_t Position =
        llvm::find(F->Parameters, Parameter.Symbol) - F->Parameters.begin();
    return F->has(Function::Kernel) ||
           (!A.Flow.hasUnseenCallers(*F) &&
            all_of(A.Flow.callersOf(*F), [&](const Node *Call) {
              const Node *Argument = Call->findChild(Position);
              return Call->is(Op::Call) &&
                     Call->detail<CallKind>() == CallKind::Direct && Argument &&
                     on(*Argument);
            }));
  });
}

bool Agreement::on(const Variable &V) {
  if (V.Kind == Storage::Static || !Asked.insert(&V).second)
    return true;
  return (V.Kind != Storage::Parameter || onArguments(V)) &&
         all_of(A.Uses.of(V.Symbol),
                [&](const Node *Use) { return onMention(*Use); });
}

bool Agreement::onBranchesAround(const Node &N) {
  for (const Node *Inner = &N; const Node *Outer = Inner->parent();
       Inner = Outer) {
    const bool Chooses = Outer->is(Op::If) || Outer->is(Op::Select) ||
                         Outer->is(Op::Switch) || Outer->is(Op::Loop) ||
                         Outer->is(Operator::And) || Outer->is(Operator::Or);
    if (Chooses && Inner->position() != 0 &&
        !on(Outer->child(Outer->is(Op::Loop) ? 1 : 0)))
      return false;
  }
  return true;
}

/// Whether a thread that takes \p Jump may miss \p N by that.
static bool mayPassOver(const Node &Jump, const Node &N) {
  if (!Jump.is(Op::Return))
    return targetOf(Jump) && targetOf(Jump)->contains(N);
  for (const Node *Around = Jump.parent(); Around; Around = Around->parent())
    if (Around->is(Op::Loop) && Around->contains(N))
      return true;
  return &Jump < &N;
}

bool Agreement::onReaching(const Node &N) {
  const Function &F = A.P.functionOf(N);
  return !F.has(Function::Unstructured) && onBranchesAround(N) &&
         all_of(F.Nodes, [&](const Node &Jump) {
           return Jump.Kind < Op::Return || Jump.Kind > Op::Continue ||
                  !mayPassOver(Jump, N) || onBranchesAround(Jump);
         });
}

bool isUniform(const Analyses &A, const Node &Expression) {
  return Agreement(A).on(Expression);
}

bool isUniform(const Analyses &A, const Variable &V) {
  return Agreement(A).on(V);
}

bool isReachedTogether(const Analyses &A, const Node &N) {
  return Agreement(A).onReaching(N);
}

} // namespace kerf
