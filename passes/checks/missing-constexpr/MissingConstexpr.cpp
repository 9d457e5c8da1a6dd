// kerf-missing-constexpr: a const of device code could be constexpr.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Declarations.h"
#include "passes/checks/Check.h"

namespace kerf {

static bool reachesDevice(const Analyses &A, const Node &Use) {
  if (A.Device.runsInKernel(A.P.functionOf(Use).Symbol))
    return true;
  const Node *User = Use.parent();
  while (User && (User->is(Op::Load) || User->is(Op::Convert) ||
                  User->is(Op::Constant) || User->is(Op::AddressOf)))
    User = User->parent();
  return User && User->is(Op::Launch);
}

/// A use that needs its address would capture a constexpr variable too.
static std::optional<Kernel> captorOf(const Analyses &A, const Variable &V,
                                      const Node &Use) {
  const Kernel K{&A.P.functionOf(Use)};
  const bool IsOnlyLoaded = all_of(A.Uses.of(V.Symbol), [&](const Node *Other) {
    return !K.Body->body().contains(*Other) ||
           (Other->parent()->is(Op::Load) &&
            !Other->parent()->parent()->is(Op::Constant));
  });
  const bool IsCaptured = V.Kind == Storage::Local && V.Length == 0 &&
                          K.Body->has(Function::Lambda) &&
                          !A.Device.runsInKernel(V.Owner);
  return IsCaptured && IsOnlyLoaded && K.Body->Targets & CudaDevice &&
                 runsOnGpu(A, K)
             ? std::optional(K)
             : std::nullopt;
}

static std::optional<Fix> addConstexpr(const Workspace &W, const Variable &V,
                                       const Proof &IsConstant) {
  FixBuilder Out(W);
  const Span Const =
      V.Text ? W.Source.find(spanning(V.Text, V.NameText.start()), "const")
             : Span();
  // A static member keeps its other specifiers, and its definition if any.
  if (V.has(Variable::Nested) && V.Kind == Storage::Static &&
      V.has(Variable::StandsAlone) && Const && Const.Begin < V.TypeText.Begin)
    Out.replace(Const, "constexpr");
  else if (!Const || !declareConstexpr(V, Out))
    return std::nullopt;
  Out.addSubject(V.Text);

  // Another instance of a template might give it a value only at run time.
  for (const Node *Mention : W.Uses.of(V.Symbol))
    if (Mention->is(Op::Declare) && Mention->child(0).is(Op::Constant) &&
        Mention->child(0).detail<Spelling>() != Spelling::Literal &&
        W.P.functionOf(*Mention).has(Function::Instantiated))
      requireAllCallsSeen(W.P.functionOf(*Mention), Out);
  requireMacrosSeen(V.Text, Out);
  if (W.Source.hasDirective(V.Text))
    Out.assume("its value is a constant in every configuration");
  return std::move(Out).finish("make " + inQuotes(V.Name) + " constexpr",
                               IsConstant);
}

static void inspect(const Workspace &W, const Variable &V, Reporter &Out) {
  const auto Twins = W.Uses.twinsOf(V);
  if (Twins.front() != &V)
    return;
  const Proof IsConstant = Proof::join(Twins, [](const Variable *Twin) {
    return Verdict::provedIf(Twin->has(Variable::CouldBeConstexpr),
                             "its value is not always a constant");
  });
  if (IsConstant.isUnknown())
    return;
  const Node *Shown = nullptr;
  std::optional<Kernel> Captor;
  for (const Variable *Twin : Twins)
    for (const Node *Use : W.Uses.of(Twin->Symbol))
      if (!Captor && reachesDevice(W, *Use)) {
        Captor = captorOf(W, *Twin, *Use);
        Shown = Captor || !Shown ? Use : Shown;
      }
  if (!Shown)
    return Out.abstain(V.NameText);
  if (Captor) {
    Out.report(Level::Warning, V.NameText,
               formatv("'{0}' could be constexpr; as it is, {1} captures it "
                       "and reads it at run time",
                       V.Name, Captor->describe()));
    Out.runsIn(*Captor);
    Out.concerns(*Captor->Body);
  } else {
    Out.report(Level::Advice, V.NameText,
               inQuotes(V.Name) + " could be constexpr");
    Out.expect(Prospect::Nothing);
  }
  if (!Shown->is(Op::Declare))
    Out.note(Shown->Text, "it reaches device code here");
  Out.groupBy("all");
  Out.fixOr(addConstexpr(W, V, IsConstant), "declare it constexpr");
}

static void run(const Workspace &W, Reporter &Out) {
  W.P.forEachVariable([&](const Variable &V) {
    if (V.has(Variable::CouldBeConstexpr) && V.NameText)
      inspect(W, V, Out);
  });
}

const Check MissingConstexprCheck{.Name = "kerf-missing-constexpr",
                                  .Summary = "const that could be constexpr",
                                  .Run = run,
                                  .Needs = Rule::AllUses};

} // namespace kerf
