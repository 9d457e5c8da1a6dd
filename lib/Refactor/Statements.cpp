#include "lib/Refactor/Statements.h"
#include "lib/Analysis/Flow/Structure.h"
#include "clang/Basic/CharInfo.h"

namespace tok = clang::tok;

namespace kerf {

static bool isInBraces(const Workspace &W, const Node &N) {
  const Node &Outer = *N.parent();
  const bool IsCase = Outer.parent() && Outer.parent()->is(Op::Switch);
  return Outer.is(Op::Block) &&
         (IsCase || (Outer.isSpelled() && Outer.Text.contains(N.Text) &&
                     W.Source.of(Outer.Text).starts_with("{")));
}

static const Node &outermostStatement(const Workspace &W, const Node &N) {
  const Node *Statement = &N;
  while (Statement->parent() && !isInBraces(W, *Statement))
    Statement = Statement->parent();
  return *Statement;
}

const Node &bracesAround(const Workspace &W, const Node &N) {
  const Node &Statement = outermostStatement(W, N);
  return Statement.parent() ? *Statement.parent() : Statement;
}

Span statementHolding(const Workspace &W, const Node &N) {
  const Node &Statement = outermostStatement(W, N);
  // The declarations of `int a, b;` are in a block that has no text.
  const bool IsGroup = Statement.is(Op::Block) && Statement.Size > 1 &&
                       Statement.child(0).is(Op::Declare) &&
                       Statement.has(Node::Implicit);
  const Span Text = IsGroup ? Statement.lastChild().Text : Statement.Text;
  if ((Statement.has(Node::Implicit) && !IsGroup) ||
      (!Statement.parent() && !Statement.is(Op::Declare)) ||
      !Text.contains(N.Text))
    return {};
  const RawToken Next = W.Source.after(Text);
  return Next.is(tok::semi) ? spanning(Text, Next.Text) : Text;
}

Span statementAround(const Workspace &W, const Node &N) {
  return regionOf(N).contains(outermostStatement(W, N)) ? statementHolding(W, N)
                                                        : Span();
}

static bool hasOwnEffect(const Node &N) {
  // A string, which kerf does not follow, is opaque too.
  if (N.is(Op::Opaque))
    return !N.is(Effect::None) &&
           !(N.is(Effect::Unrelated) && N.Repr == Scalar::Pointer);
  return is_contained({Op::Assign, Op::Update, Op::Construct, Op::Launch,
                       Op::Barrier, Op::Atomic, Op::Copy, Op::Fill,
                       Op::Release},
                      N.Kind);
}

/// Whether \p N has an effect besides \p Except, other than on a failure's
/// path.
static bool doesMoreThan(const Workspace &W, const Node &N, const Node &Except,
                         unsigned Depth = 0) {
  constexpr unsigned DeepestCheck = 3;
  auto DoesMore = [&](const Node &Part) {
    return doesMoreThan(W, Part, Except, Depth);
  };
  if (&N == &Except || N.is(Effect::Trap) || N.is(Effect::Print))
    return false;
  // Without the call there is no failure, and so nothing to handle.
  if ((N.is(Op::If) || N.is(Op::Select)) &&
      any_of(drop_begin(N.children()), [](const Node &Branch) {
        return Branch.Size == 1 || isPure(Branch) || leaves(Branch);
      }))
    return DoesMore(N.child(0));
  if (N.is(Op::Call)) {
    const auto Callees = W.Flow.calleesOf(N);
    if (Callees.empty() || Depth == DeepestCheck ||
        any_of(Callees, [&](const Function *F) {
          return doesMoreThan(W, F->body(), Except, Depth + 1);
        }))
      return true;
  } else if (hasOwnEffect(N) || (N.is(Op::Return) && Depth == 0)) {
    return true;
  }
  return any_of(N.children(), DoesMore);
}

Span statementThatIs(const Workspace &W, const Node &Effect) {
  const Span Text = statementAround(W, Effect);
  const Node &Statement = outermostStatement(W, Effect);
  // A variable that it declares, or a branch that it takes, may be needed.
  const bool IsWrittenOut = Statement.isSpelled() && &Statement != &Effect &&
                            !Statement.is(Op::Call) &&
                            W.P.macrosUsedAt(Statement.Text).empty();
  if (!Text || IsWrittenOut || W.Source.hasDirective(Text) ||
      doesMoreThan(W, Statement, Effect))
    return {};
  return Text;
}

StatementSite siteOf(const Workspace &W, const Node &Statement) {
  const SourceText &Source = W.Source;
  const Node *Outer = Statement.parent();
  if (!Outer || !Statement.isSpelled() || Source.leavesBranch(Statement.Text) ||
      !W.P.macrosUsedAt(Statement.Text).empty())
    return {};
  const bool IsCase = Outer->parent() && Outer->parent()->is(Op::Switch);
  const bool IsBody =
      Outer->is(Op::If)
          ? Statement.position() != 0
          : Outer->is(Op::Loop) && &Statement == &LoopParts(*Outer).Body;
  if (IsBody ? !Outer->isSpelled() : !isInBraces(W, Statement))
    return {};
  StatementSite Site{Statement.Text, IsCase   ? Statement.Text
                                     : IsBody ? Outer->Text
                                              : Span()};
  if (const RawToken Next = Source.after(Site.Text);
      Next.is(tok::semi) && !Source.of(Site.Text).ends_with(";"))
    Site.Text.End = Next.Text.End;
  RawToken Previous = Source.before(Site.Text);
  // The pragma may stand under a condition.
  int Depth = 0;
  for (Span Rest = Site.Text; Previous.IsInDirective;
       Previous = Source.before(Rest)) {
    while (!Previous.startsDirective())
      Previous = Source.before(Previous.Text);
    const std::string Line = Source.flattened(between(Previous.Text, Rest));
    const StringRef Directive = Line;
    Depth += Directive.starts_with("endif") - Directive.starts_with("if");
    if (Depth < 0 ||
        none_of(
            ArrayRef<StringRef>{"pragma unroll", "if", "el", "endif"},
            [&](StringRef Start) { return Directive.starts_with(Start); }) ||
        (Depth == 0 && Directive.starts_with("el")))
      return {};
    Rest = Previous.Text;
    Site.Text.Begin = Rest.Begin;
  }
  if (Depth != 0)
    return {};
  // Anything else may be a macro that makes a pragma.
  const bool FollowsPlainly =
      IsBody
          ? Previous.is(tok::r_paren) || Source.of(Previous.Text) == "else" ||
                Source.of(Previous.Text) == "do"
          : is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::colon},
                         Previous.Kind);
  return FollowsPlainly ? Site : StatementSite();
}

void surround(StatementSite Site, ArrayRef<std::string> Before,
              ArrayRef<std::string> After, FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  // A pragma may stand at the margin.
  const Span Code = find_if_not(Source.tokensIn(Site.Text),
                                std::mem_fn(&RawToken::IsInDirective))
                        ->Text;
  const bool StartsLine = Source.startsLine(Site.Text);
  const std::string Break =
      "\n" + Source.indentOf(Code).str() +
      (StartsLine || !Site.Owner ? "" : Source.levelIn(Code.File));
  std::string Opening = Site.Owner ? " {" : "", Closing;
  for (const std::string &Line : Before)
    Opening += Break + Line;
  for (const std::string &Line : After)
    Closing += Break + Line;
  if (Site.Owner)
    Closing += "\n" + Source.indentOf(Site.Owner).str() + "}";
  const Span Previous = Source.before(Site.Text).Text;
  const Span Gap = between(Previous, Site.Text);
  if (Site.Owner && Source.of(Gap).trim().empty())
    Out.replace(StartsLine ? Gap.start() : Gap,
                Opening + (StartsLine ? "" : Break));
  else if (!Opening.empty())
    Out.replace(Site.Text.start(), StringRef(Opening).ltrim() + Break);
  if (!Closing.empty())
    Out.replace(Source.endOfLine(Site.Text), Closing);
}

static bool hasWord(StringRef Text, StringRef Word) {
  auto IsInName = [](char C) { return clang::isAsciiIdentifierContinue(C); };
  for (; !Text.empty(); Text = Text.drop_while(IsInName).drop_until(IsInName))
    if (Text.take_while(IsInName) == Word)
      return true;
  return false;
}

/// By tokens, since a constant that was folded leaves no node.
static bool losesAllUses(const Workspace &W, const Function &In,
                         const Variable &V, ArrayRef<Span> Gone) {
  bool LosesSome = false;
  for (const RawToken &Each : W.Source.tokensIn(In.body().Text)) {
    if (Each.Text == V.NameText || W.Source.of(Each.Text) != V.Name)
      continue;
    if (!isWithin(Gone, Each.Text))
      return false;
    LosesSome = true;
  }
  return LosesSome && !isWithin(Gone, V.NameText) &&
         all_of(W.Uses.seenFrom(In.body(), V.Symbol), [&](const Node *Use) {
           return Use->is(Op::Declare) || isWithin(Gone, Use->Text);
         });
}

bool isHarmless(const Workspace &W, const Node &N, unsigned Depth) {
  constexpr unsigned DeepestCall = 4;
  return all_of(N.subtree(), [&](const Node &Part) {
    if (Part.is(Op::Call) || Part.is(Op::Construct)) {
      const auto Callees = W.Flow.calleesOf(Part);
      return Depth < DeepestCall && !Callees.empty() &&
             all_of(
                 Callees,
                 [&](const Function *F) {
                   return isHarmless(W, F->body(), Depth + 1);
                 });
    }
    if (Part.is(Op::Opaque))
      return Part.is(Effect::None) || Part.is(Effect::Unrelated) ||
             (Part.is(Purpose::Bookkeeping) && Part.has(Keeps)) ||
             (Part.is(Effect::Operands) && Part.Size > 1 &&
              all_of(Part.children(), [](const Node &Passed) {
                return Passed.has(Node::ReadOnly);
              }));
    return (Part.is(Op::Assign) && Part.has(Node::Initializes)) ||
           !is_contained({Op::Assign, Op::Update, Op::Launch, Op::Barrier,
                          Op::Allocate, Op::Atomic, Op::Copy, Op::Fill,
                          Op::Release},
                         Part.Kind);
  });
}

/// An object's destructor may be what it is there for.
static bool canGoUnevaluated(const Workspace &W, const Node &Value) {
  return isPure(Value) ||
         (isHarmless(W, Value) && none_of(Value.subtree(), [](const Node &N) {
            return N.is(Op::Construct) || N.is(Op::Opaque);
          }));
}

void dropUnusedVariables(const Function &In, std::vector<Span> Gone,
                         StringRef Added, bool OnlyMarks, FixBuilder &Out) {
  const Workspace &W = Out.W;
  auto IsUnused = [&](const Variable *V) {
    return V && !hasWord(Added, V->Name) && losesAllUses(W, In, *V, Gone);
  };
  // A later declaration may hold the last use of an earlier one.
  for (const Node &N : reverse(In.Nodes)) {
    if (!N.is(Op::Declare) || !IsUnused(W.P.variable(N.Ref)))
      continue;
    const Span Statement = statementAround(W, N);
    if (!Statement || Statement.Begin != N.Text.Begin)
      continue;
    const bool IsAlone = &bracesAround(W, N) == N.parent();
    if (OnlyMarks || !IsAlone ||
        (N.Size > 1 && !canGoUnevaluated(W, N.child(0)))) {
      Out.replace(Statement.start(), "[[maybe_unused]] ");
    } else {
      Out.removeStatement(Statement);
      Gone.push_back(Statement);
    }
  }
  for (const Id Parameter :
       drop_begin(In.Parameters, In.firstDeclaredParameter()))
    if (const Variable *V = W.P.variable(Parameter); IsUnused(V))
      Out.replace(V->Text.start(), "[[maybe_unused]] ");
}

} // namespace kerf
