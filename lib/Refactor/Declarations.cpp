#include "lib/Refactor/Declarations.h"

using namespace llvm;

namespace tok = clang::tok;

namespace kerf {

bool isLoaded(const Node &Mention) {
  const Node &User = *Mention.parent();
  const Node &Outer = User.parent() ? *User.parent() : User;
  const bool IsElement = User.is(Op::Decay) && Outer.is(Op::Element);
  const bool IsReferent = User.is(Op::Load) && User.Repr == Scalar::Pointer &&
                          Outer.is(Op::Element);
  return (IsElement || IsReferent ? *Outer.parent() : User).is(Op::Load);
}

static bool isInLoopHead(const Workspace &W, const Variable &V) {
  return V.Kind == Storage::Local && W.Source.before(V.Text).is(tok::l_paren);
}

/// Device code may read a plain constexpr scalar, but not take its address.
static bool needsNoMemory(const Workspace &W, const Variable &V) {
  return V.Length == 0 && all_of(W.Uses.ofTwins(V), [](const Node *Mention) {
           return !Mention->is(Op::Variable) || isLoaded(*Mention) ||
                  Mention->parent()->is(Op::Assign) ||
                  (Mention->parent()->parent() &&
                   Mention->parent()->parent()->is(Op::Copy));
         });
}

/// Edits the specifiers that stand before the first declarator.
static void respecify(const Variable &V, Span Specifiers, StringRef Added,
                      FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  if (V.Kind == Storage::Static && !Source.hasDirective(Specifiers) &&
      needsNoMemory(Out.W, V))
    for (const StringRef Space : {"__constant__", "__device__", "__managed__"})
      if (const Span Word = Source.find(Specifiers, Space))
        Out.removeWords(Word);
  const Span Const = Source.find(Specifiers, "const");
  if (Const && Const.Begin < V.TypeText.Begin)
    return Out.replace(Const, Added);
  if (Const)
    Out.removeWords(Const);
  Out.replace(V.TypeText.start(), Added + " ");
}

Span declareConstexpr(const Variable &V, FixBuilder &Out) {
  const Workspace &W = Out.W;
  const SourceText &Source = W.Source;
  if (!V.Text || !V.TypeText || !V.DeclaratorEnd || V.has(Variable::Nested) ||
      V.has(Variable::Reference) || V.has(Variable::Redeclared) ||
      isInLoopHead(W, V) || Source.find(V.Text, "thread_local"))
    return {};
  RawToken Next = Source.after(V.Text);
  if (Next.is(tok::r_paren))
    Next = Source.after(Next.Text);
  const RawToken Previous = Source.before(V.NameText);
  const bool IsFirst = !Previous.is(tok::comma), IsLast = !Next.is(tok::comma);
  const Span Specifiers = spanning(V.Text, V.TypeText);
  if ((IsLast && !Next.is(tok::semi)) ||
      (!(IsFirst && IsLast) && Source.hasDirective(Specifiers)))
    return {};

  const StringRef Added =
      V.Kind == Storage::Field ? "static constexpr" : "constexpr";
  // A declarator in a list is cut out of it at the commas.
  auto Cut = [&](const RawToken &Comma) {
    const Span Gap = between(Comma.Text, Source.after(Comma.Text).Text);
    return Source.of(Gap).trim().empty() ? spanning(Comma.Text, Gap)
                                         : Comma.Text;
  };
  const std::string Break = ";" + Source.breakAt(V.Text);
  if (IsFirst) {
    respecify(V, spanning(V.Text, V.NameText.start()), Added, Out);
  } else {
    const bool KeepsSpace = V.Kind == Storage::Static && !needsNoMemory(W, V);
    const Span Kept = KeepsSpace ? Specifiers : V.TypeText;
    Out.replace(Cut(Previous),
                Break + Added + " " + Source.flattened(Kept) + " ");
  }
  if (!IsLast)
    Out.replaceByDefault(Cut(Next), Break + Source.flattened(Specifiers) + " ");
  return {V.Text.File, V.DeclaratorEnd,
          std::max(V.DeclaratorEnd, Source.before(Next.Text).Text.End)};
}

void ParameterSites::remove(FixBuilder &Out) const {
  for (const Span Parameter : make_second_range(Declarations))
    Out.removeItem(Parameter);
  for (const Passed &Each : Calls)
    if (!Each.Argument->has(Node::Implicit))
      Out.removeItem(Each.Argument->Text);
}

static bool isItemOf(const Workspace &W, const Node &Argument,
                     const Node &Call) {
  // A library's macro for a launch passes each argument once.
  const ArrayRef<Span> Macros = W.P.macrosUsedAt(Call.Text);
  const bool IsByLibrary = Call.is(Op::Launch) && !Macros.empty() &&
                           none_of(Macros, [](Span Definition) {
                             return static_cast<bool>(Definition);
                           });
  return (Call.isSpelled() || IsByLibrary) && Argument.isSpelled() &&
         Call.Text.contains(Argument.Text) &&
         is_contained({tok::l_paren, tok::l_brace, tok::comma},
                      W.Source.before(Argument.Text).Kind) &&
         is_contained({tok::r_paren, tok::r_brace, tok::comma},
                      W.Source.after(Argument.Text).Kind);
}

/// Whether the type of a parameter names one of its function's template's.
static bool isDependent(const Workspace &W, const Declaration &D,
                        const Variable &Parameter) {
  const Span Template = spanning(D.FirstTemplateParameter, D.Head.start());
  return any_of(W.Source.tokensIn(Parameter.TypeText), [&](const RawToken &T) {
    const Span Named = W.Source.find(Template, W.Source.of(T.Text));
    return Named && T.is(tok::raw_identifier) &&
           is_contained({tok::comma, tok::greater, tok::equal},
                        W.Source.after(Named).Kind);
  });
}

static bool canLoseParameter(const Workspace &W, const Function &F) {
  // `T x(1);` would become a function's declaration.
  const bool NeedsOne =
      F.has(Function::Constructor) && F.Parameters.size() == 2;
  return !F.has(Function::Virtual) && !F.has(Function::Lambda) && !NeedsOne &&
         !W.Flow.hasUnseenCallers(F) && W.Uses.addressesOf(F).empty();
}

static bool addSites(const Workspace &W, const Function &F,
                     const Variable &Parameter, ParameterSites &Sites) {
  const size_t Position =
      find(F.Parameters, Parameter.Symbol) - F.Parameters.begin();
  const size_t Declared = Position - F.firstDeclaredParameter();
  if (!canLoseParameter(W, F) || Position == F.Parameters.size() ||
      any_of(ArrayRef(F.Parameters).take_front(Position + 1), [&](Id Symbol) {
        return W.P.variable(Symbol)->has(Variable::Pack);
      }))
    return false;
  Sites.Bodies.push_back(&F);
  for (const Declaration &D : W.P.declarations(F)) {
    const StringRef Name = D.Name;
    if (Declared >= D.Parameters.size() || !D.Parameters[Declared] ||
        D.has(Declaration::HasShorterOverload) ||
        (Name.starts_with("operator") && Name != "operator()") ||
        (D.NameText == F.NameText && isDependent(W, D, Parameter)))
      return false;
    Sites.Declarations.emplace_back(&D, D.Parameters[Declared]);
  }
  for (const Node *Call : W.Flow.callersOf(F)) {
    const Node &Argument = *std::next(argumentsOf(*Call).begin(),
                                      Position - Call->is(Op::Construct));
    const bool IsDefault =
        Argument.is(Op::Convert) && Argument.has(Node::Implicit);
    if (!IsDefault && !isItemOf(W, Argument, *Call))
      return false;
    Sites.Calls.push_back({Call, &Argument});
  }
  return true;
}

std::optional<ParameterSites> sitesOf(const Workspace &W,
                                      const Variable &Parameter) {
  ParameterSites Sites;
  for (const Variable *Twin : W.Uses.twinsOf(Parameter))
    for (const Function *F : W.P.bodies(Twin->Owner))
      if (!addSites(W, *F, *Twin, Sites))
        return std::nullopt;
  // One call in a template may lead to other functions in other instances.
  for (const auto &[Call, Argument] : Sites.Calls)
    for (const Function *Caller : W.Uses.twinsOf(W.P.functionOf(*Call)))
      for (const Node &N : Caller->Nodes)
        if (N.Kind == Call->Kind && N.Text == Call->Text &&
            none_of(Sites.Calls,
                    [&](const auto &Each) { return Each.Call == &N; }))
          return std::nullopt;
  return Sites;
}

std::string typeTextOf(const Workspace &W, const Variable &V) {
  return V.TypeText && !V.has(Variable::Deduced)
             ? W.Source.flattened(V.TypeText)
             : V.TypeName;
}

void dropCapturesOf(const Variable &V, FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  for (const Node *Mention : Out.W.Uses.ofTwins(V))
    if (Mention->is(Op::Variable) && Mention->isSpelled() &&
        Mention->parent()->parent() &&
        Mention->parent()->parent()->is(Op::Closure) &&
        !Source.before(Mention->Text).is(tok::equal))
      Out.removeItem(Mention->Text);
}

} // namespace kerf
