#include "passes/checks/runtime-constant/MakeConstant.h"
#include "lib/Refactor/OtherTargets.h"
#include "lib/Refactor/SharedConstant.h"
#include "passes/checks/runtime-constant/EmbedConstant.h"

namespace kerf {

static std::optional<Fix> replaceWarpSize(const Workspace &W,
                                          const RuntimeConstant &C) {
  ConstantRequest Request{"warp_size", "int", C.Value.str()};
  for (const Node *Read : C.Reads) {
    if (!Read->isSpelled())
      return std::nullopt;
    Request.Uses.push_back(Read->Text);
  }
  FixBuilder Out(W);
  const std::optional<std::string> Name = defineConstant(Request, Out);
  if (!Name)
    return std::nullopt;
  for (const Span Use : Request.Uses)
    Out.replace(Use, *Name);
  Proof Grounds = C.InEachRead;
  Grounds.require(hasOneWarpWidth(W, Request.Uses.front().File));
  return std::move(Out).finish("use a constant for the warp size",
                               std::move(Grounds));
}

static SmallVector<const Cell *> cellsReadBy(const Workspace &W,
                                             ArrayRef<const Node *> Reads) {
  SmallVector<const Cell *> Cells;
  for (const Node *Read : Reads)
    append_range(Cells, isNumber(Read->Repr) ? W.Flow.cellsOf(Read->child(0))
                                             : W.Flow.targetsOf(*Read));
  return Cells;
}

std::optional<Fix> makeConstant(const Workspace &W, const RuntimeConstant &C) {
  if (!C.Carrier)
    return replaceWarpSize(W, C);
  const Variable &Carrier = *C.Carrier;
  const std::string Name = inQuotes(Carrier.Name);
  if (!C.Everywhere.isUnknown()) {
    if (FixBuilder Out(W); promote(Carrier, Out))
      return std::move(Out).finish("make " + Name +
                                       (Carrier.Kind == Storage::Parameter
                                            ? " a template argument"
                                            : " constexpr"),
                                   C.Everywhere);
    FixBuilder Out(W);
    if (ConstantEmbedder Attempt(Carrier, C.Value, Out);
        Attempt.embedCarrier() && Attempt.finish(cellsCarriedBy(W, Carrier)))
      return std::move(Out).finish("make " + Name + " constexpr", C.Everywhere);
  }
  FixBuilder Out(W);
  if (ConstantEmbedder Attempt(Carrier, C.Value, Out);
      !C.InEachRead.isUnknown() && Attempt.embedInReads(C.Reads) &&
      Attempt.finish(cellsReadBy(W, C.Reads)))
    return std::move(Out).finish("read a constant in place of " + Name,
                                 C.InEachRead);
  return std::nullopt;
}

} // namespace kerf
