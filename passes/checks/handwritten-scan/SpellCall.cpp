// The text of a call.

#include "lib/Analysis/Flow/Structure.h"
#include "passes/checks/handwritten-scan/ScanCall.h"

using namespace llvm;

namespace kerf::scan {

std::string textOf(const Workspace &W, const Node &N) {
  if (N.Text)
    return W.Source.flattened(N.Text);
  if (!N.is(Op::Field))
    return textOf(W, N.child(0));
  const Node &Object = N.child(0);
  const Variable &Field = *W.P.variable(N.Ref);
  if (Field.has(Variable::Base))
    return textOf(W, Object);
  const std::string Text = textOf(W, Object);
  return (Text.starts_with('*') ? "(" + Text + ")" : Text) + "." + Field.Name;
}

/// With parentheses, unless it binds as a product does or more tightly.
static std::string operand(const Workspace &W, const Node &N) {
  const std::string Text = textOf(W, N);
  const Node &Bare = N.unconverted();
  // A macro may hide any operator.
  const bool IsLoose =
      Bare.is(Op::Constant)
          ? W.Source.tokensIn(N.Text).size() > 1
          : Bare.is(Op::Select) ||
                (Bare.is(Op::Binary) && !Bare.is(Operator::Multiply));
  return IsLoose && !W.Source.isParenthesized(N.Text) ? "(" + Text + ")" : Text;
}

std::string spell(const Workspace &W, const Count &Elements) {
  if (Elements.Factors.size() == 1 && Elements.Scale == 1 && Elements.Plus == 0)
    return textOf(W, *Elements.Factors[0]);
  SmallVector<std::string> Factors;
  if (Elements.Scale != 1 || (Elements.Factors.empty() && !Elements.HasThreads))
    Factors.push_back(itostr(Elements.Scale));
  for (const Node *Factor : Elements.Factors)
    Factors.push_back(operand(W, *Factor));
  if (Elements.HasThreads)
    Factors.emplace_back("blockDim.x");
  return join(Factors, " * ") + (Elements.Plus > 0   ? " + 1"
                                 : Elements.Plus < 0 ? " - 1"
                                                     : "");
}

static std::string pointerTo(const Workspace &W, const Node &N,
                             const RuntimeQueue &In) {
  const Node &Place = N.is(Op::Load) ? N.child(0) : N;
  const Variable *Named =
      W.P.variable(Place.is(Op::Element) ? loadedVariable(Place.child(0))
                   : Place.isPlace()     ? Place.Ref
                                         : 0);
  const bool IsHandle = Named && Named->has(Variable::Handle);
  return IsHandle ? formatv(In.PointerTo, textOf(W, Place)).str()
                  : textOf(W, N);
}

static std::string spell(const Workspace &W, const Array &Elements,
                         const RuntimeQueue &In) {
  return pointerTo(W, *Elements.Base, In) +
         (Elements.Offset ? " + " + operand(W, *Elements.Offset) : "");
}

static std::string addressOfTotal(const Workspace &W, const Call &Made,
                                  const RuntimeQueue &In) {
  if (Made.Sum.FollowsOutput)
    return spell(W, Made.Out, In) + " + " +
           (Made.Length.Factors.size() == 1 && Made.Length.Scale == 1 &&
                    Made.Length.Plus == 0
                ? operand(W, *Made.Length.Factors[0])
                : spell(W, Made.Length));
  const Node &To = *Made.Sum.To;
  std::string Address = To.is(Op::Declare) ? W.P.variable(To.Ref)->Name
                        : To.isPlace()     ? textOf(W, To)
                                           : pointerTo(W, To, In);
  if (To.isPlace() || To.is(Op::Declare))
    Address = Address.starts_with('*') ? Address.substr(1) : "&" + Address;
  if (!Made.Sum.Guard || W.Source.flattened(Made.Sum.Guard->Text) == Address)
    return Address;
  return operand(W, *Made.Sum.Guard) + " ? " + Address + " : nullptr";
}

static bool readsMemory(const Workspace &W, const Node &N) {
  return any_of(N.subtree(), [&](const Node &Part) {
    if (!Part.is(Op::Load))
      return false;
    const Variable *V = Part.child(0).is(Op::Variable)
                            ? W.P.variable(Part.child(0).Ref)
                            : nullptr;
    return !V || V->Space >= Memory::Shared;
  });
}

static std::vector<std::string> spellForValues(const Workspace &W,
                                               const Call &Made) {
  const std::string Value = W.Source.flattened(Made.Value->Text);
  std::vector<std::string> Lines{
      Value + " = kerf::" + (Made.Over == Call::Lanes ? "warp" : "block") +
      "_inclusive_scan(" + Value + ");"};
  if (Made.Copy)
    Lines.push_back(W.Source.flattened(Made.Copy->Text) + " = " + Value + ";");
  // Another thread may have written the element, and may read the result.
  if (Made.Over == Call::Threads && !Made.Value->is(Op::Variable))
    Lines.insert(Lines.begin(), Barrier.str());
  if (Made.Over == Call::Threads &&
      (Made.Copy || !Made.Value->is(Op::Variable)))
    Lines.push_back(Barrier.str());
  return Lines;
}

std::vector<std::string> spell(const Workspace &W, const Call &Made,
                               const RuntimeQueue &In) {
  if (Made.Value)
    return spellForValues(W, Made);
  SmallVector<std::string> Arguments;
  if (Made.isOnDevice())
    Arguments.push_back(!In.Header.empty() ? In.Argument
                        : Made.Over == Call::Rows
                            ? "kerf::gpu(" + In.Argument + ")"
                            : "kerf::kept_workspace(" + In.Argument + ")");
  const std::string Length = spell(W, Made.Length);
  const std::string Start = Made.Start         ? textOf(W, *Made.Start)
                            : Made.IsExclusive ? "0"
                                               : "{}";
  append_values(Arguments, spell(W, Made.In, In),
                Made.Over == Call::Rows
                    ? "kerf::rows(" + spell(W, Made.RowCount) + ", " + Length +
                          ")"
                    : Length,
                spell(W, Made.Out, In));
  if (Made.IsExclusive)
    Arguments.push_back(Start);
  if (Made.Sum || (Made.Start && !Made.IsExclusive))
    Arguments.emplace_back("kerf::plus()");
  if (!Made.IsExclusive && (Made.Sum || Made.Start))
    Arguments.push_back(Start);
  if (Made.Sum)
    Arguments.push_back(addressOfTotal(W, Made, In));

  std::vector<std::string> Lines;
  if (const Node *To = Made.Sum.To; To && To->is(Op::Declare)) {
    const Variable &Declared = *W.P.variable(To->Ref);
    Lines.push_back((Declared.has(Variable::Deduced) || !Declared.TypeText
                         ? Declared.TypeName
                         : W.Source.flattened(Declared.TypeText)) +
                    " " + Declared.Name + " = 0;");
  }
  // The arguments are read before the scan's own first barrier.
  if (!Made.isOnDevice() && any_of(Made.sharedOperands(), [&](const Node *N) {
        return readsMemory(W, *N);
      }))
    Lines.push_back(Barrier.str());
  Lines.push_back(std::string(Made.isOnDevice() ? "kerf::" : "kerf::block_") +
                  (Made.IsExclusive ? "exclusive" : "inclusive") + "_scan_n(" +
                  join(Arguments, ", ") + ");");
  return Lines;
}

} // namespace kerf::scan
