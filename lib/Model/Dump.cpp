#include "lib/Model/Dump.h"
#include "lib/Model/Index.h"
#include <bit>

using namespace llvm;

namespace kerf {

static StringRef wordAt(StringRef Words, auto Position) {
  return *std::next(split(Words, " ").begin(), static_cast<size_t>(Position));
}

StringRef nameOf(Op Kind) {
  static_assert(static_cast<int>(Op::Queue) == 50, "name each Op below");
  return wordAt(
      "Block If Loop Switch Return Break Continue Declare Variable Field "
      "Element Temporary Constant Zero Load AddressOf Decay Unary Binary "
      "Convert Select Assign Update Aggregate Member Closure FunctionAddress "
      "Call Construct Opaque Launch ThreadIndex BlockIndex LaunchSize WarpSize "
      "Barrier Allocate Extent Atomic Copy Fill Expect Configure Axis LastPass "
      "ShuffleUp Release Wrap Stream Label Queue",
      Kind);
}

static StringRef nameOf(Operator Does) {
  return wordAt("? + - * / % << >> & | ^ < <= > >= == != && || min max - ! ~",
                Does);
}

std::string dumpOf(const Program &P, const Node &N) {
  if (N.is(Op::Constant))
    return isFloating(N.Repr) ? std::to_string(std::bit_cast<double>(N.Ref))
                              : itostr(N.Ref);
  const Variable *Named = P.variable(N.Ref);
  if (N.is(Op::Variable) && Named && !Named->Name.empty())
    return Named->Name;
  std::string Text = nameOf(N.Kind).str();
  if (N.is(Op::Unary) || N.is(Op::Binary) || N.is(Op::Update))
    Text += " " + nameOf(N.op()).str();
  else if (namesFunction(N))
    Text += P.bodies(N.Ref).empty() ? " ?" : " " + P.bodies(N.Ref)[0]->Name;
  else if (Named && !Named->Name.empty())
    Text += " " + Named->Name;
  for (const Node &Operand : N.children())
    Text += " " + dumpOf(P, Operand);
  return "(" + Text + ")";
}

static void dumpStatement(const Program &P, const Node &N, unsigned Depth,
                          raw_ostream &OS) {
  const bool Nests = N.Kind <= Op::Switch;
  OS.indent(2 * Depth) << (Nests ? nameOf(N.Kind).str() : dumpOf(P, N)) << '\n';
  if (Nests)
    for (const Node &Part : N.children())
      dumpStatement(P, Part, Depth + 1, OS);
}

void dumpModel(const Program &P, raw_ostream &OS) {
  for (const Function &F : P.functions()) {
    OS << F.Qualifier << F.Name << (F.Targets & CudaDevice ? " device" : "")
       << (F.Targets & CudaHost ? " host" : "")
       << (F.Targets & Cpu ? " cpu" : "")
       << (P.isCallback(F) ? " callback" : "") << '\n';
    dumpStatement(P, F.body(), 1, OS);
  }
}

} // namespace kerf
