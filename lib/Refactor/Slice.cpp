#include "lib/Refactor/Slice.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"

namespace tok = clang::tok;

namespace kerf {
namespace {

/// A backward slice: the conditions around a node, and the integers and
/// pointers that they and its address are computed from.
class Slicer {
public:
  Slicer(const TracedCode &Code, FixBuilder &Out)
      : Code(Code), W(Out.W), Out(Out) {}

  void addStatement(const Node &N);
  void addValue(const Node &N);
  bool isTraced(Span Text) const {
    return any_of(Code.Traced, [&](const Function *F) {
      return F->body().Text.contains(Text);
    });
  }

private:
  void addVariable(const Variable &V);
  void addConstantsIn(Span Text);
  void addAliasAt(const Node &Use);

  const TracedCode &Code;
  const Workspace &W;
  FixBuilder &Out;
  DenseSet<const void *> Seen;
  StringSet<> SeenNames;
};

} // namespace

void Slicer::addStatement(const Node &N) {
  if (N.is(Op::Assign) || N.is(Op::Update))
    addValue(N.child(0));
  else if (!N.isInvocation() && !N.is(Op::Loop))
    addValue(N);
  if (const Node *Shape = N.is(Op::Launch) ? configurationOf(N) : nullptr)
    addValue(*Shape);
  // A jump before it decides as much as a branch around it.
  for (const Node *Earlier = &W.P.functionOf(N).body(); Earlier != &N;
       ++Earlier)
    if (Earlier->is(Op::If) &&
        (leaves(Earlier->child(1)) || leaves(Earlier->child(2))) &&
        !reportsFailure(Earlier->child(1)))
      addValue(Earlier->child(0));
  for (const Node *Outer = &N; Outer; Outer = Outer->parent())
    for (const Node &Part : Outer->children())
      if (Outer->is(Op::Loop) ? &Part != &LoopParts(*Outer).Body
                              : (Outer->is(Op::If) || Outer->is(Op::Switch) ||
                                 Outer->is(Op::Select)) &&
                                    Part.position() == 0)
        addValue(Part);
}

static bool isDefinition(const SourceText &Source, Span Name) {
  return is_contained({tok::equal, tok::l_brace, tok::l_paren},
                      Source.after(Name).Kind);
}

/// No node shows the enumerators and constants that were folded into a number.
void Slicer::addConstantsIn(Span Text) {
  for (const RawToken &Each : W.Source.tokensIn(Text)) {
    const StringRef Name = W.Source.of(Each.Text);
    if (!Each.is(tok::raw_identifier) ||
        W.Source.after(Each.Text).is(tok::l_paren) ||
        !SeenNames.insert(Name).second)
      continue;
    requireNoUnseenUse(
        Name,
        [&](Span Use) {
          return W.Source.after(Use).is(tok::equal) &&
                 areReadTogether(W.P, Text.File, Use.File);
        },
        Out);
    W.P.forEachVariable([&](const Variable &V) {
      if (V.Name == Name && V.has(Variable::Const) &&
          V.Kind != Storage::Field && (!V.Owner || isTraced(V.NameText)))
        addVariable(V);
    });
  }
}

void Slicer::addValue(const Node &N) {
  if (!Seen.insert(&N).second)
    return;
  // The test of a library's range is implicit, and its bounds are not.
  for (const Node &Part : N.subtree())
    if (!Part.has(Node::Implicit))
      requireMacrosSeen(Part.Text, Out);
  for (const Node &Part : N.subtree())
    if (Part.is(Op::Constant) && Part.isSpelled() &&
        Part.detail<Spelling>() != Spelling::Literal)
      addConstantsIn(Part.Text);
    else if (const Variable *V = Part.is(Op::Variable) || Part.is(Op::Field)
                                     ? W.P.variable(Part.Ref)
                                     : nullptr;
             V && (!isFloating(V->Repr) || V->Length != 0))
      addVariable(*V);
}

/// The word before the parenthesis that \p Inner stands in.
static StringRef wordBeforeList(const SourceText &Source, Span Inner) {
  int Depth = 0;
  for (RawToken Each = Source.before(Inner); Each.Text && !Each.is(tok::semi);
       Each = Source.before(Each.Text))
    if (Depth += Each.is(tok::r_paren) - Each.is(tok::l_paren); Depth < 0)
      return Source.of(Source.before(Each.Text).Text);
  return {};
}

/// False where the tokens around the name of a number show that it is only
/// read.
static bool mayChange(const SourceText &Source, Span Name) {
  const RawToken Previous = Source.before(Name), Next = Source.after(Name);
  auto IsOperator = [](const RawToken &Each) {
    return is_contained(
        {tok::equalequal, tok::exclaimequal, tok::less, tok::lessequal,
         tok::greater, tok::greaterequal, tok::plus, tok::minus, tok::star,
         tok::slash, tok::percent, tok::ampamp, tok::pipepipe, tok::lessless},
        Each.Kind);
  };
  if (Previous.is(tok::amp) || Previous.is(tok::plusplus) ||
      Previous.is(tok::minusminus))
    return true;
  if (IsOperator(Next) || Next.is(tok::r_square))
    return false;
  const bool EndsOperand =
      Next.is(tok::r_paren) || Next.is(tok::comma) || Next.is(tok::semi);
  return !EndsOperand || (!IsOperator(Previous) &&
                          !is_contained({"printf", "fprintf", "assert", "if"},
                                        wordBeforeList(Source, Name)));
}

/// The variables that get the address which \p Use holds.
void Slicer::addAliasAt(const Node &Use) {
  const Node *Set = Use.parent();
  while (Set && Set->Kind > Op::Declare && !Set->is(Op::Assign) &&
         !(Set->is(Op::Load) && isNumber(Set->Repr)))
    Set = Set->parent();
  if (!Set || !isTraced(Set->Text))
    return;
  if (const Variable *Alias =
          Set->is(Op::Declare) ? W.P.variable(Set->Ref) : nullptr)
    addVariable(*Alias);
  else if (Set->is(Op::Assign) && !Set->child(0).contains(Use))
    addValue(Set->child(0));
}

void Slicer::addVariable(const Variable &V) {
  if (!Seen.insert(&V).second)
    return;
  // An unseen branch can only change a constant number by declaring it anew.
  const bool IsNumber = isNumber(V.Repr) && V.Length == 0;
  const bool IsFixed = IsNumber && V.has(Variable::Const);
  if (V.NameText)
    requireNoUnseenUse(
        V.Name,
        [&](Span Use) {
          if (!IsFixed)
            return isTraced(Use) && (!IsNumber || mayChange(W.Source, Use));
          return isDefinition(W.Source, Use) &&
                 (isTraced(Use) ||
                  (!V.Owner &&
                   areReadTogether(W.P, V.NameText.File, Use.File)));
        },
        Out);
  if (V.Length != 0)
    requireMacrosSeen(between(V.NameText, V.Text.end()), Out);
  for (const Node *Use : W.Uses.of(V.Symbol)) {
    const Node *Set =
        Use->is(Op::Declare) || Use->is(Op::Member) ? Use
        : Use->position() == 0 &&
                (Use->parent()->is(Op::Assign) || Use->parent()->is(Op::Update))
            ? Use->parent()
            : nullptr;
    if (Set && Set->Size > 1 && (IsFixed || isTraced(Set->Text)))
      addValue(Set->lastChild());
    if (!Set && !IsNumber)
      addAliasAt(*Use);
  }
  if (V.Kind != Storage::Parameter)
    return;
  for (const Function *Owner : W.P.bodies(V.Owner))
    for (const Node *Call : W.Flow.callersOf(*Owner))
      for (const auto [Symbol, Argument] :
           zip(drop_begin(Owner->Parameters, Call->is(Op::Construct)),
               argumentsOf(*Call)))
        if (Symbol == V.Symbol && isTraced(Call->Text))
          addValue(Argument);
}

void requireValuesSeen(ArrayRef<const Node *> Values,
                       ArrayRef<const Function *> Traced, FixBuilder &Out) {
  const TracedCode Code{Values, Traced};
  Slicer Slice(Code, Out);
  for (const Node *Value : Values)
    Slice.addValue(*Value);
}

void requireSliceSeen(const TracedCode &Code, FixBuilder &Out) {
  Slicer Slice(Code, Out);
  for (const Node *N : Code.Nodes) {
    Slice.addStatement(*N);
    assumePlainLaunch(*N, Out);
  }
  auto IsTraced = [&](Span Use) { return Slice.isTraced(Use); };
  for (const StringRef Jump : {"return", "goto", "break", "continue", "throw"})
    requireNoUnseenUse(Jump, IsTraced, Out);
  // A function, or an object's constructor, may have kept the address.
  for (const Function &F : Out.W.P.functions())
    if (!F.has(Function::Initializer))
      requireNoUnseenUse(StringRef(F.Name).substr(F.Name.rfind(':') + 1),
                         IsTraced, Out);
  // So may any global that can hold one.
  Out.W.P.forEachVariable([&](const Variable &V) {
    if (V.Kind == Storage::Static && !isNumber(V.Repr))
      requireNoUnseenUse(V.Name, IsTraced, Out);
  });
  for (const Function *F : Code.Traced)
    for (const Variable &V : F->Variables)
      if (const Record *Class =
              V.Repr == Scalar::Record ? Out.W.P.record(V.Type) : nullptr;
          Class && Class->NameText && !Class->IsPlain)
        requireNoUnseenUse(V.Name, IsTraced, Out);
}

} // namespace kerf
