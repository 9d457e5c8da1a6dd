#include "lib/Refactor/Expressions.h"
#include "lib/Analysis/Flow/Effects.h"
#include "lib/Build/Build.h"

namespace kerf {

namespace tok = clang::tok;

std::string operandText(const Workspace &W, const Node &Value) {
  const SourceText &Source = W.Source;
  const std::string Text = Source.flattened(Value.Text);
  const Node &Bare = Value.unconverted();
  // A macro may lack the parentheses around its body.
  const bool IsOneWord =
      Source.tokensIn(Value.Text).size() == 1 &&
      all_of(W.P.macrosUsedAt(Value.Text), [&](Span Definition) {
        return Definition &&
               (Source.tokensIn(Definition).size() == 2 ||
                Source.isParenthesized(spanning(
                    Source.tokensIn(Definition).drop_front().front().Text,
                    Definition)));
      });
  const bool IsPostfix =
      Bare.Text == Value.Text &&
      (Bare.is(Op::Load) || Bare.is(Op::Call) || Bare.is(Op::Opaque) ||
       Bare.is(Op::Extent) || Bare.Kind >= Op::ThreadIndex) &&
      Text.front() != '*' && Text.front() != '(';
  return IsOneWord || IsPostfix || Source.isParenthesized(Value.Text)
             ? Text
             : "(" + Text + ")";
}

std::string localName(const Workspace &W, Span Near, const Twine &Wanted) {
  std::string Name = Wanted.str();
  for (unsigned Suffix = 2; W.Source.find(W.Source.whole(Near.File), Name);
       ++Suffix)
    Name = (Wanted + Twine(Suffix)).str();
  return Name;
}

StringRef spelledTypeOf(const Workspace &W, const Node &Value) {
  if (Value.is(Op::Binary) || Value.is(Op::Unary) || Value.is(Effect::None)) {
    for (const Node &Operand : Value.children())
      if (const StringRef Name =
              Operand.Repr == Value.Repr ? spelledTypeOf(W, Operand) : "";
          !Name.empty())
        return Name;
    return {};
  }
  const Node &Place = Value.is(Op::Load) ? Value.child(0) : Value;
  const Variable *V = Place.isPlace() ? baseOf(W, Place) : nullptr;
  const bool IsDirect =
      Place.is(Op::Variable) ||
      (Place.is(Op::Element) && Place.detail<Indexing>() == Indexing::Plain &&
       Place.child(0).Size == 2);
  if (!V || !IsDirect || !V->Owner || V->has(Variable::Deduced) ||
      !V->NameText || V->Text.Begin >= V->NameText.Begin)
    return {};
  const auto Words =
      filter_to_vector(W.Source.tokensIn(between(V->Text.start(), V->NameText)),
                       [&](const RawToken &Each) {
                         return !is_contained({"const", "__restrict__",
                                               "__restrict", "__shared__", "&"},
                                              W.Source.of(Each.Text));
                       });
  // The alias of a pointer's or an array's type is no number's.
  const bool ShowsPointer =
      !Place.is(Op::Element) || V->has(Variable::Reference) ||
      (V->Length != 0 && W.Source.after(V->NameText).is(tok::l_square)) ||
      (Words.size() > 1 && Words[1].is(tok::star));
  const bool IsPlain = !Words.empty() && Words[0].is(tok::raw_identifier) &&
                       (Words.size() == 1 || Words[1].is(tok::star) ||
                        Words.back().is(tok::comma));
  return IsPlain && ShowsPointer ? W.Source.of(Words[0].Text) : "";
}

Verdict staysFloat(const Workspace &W, const Node &Value) {
  return spelledTypeOf(W, Value) == "float" ||
                 W.Source.unseenUsesOf("double").empty()
             ? Verdict::proved()
             : Verdict::assumes("these values are floats in every build");
}

bool isOnlyDeviceCode(const Workspace &W, const Function &F) {
  if (const Node *Closure = W.Uses.closureOf(F))
    return isOnlyDeviceCode(W, W.P.functionOf(*Closure));
  // A macro may stand for the attribute in this build alone.
  return F.has(Function::OnlyForDevice) &&
         all_of(W.Uses.twinsOf(F),
                [](const Function *Twin) { return !(Twin->Targets & Cpu); }) &&
         any_of(W.P.declarations(F), [&](const Declaration &D) {
           return D.Head && (W.Source.find(D.Head, "__global__") ||
                             W.Source.find(D.Head, "__device__"));
         });
}

bool usesFastMath(const Workspace &W, Kernel In) {
  return In.Body->GpuJob &&
         any_of(W.P.build().Jobs[*In.Body->GpuJob].Device.Options,
                [](StringRef Option) {
                  return Option.ltrim('-') == "use_fast_math";
                });
}

} // namespace kerf
