#include "passes/launch/Streams.h"
#include "lib/Analysis/Flow/Structure.h"

namespace kerf::launch {

/// Whether each path through \p Region, from \p First on, meets one of \p Uses.
static bool alwaysMeets(const Node &Region, const Node *First,
                        ArrayRef<const Node *> Uses) {
  for (const Node &N : Region.subtree()) {
    if (&N < First)
      continue;
    if (N.is(Op::Return) || N.is(Op::Break) || N.is(Op::Continue) ||
        N.is(Effect::Trap))
      return false;
    if (&regionOf(N) == &Region &&
        (is_contained(Uses, &N) || (N.is(Op::If) && &N != &Region &&
                                    alwaysMeets(N.child(1), First, Uses) &&
                                    alwaysMeets(N.child(2), First, Uses))))
      return true;
  }
  return false;
}

/// Whether \p Pointer is a stream in the instance of \p Guard.
static bool addElements(const Workspace &W, const Node &Guard, Id Pointer,
                        Stream &Into) {
  const Node &Test = Guard.child(0), &Then = Guard.child(1),
             &Body = W.P.functionOf(Guard).body();
  const bool Encloses = Test.is(Operator::Less);
  SmallVector<const Node *> Elements;
  for (const Node *Use : W.Uses.seenFrom(Body, Pointer)) {
    const Node &Read = *Use->parent(), &Element = *Read.parent();
    if (!Read.is(Op::Load) || Read.position() != 0 ||
        !Element.is(Op::Element) || Element.numChildren() != 2 ||
        !Element.isSpelled() ||
        loadedVariable(Element.child(1)) != loadedVariable(Test.child(0)) ||
        !(Encloses ? Then.contains(Element)
                   : &Element > &Guard.subtree().back()))
      return false;
    const Node &User = *Element.parent();
    const bool Writes =
        (User.is(Op::Assign) || User.is(Op::Update)) && Element.position() == 0;
    const StringRef Text = W.Source.of(Element.Text);
    if (!(Writes || User.is(Op::Load)) || !isNumber(User.Repr) ||
        Element.Ref > sizeof(double) || !Text.starts_with(Into.Name) ||
        !Text.ends_with("]") || Text.contains('\n'))
      return false;
    Into.IsWritten |= Writes;
    Into.Elements.insert(Element.Text);
    Elements.push_back(&Element);
  }
  return !StringRef(W.P.variable(Pointer)->TypeName).contains("volatile") &&
         alwaysMeets(Encloses ? Then : Body,
                     Encloses ? &Then : &Guard.subtree().back() + 1, Elements);
}

std::vector<Stream>
streamsOf(const TunedKernel &Of,
          function_ref<const Node &(const Instance &)> GuardOf) {
  std::vector<Stream> All;
  for (const auto [Position, Symbol] : enumerate(Of.F.Parameters))
    if (Stream Own{Of.W.P.variable(Symbol)->Name};
        Of.W.P.variable(Symbol)->Repr == Scalar::Pointer &&
        all_of(Of.Instances, [&](const Instance &Each) {
          return addElements(Of.W, GuardOf(Each),
                             Each.Body->Parameters[Position], Own);
        }))
      All.push_back(std::move(Own));
  return All;
}

} // namespace kerf::launch
