#include "passes/checks/runtime-constant/EmbedConstant.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Declarations.h"
#include "lib/Refactor/OtherTargets.h"
#include "lib/Refactor/Statements.h"

namespace tok = clang::tok;

namespace kerf {

const Variable *variableIn(const Program &P, const Node &Expression) {
  const Node *N = &Expression;
  while (N->numChildren() == 1 &&
         is_contained({Op::Convert, Op::Constant, Op::Load, Op::AddressOf,
                       Op::Temporary, Op::Element, Op::Decay},
                      N->Kind))
    N = &N->child(0);
  const Variable *V = N->is(Op::Variable) ? P.variable(N->Ref) : nullptr;
  return V && !V->TypeName.empty() ? V : nullptr;
}

std::string ConstantEmbedder::Spelled::as(Scalar Type) const {
  if (Type == Repr)
    return Text;
  return formatv("static_cast<{0}>({1})", typeNameOf(Type), Text);
}

bool ConstantEmbedder::embedCarrier() {
  if (!Carrier.NameText || Carrier.TypeName.empty())
    return false;
  return Carrier.Kind == Storage::Parameter ? embedParameter()
                                            : embedVariable();
}

bool ConstantEmbedder::embedParameter() {
  const ArrayRef<const Function *> Owners = W.P.bodies(Carrier.Owner);
  const Node &Body = Owners.front()->body();
  // A constructor's initialisers would not see a constant in its body.
  if (!Carrier.DeclaratorEnd || Carrier.has(Variable::Pack) ||
      !Body.isSpelled() || !W.Source.of(Body.Text).starts_with("{") ||
      any_of(W.Uses.ofTwins(Carrier), [&](const Node *Mention) {
        return !Body.Text.contains(Mention->Text) || !isOnlyRead(*Mention);
      }))
    return false;
  if (const std::optional<ParameterSites> Passed = sitesOf(W, Carrier)) {
    Passed->remove(Out);
    for (const ParameterSites::Passed &Each : Passed->Calls)
      Drops.push_back({Each.Argument});
  } else {
    Out.replace(Carrier.NameText, "/*" + Carrier.Name + "*/");
  }
  dropCapturesOf(Carrier, Out);
  const Span Brace = W.Source.after(Body.Text.start()).Text;
  const RawToken First = W.Source.after(Brace);
  // A directive must keep its line, and is not indented as code is.
  const ArrayRef<RawToken> Code =
      W.Source.tokensIn(spanning(Brace.end(), Body.Text));
  const std::string Break = W.Source.breakAt(
      std::ranges::find(Code, false, &RawToken::IsInDirective)->Text);
  const StringRef Gap = W.Source.of(between(Brace, First.Text));
  // A comment on the line of the brace stays there.
  const StringRef Tail =
      Gap.contains('\n') ? Gap.split('\n').first.rtrim() : "";
  const uint32_t At = Brace.End + (Tail.contains("/*") ? 0 : Tail.size());
  Sites.push_back({Brace, [=, this](const Spelled &Constant) {
                     Out.replace({Brace.File, At, At},
                                 formatv("{0}constexpr {1} {2} = {3};", Break,
                                         typeTextOf(W, Carrier), Carrier.Name,
                                         Constant.Text));
                   }});
  return true;
}

/// `.name = value` for the value, if it has a designator.
static Span withDesignator(const SourceText &Source, Span Value) {
  RawToken Previous = Source.before(Value);
  if (Previous.is(tok::equal))
    Previous = Source.before(Previous.Text);
  const RawToken Dot = Source.before(Previous.Text);
  return Previous.is(tok::raw_identifier) && Dot.is(tok::period)
             ? spanning(Dot.Text, Value)
             : Value;
}

bool ConstantEmbedder::removeWrite(const Node &Mention) {
  if (Mention.is(Op::Declare) || Mention.is(Op::Member)) {
    if (Mention.Size == 1 || Mention.child(0).is(Op::Zero))
      return true;
    if (Mention.is(Op::Member) && Mention.isSpelled())
      Out.removeItem(withDesignator(W.Source, Mention.Text));
    Drops.push_back({&Mention.child(0)});
    return !Mention.has(Node::InMacro);
  }
  const Node *Target = &Mention;
  while (is_contained({Op::Decay, Op::Element, Op::AddressOf, Op::Convert},
                      Target->parent()->Kind) &&
         Target->position() == 0)
    Target = Target->parent();
  const Node &Write = *Target->parent();
  if ((!Write.is(Op::Assign) && !Write.is(Op::Copy)) ||
      Target->position() != 0 || !isPure(*Target))
    return false;
  Drops.push_back(
      {&Write.child(1), /*WasStored=*/!Write.has(Node::Initializes)});
  if (Write.has(Node::Initializes)) {
    if (Write.isSpelled())
      Out.removeItem(Write.Text);
    return !Write.has(Node::InMacro);
  }
  // The upload may be what other streams, or the host's reads, wait behind.
  if (Write.is(Op::Copy) &&
      Write.detail<Ordering>() == Ordering::DefaultQueue &&
      (W.P.has(MakesStream) || W.P.has(PinsMemory))) {
    if (Write.isSpelled())
      Out.replace(Write.Text,
                  runtimeNameFor(W, Write.Text, "StreamSynchronize(0)"));
    return Write.isSpelled();
  }
  const Span Statement = statementThatIs(W, Write);
  if (Statement)
    Out.removeStatement(Statement);
  return static_cast<bool>(Statement);
}

bool ConstantEmbedder::embedVariable() {
  const bool IsField = Carrier.Kind == Storage::Field;
  // Bytes that are written out, or counted, must keep their layout.
  if (Carrier.Length > 1 ||
      (IsField &&
       (Carrier.Length != 0 ||
        any_of(W.Uses.twinsOf(Carrier),
               [&](const Variable *Twin) {
                 return W.P.isMeasured(Twin->Owner);
               }) ||
        any_of(cellsCarriedBy(W, Carrier), std::mem_fn(&Cell::IsExposed)))))
    return false;
  bool NeedsAddress = false;
  for (const Node *Mention : W.Uses.ofTwins(Carrier)) {
    const bool IsPlace = Mention->isPlace();
    if (IsPlace && isLoaded(*Mention))
      continue;
    // Device code cannot take the address of a static member.
    if (IsPlace && !IsField && isOnlyRead(*Mention))
      NeedsAddress = true;
    else if (!removeWrite(*Mention))
      return false;
  }
  const Span Initializer = declareConstexpr(Carrier, Out);
  if (!Initializer)
    return false;
  if (IsField)
    requireClassUsesSeen(Carrier, Out);
  if (!NeedsAddress)
    dropCapturesOf(Carrier, Out);
  if (Initializer.End != Initializer.Begin)
    Out.replace(Initializer, "");
  IsNameable = Carrier.Length == 0 && !NeedsAddress &&
               (IsField ? Carrier.has(Variable::Public) : !Carrier.Owner);
  Sites.push_back({Carrier.NameText, [=, this](const Spelled &Constant) {
                     const std::string Text = Carrier.has(Variable::Deduced)
                                                  ? Constant.as(Value.Repr)
                                                  : Constant.Text;
                     Out.replace(Initializer.start(), Carrier.Length
                                                          ? " = {" + Text + "}"
                                                          : " = " + Text);
                   }});
  return true;
}

bool ConstantEmbedder::embedInReads(ArrayRef<const Node *> Reads) {
  for (const Node *Read : Reads) {
    if (!Read->isSpelled() || !isPure(*Read) ||
        Carrier.has(Variable::Enumeration))
      return false;
    Sites.push_back({Read->Text, [=, this](const Spelled &Constant) {
                       // A reference must not bind to the constant itself,
                       // which has no address on the device.
                       const Spelled Copy{Constant.Text};
                       Out.replace(Read->Text,
                                   (Read->is(Op::Load) && isNumber(Read->Repr)
                                        ? Constant
                                        : Copy)
                                       .as(Value.Repr));
                     }});
  }
  return !Reads.empty();
}

bool ConstantEmbedder::isUnused(const Variable &V) const {
  const Span Scope =
      between(V.NameText, W.P.bodies(V.Owner)[0]->body().Text.end());
  // A constant may also be named where no node shows, as in an array's size.
  for (Span Rest = Scope; const Span Name = W.Source.find(Rest, V.Name);
       Rest.Begin = Name.End)
    if (!Out.removes(Name) &&
        !is_contained({tok::period, tok::arrow, tok::coloncolon},
                      W.Source.before(Name).Kind))
      return false;
  return all_of(W.Uses.ofTwins(V), [&](const Node *Mention) {
    return Mention->is(Op::Declare) || Out.removes(Mention->Text);
  });
}

bool ConstantEmbedder::removeIfUnused(const Dropped &Use) {
  const Variable *V = variableIn(W.P, *Use.Expression);
  if (!V || !V->NameText || V->Kind == Storage::Static)
    return false;
  if (Out.removes(V->NameText))
    return true;
  if (!isUnused(*V))
    return false;
  const bool WasStored = Use.WasStored;
  if (V->Kind == Storage::Parameter) {
    const std::optional<ParameterSites> Passed = sitesOf(W, *V);
    if (!Passed || WasStored)
      return false;
    Passed->remove(Out);
    for (const ParameterSites::Passed &Each : Passed->Calls)
      Drops.push_back({Each.Argument});
    return true;
  }
  for (const Node *Mention : W.Uses.ofTwins(*V)) {
    if (!Mention->is(Op::Declare) || Mention->Size == 1)
      continue;
    const Span Statement = statementAround(W, *Mention);
    if (!V->has(Variable::StandsAlone) || !Statement ||
        Statement.Begin != V->Text.Begin || W.Source.hasDirective(Statement))
      return false;
    Out.removeStatement(Statement);
    Drops.push_back({&Mention->child(0), WasStored});
  }
  return true;
}

bool ConstantEmbedder::finish(ArrayRef<const Cell *> Cells) {
  // Each removal may leave another variable unused.
  for (bool Changed = true; std::exchange(Changed, false);)
    // NOLINTNEXTLINE(modernize-loop-convert): Drops grows.
    for (size_t Next = 0; Next != Drops.size(); ++Next)
      if (!Drops[Next].IsSettled && removeIfUnused(Dropped(Drops[Next])))
        Changed = Drops[Next].IsSettled = true;
  if (!guardDropped())
    return false;

  const Provenance From = provenanceOf(W, Cells, [&](const Variable &Named) {
    return Named.Kind == Storage::Static && !Named.Owner &&
           !Named.has(Variable::Nested) && isVisible(Named.NameText);
  });
  for (const Cell *C : From.Cells)
    for (const Variable *V : {C->Declared, C->root().Declared}) {
      // The object around a field stays, whatever becomes of its fields.
      const SaveAndRestore Around(Out.OnlyRelies, V != C->Declared);
      if (V && !V->has(Variable::Constexpr))
        requireAllUsesSeen(*V, Out);
    }
  const std::optional<Spelled> Constant = spell(From);
  if (!Constant)
    return false;
  for (const Site &Each : Sites)
    Each.Make(*Constant);
  return true;
}

} // namespace kerf
