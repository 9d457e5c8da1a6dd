// Makes a value a constant expression along the way that it already takes:
// variables become constexpr, and parameters become template parameters. The
// number stays where it is, and so stays the one source of truth.

#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Declarations.h"
#include "passes/checks/runtime-constant/MakeConstant.h"

namespace tok = clang::tok;

namespace kerf {
namespace {

class Promoter {
public:
  explicit Promoter(FixBuilder &Out) : W(Out.W), Out(Out) {}

  bool promote(const Variable &V);

private:
  bool promote(const Node &Expression);
  bool promoteVariable(const Variable &V);
  bool promoteParameter(const Variable &V);
  bool addTemplateParameter(const Declaration &D, StringRef Parameter);
  bool addTemplateArgument(const ParameterSites::Passed &Site,
                           StringRef Callee);
  bool needsNoAddress(const Variable &V) const;

  const Workspace &W;
  FixBuilder &Out;
  std::set<Span> Met;
  /// A function takes one new template parameter in one fix.
  std::set<Span> Templates;
};

} // namespace

bool Promoter::promote(const Node &N) {
  switch (N.Kind) {
  case Op::Constant:
    return true;
  case Op::Variable: {
    const Variable *V = W.P.variable(N.Ref);
    return V && promote(*V);
  }
  case Op::Element:
    if (N.numChildren() != 1)
      return false;
    [[fallthrough]];
  case Op::Load:
  case Op::AddressOf:
  case Op::Temporary:
  case Op::Convert:
  case Op::Unary:
  case Op::Select:
    break;
  case Op::Binary:
    if (N.is(Operator::Min) || N.is(Operator::Max))
      return false;
    break;
  default:
    return false;
  }
  return all_of(N.children(), [&](const Node &Part) { return promote(Part); });
}

bool Promoter::promote(const Variable &V) {
  if (V.has(Variable::Constexpr) || !Met.insert(V.NameText).second)
    return true;
  if (V.TypeName.empty() ||
      !all_of(W.Uses.twinsOf(V), [&](const Variable *Twin) {
        return W.Uses.isSetOnce(Twin->Symbol);
      }))
    return false;
  requireAllUsesSeen(V, Out);
  return V.Kind == Storage::Parameter ? promoteParameter(V)
                                      : promoteVariable(V);
}

/// Whether a number would do wherever \p V is named, as it does for a reference
/// to const.
bool Promoter::needsNoAddress(const Variable &V) const {
  return all_of(W.Uses.ofTwins(V), [&](const Node *Mention) {
    return !Mention->is(Op::Variable) || isLoaded(*Mention) ||
           (Mention->parent()->has(Node::ReadOnly) &&
            Mention->parent()->Text == Mention->Text);
  });
}

bool Promoter::promoteVariable(const Variable &V) {
  const std::vector<const Node *> Mentions = W.Uses.ofTwins(V);
  if (V.Kind == Storage::Field)
    return false;
  for (const Node *Mention : Mentions)
    if (Mention->is(Op::Declare) &&
        (Mention->Size == 1 || Mention->child(0).has(Node::Implicit) ||
         !promote(Mention->child(0))))
      return false;
  if (all_of(Mentions, [](const Node *Mention) {
        return Mention->is(Op::Declare) || isLoaded(*Mention);
      }))
    dropCapturesOf(V, Out);
  return static_cast<bool>(declareConstexpr(V, Out));
}

bool Promoter::addTemplateParameter(const Declaration &D, StringRef Parameter) {
  if (!D.has(Declaration::CanBeTemplate) || !D.Head)
    return false;
  if (D.FirstTemplateParameter) {
    Out.replace(D.FirstTemplateParameter.start(), Parameter + ", ");
    return W.Source.before(D.FirstTemplateParameter).is(tok::less);
  }
  // The head may begin earlier than it seems: with an attribute in brackets, an
  // empty macro, or a specifier that only some configurations have.
  const RawToken Previous = W.Source.before(D.Head);
  const StringRef Word = W.Source.of(Previous.Text);
  if (W.Source.hasDirective(D.Head) ||
      (Previous.IsInDirective
           ? Word == "endif" &&
                 !W.Source.of(between(Previous.Text, D.Head)).contains("\n\n")
           : !is_contained({tok::eof, tok::semi, tok::l_brace, tok::r_brace},
                           Previous.Kind)))
    return false;
  Out.replace(D.Head.start(),
              "template <" + Parameter + ">" + W.Source.breakAt(D.Head));
  return true;
}

bool Promoter::addTemplateArgument(const ParameterSites::Passed &Site,
                                   StringRef Callee) {
  const auto &[Call, Argument] = Site;
  const Span Name =
      W.Source.find(spanning(Call->Text, Argument->Text.start()), Callee);
  const Node &Bare = Argument->unconverted();
  if (!Name || Argument->has(Node::Implicit) || isFloating(Bare.Repr) ||
      !promote(*Argument))
    return false;
  std::string Text = W.Source.flattened(Argument->Text);
  if (StringRef(Text).contains('>'))
    Text = "(" + Text + ")";
  const RawToken Next = W.Source.after(Name);
  // A macro that takes the kernel would split its template arguments at a
  // comma.
  const bool IsMacroArgument =
      Call->has(Node::InMacro) &&
      W.Source.before(W.Source.before(Name).Text).Text.Begin ==
          Call->Text.Begin;
  if (IsMacroArgument && Next.is(tok::comma) &&
      !StringRef(Text).contains(',')) {
    Out.replace(Name.end(), "<" + Text + ">");
    return true;
  }
  if (Next.is(tok::less))
    Out.replace(
        Next.Text.end(),
        Text + (W.Source.of(W.Source.after(Next.Text).Text).starts_with(">")
                    ? ""
                    : ", "));
  else
    Out.replace(Name.end(), "<" + Text + ">");
  return !(IsMacroArgument && Next.is(tok::less)) &&
         is_contained(
             {tok::less, tok::lessless, tok::lesslessless, tok::l_paren},
             Next.Kind);
}

bool Promoter::promoteParameter(const Variable &V) {
  const std::optional<ParameterSites> Sites = sitesOf(W, V);
  const bool IsFloating = V.TypeName == "float" || V.TypeName == "double";
  if (!Sites || IsFloating || !needsNoAddress(V) ||
      !Templates.insert(Sites->Bodies.front()->NameText).second)
    return false;
  const std::string Parameter = typeTextOf(W, V) + " " + V.Name;
  for (const Declaration *D : make_first_range(Sites->Declarations))
    if (!addTemplateParameter(*D, Parameter))
      return false;
  for (const ParameterSites::Passed &Site : Sites->Calls) {
    const Function &Caller = W.P.functionOf(*Site.Call);
    const bool SeesBody = all_of(Caller.Jobs, [&](unsigned Job) {
      return any_of(Sites->Bodies, [&](const Function *Body) {
        return binary_search(Body->Jobs, Job);
      });
    });
    if (!SeesBody || is_contained(Sites->Bodies, &Caller) ||
        !addTemplateArgument(Site, Sites->Declarations.front().first->Name))
      return false;
  }
  Sites->remove(Out);
  dropCapturesOf(V, Out);
  return true;
}

bool promote(const Variable &Carrier, FixBuilder &Out) {
  return Promoter(Out).promote(Carrier);
}

} // namespace kerf
