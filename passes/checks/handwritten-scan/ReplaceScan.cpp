// Replaces a scan by hand with one of the runtime's.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Slice.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/handwritten-scan/Scans.h"
#include "passes/checks/handwritten-scan/Site.h"

namespace tok = clang::tok;

namespace kerf {
namespace scan {
/// The match holds for the statements, and for all that they call, as parsed.
static void requireCodeSeen(const Site &At, FixBuilder &Out) {
  const Workspace &W = Out.W;
  std::vector<const Node *> Nodes;
  append_range(Nodes, llvm::make_pointer_range(At.Code.nodes()));
  SetVector<const Function *> Traced;
  for (size_t Next = 0; Next != Nodes.size(); ++Next)
    for (const Function *F : W.Flow.calleesOf(*Nodes[Next]))
      if (Traced.insert(F)) {
        append_range(Nodes, llvm::make_pointer_range(F->Nodes));
        if (const Span Body = F->body().Text;
            Body && !intersect(Body, W.P.file(Body.File).Unseen).empty())
          Out.assume(inQuotes(F->Name) +
                     " does the same in every configuration");
      }
  Traced.insert(&W.P.functionOf(*At.Code.First));
  Traced.insert_range(At.Callees);
  requireSliceSeen({Nodes, Traced.getArrayRef()}, Out);
}

namespace {

class Replacer {
public:
  Replacer(const Workspace &W, StringRef Check)
      : W(W), Check(Check), Switch(W.Asked.Switch), Out(W) {}

  Error replace(const Site &At);
  Fix finish(const Scan &Found, const Twine &Description, Proof Grounds) &&;

private:
  Span textOf(const Node &Statement) const;
  void addLaunches(const Site &At, const Node &N, std::vector<Span> &To) const;
  std::vector<Span> goneFrom(const Site &At) const;
  void swap(Span Old, ArrayRef<std::string> Lines, StringRef Indent);

  const Workspace &W;
  StringRef Check, Switch;
  FixBuilder Out;
  std::vector<Span> AllGone;
  SetVector<const Function *> Launched;
};

} // namespace

/// With the hint for unrolling that stands before it, in any spelling.
Span Replacer::textOf(const Node &Statement) const {
  const Span Text = statementHolding(
      W, Statement.is(Op::Block) && !Statement.Text ? Statement.lastChild()
                                                    : Statement);
  RawToken First = W.Source.before(Text);
  if (!Text || !Statement.is(Op::Loop))
    return Text;
  if (First.IsInDirective) {
    while (!First.startsDirective())
      First = W.Source.before(First.Text);
    return W.Source.of(W.Source.after(First.Text).Text) == "pragma"
               ? spanning(First.Text, Text)
               : Text;
  }
  Span Whole = Text;
  for (; First.Text && !First.IsInDirective &&
         !is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::colon},
                       First.Kind);
       First = W.Source.before(First.Text))
    Whole.Begin = First.Text.Begin;
  return Whole;
}

/// The largest statements that hold a launch, and nothing that stays.
void Replacer::addLaunches(const Site &At, const Node &N,
                           std::vector<Span> &To) const {
  if (none_of(N.subtree(), [](auto &Part) { return Part.is(Op::Launch); }))
    return;
  const bool KeepsSome = any_of(N.subtree(), [&](const Node &Part) {
    return At.Aside.contains(&Part) && (Part.Size > 1 || !Part.is(Op::Block));
  });
  if (!KeepsSome)
    To.push_back(&statementWith(W, N) == &N ? textOf(N) : Span());
  else
    for (const Node &Part : N.children())
      addLaunches(At, Part, To);
}

std::vector<Span> Replacer::goneFrom(const Site &At) const {
  if (!At.Found.Made.isOnDevice()) {
    const Span First = textOf(*At.Code.First), Last = textOf(*At.Code.Last);
    return {First && Last ? spanning(First, Last) : Span()};
  }
  std::vector<Span> Each, Joined;
  for (const Node &Statement : At.Code.each())
    addLaunches(At, Statement, Each);
  for (const Span Text : Each)
    if (!Joined.empty() && Text &&
        W.Source.tokensIn(between(Joined.back(), Text)).empty())
      Joined.back().End = Text.End;
    else
      Joined.push_back(Text);
  return Joined;
}

/// An empty \p Old only inserts.
void Replacer::swap(Span Old, ArrayRef<std::string> Lines, StringRef Indent) {
  const std::string Break = "\n" + Indent.str();
  const std::string New = join(Lines, Break);
  if (Switch.empty() && Lines.empty())
    return Out.removeStatement(Old);
  const Span Opening =
      W.Source.startsLine(Old)
          ? Span{Old.File,
                 Old.Begin -
                     static_cast<uint32_t>(W.Source.indentOf(Old).size()),
                 Old.Begin}
          : Old.start();
  const bool IsEmpty = Old.Begin == Old.End;
  const StringRef Lead = W.Source.startsLine(Old) ? "" : "\n";
  if (Switch.empty())
    return Out.replace(spanning(Opening, Old), (Lead.empty() ? Indent : "") +
                                                   New +
                                                   (IsEmpty ? Break : ""));
  std::string Head = formatv("{0}#if defined({1}) && {1}\n{2}{3}\n", Lead,
                             Switch, Indent, New);
  if (IsEmpty)
    return Out.replace(Opening.start(), Head + "#endif\n");
  Head = Lines.empty()
             ? formatv("{0}#if !defined({1}) || !{1}", Lead, Switch).str()
             : Head + "#else";
  Out.replace(Opening.start(), Head + " // NOLINTBEGIN(" + Check + ")\n");
  // A comment after the last statement stays on its line.
  const Span Own = W.Source.ownLinesOf(Old);
  const std::string Tail = formatv("#endif // NOLINTEND({0})\n", Check);
  Out.replace(Own ? Own.end() : Old.end(), (Own ? "" : "\n") + Tail);
}

static bool hasConditional(const SourceText &Source, Span Text) {
  return any_of(Source.tokensIn(Text), [&](const RawToken &Each) {
    return Each.startsDirective() &&
           Source.of(Source.after(Each.Text).Text) != "pragma";
  });
}

Error Replacer::replace(const Site &At) {
  const std::vector<Span> Gone = goneFrom(At);
  const Span Opening = textOf(*At.Code.First), Closing = textOf(*At.Code.Last);
  if (!Opening || !Closing || any_of(Gone, [](Span Text) { return !Text; }))
    return createStringError("a statement of it has no text of its own");
  if (hasConditional(W.Source, spanning(Opening, Closing)))
    return createStringError("a directive of the preprocessor stands in it");

  std::vector<std::string> Lines = At.Lines;
  const Node *Block = At.Code.First->parent();
  auto IsBarrier = [&](unsigned Position) {
    const Node *Neighbour = Block->findChild(Position);
    return Neighbour && Neighbour->is(Op::Barrier);
  };
  if (Lines.front() == Barrier && IsBarrier(At.Code.First->position() - 1))
    Lines.erase(Lines.begin());
  if (Lines.back() == Barrier && IsBarrier(At.Code.Last->position() + 1))
    Lines.pop_back();
  const StringRef Indent =
      W.Source.indentOf(At.Code.First->Text ? At.Code.First->Text : Opening);
  if (Gone.front().Begin != Opening.Begin)
    swap(Opening.start(), Lines, Indent);
  for (const Span Text : Gone)
    swap(Text, Text.Begin == Opening.Begin ? Lines : std::vector<std::string>(),
         Indent);
  append_range(AllGone, Gone);

  const Function &Own = W.P.functionOf(*At.Code.First);
  dropUnusedVariables(Own, Gone, join(Lines, " "), !Switch.empty(), Out);
  Out.includeRuntime(Opening.File, At.Header);
  Out.addSubject(Own.NameText);
  for (const Variable *V : At.Found.ReliesOn)
    requireAllUsesSeen(*V, Out);
  for (const Function *F : At.Callees) {
    requireAllCallsSeen(*F, Out);
    if (W.Flow.hasUnseenCallers(*F))
      Out.assume(inQuotes(F->Name) +
                 " is only called in the ways that kerf sees");
  }
  requireCodeSeen(At, Out);
  for (const Node &N : At.Code.nodes())
    if (N.is(Op::Launch))
      Launched.insert_range(W.Flow.calleesOf(N));
  return Error::success();
}

Fix Replacer::finish(const Scan &Found, const Twine &Description,
                     Proof Grounds) && {
  for (const Function *Kernel : Launched) {
    Out.addSubject(Kernel->NameText);
    if (Switch.empty() && !Kernel->has(Function::Method) &&
        !Kernel->has(Function::Lambda))
      dropUnusedKernel(*Kernel, AllGone, Out);
  }
  // The finding's own text may stay, for the switch or for other callers.
  const Span At = Found.At->Text;
  const bool IsHandled = Out.removes(At) || any_of(AllGone, [&](Span S) {
                           return S.contains(At);
                         });
  if (const Span Statement = textOf(statementWith(W, *Found.At));
      !IsHandled && Statement && (!Switch.empty() || !Launched.empty()))
    Out.insertBefore(spanning(At, Statement),
                     "// NOLINTNEXTLINE(" + Check + ")");
  return std::move(Out).finish(
      Description + (Switch.empty() ? "" : " (with -D" + Switch + ")"),
      std::move(Grounds));
}

} // namespace scan

using namespace scan;

static StringRef nameOf(Call::Shape Over) {
  return Over == Call::Lanes         ? "warp scan"
         : Over == Call::DeviceRange ? "device scan"
         : Over == Call::Rows        ? "scan of rows"
                                     : "block scan";
}

static bool isHostCode(const Workspace &W, const Node &N) {
  const Function &In = W.P.functionOf(N);
  return !In.has(Function::ForDevice) && !W.Device.runsInKernel(In.Symbol);
}

/// The places on the host where the scan could go as a whole.
static Expected<std::vector<Site>> sitesOnHost(const Workspace &W,
                                               const Scan &Found) {
  std::vector<std::pair<const Node *, const Node *>> Ends;
  if (Found.Form == ScanForm::Launches)
    Ends = {{Found.At, Found.Then}};
  else if (Found.Form == ScanForm::Batch)
    Ends = {{Found.Then, Found.Then}};
  else if (isHostCode(W, *Found.At))
    Ends = {{Found.At, Found.At}};
  else
    for (const Function *Twin : W.Uses.twinsOf(*Found.In.Body))
      for (const Node *Launch : launchesOf(W, {Twin}))
        if (none_of(Ends,
                    [&](auto &Had) { return Had.first->Text == Launch->Text; }))
          Ends.emplace_back(Launch, Launch);
  std::vector<Site> All;
  for (const auto &[First, Last] : Ends)
    if (Error Failure =
            siteOnHost(W, *First, *Last,
                       Found.Form == ScanForm::Batch ? Call::Rows
                                                     : Call::DeviceRange)
                .moveInto(All.emplace_back()))
      return Failure;
  return All;
}

/// Where the launches must stay, as for partial sums that later code reads, the
/// scans within their kernels can still go.
static Expected<std::vector<Site>> sitesOf(const Workspace &W,
                                           const Scan &Found) {
  const bool IsOnHost = Found.Form >= ScanForm::Launches ||
                        isHostCode(W, *Found.At) ||
                        runsInOneThread(W, Found.In);
  if (!IsOnHost) {
    std::vector<Site> Own(1);
    if (Error Failure = siteInKernel(W, Found).moveInto(Own.front()))
      return Failure;
    return Own;
  }
  Expected<std::vector<Site>> Whole = sitesOnHost(W, Found);
  if (Whole)
    return Whole;
  std::vector<Site> Inner;
  for (const Scan &Part : Found.Parts) {
    std::optional<Site> Own = expectedToOptional(siteInKernel(W, Part));
    if (!Own)
      return Whole;
    Inner.push_back(std::move(*Own));
  }
  if (Inner.empty())
    return Whole;
  consumeError(Whole.takeError());
  return Inner;
}

Expected<Fix> replaceScan(const Workspace &W, const Scan &Found,
                          StringRef Check) {
  if (!Found.In.Body)
    return createStringError("a library makes these scans");
  Expected<std::vector<Site>> Sites = sitesOf(W, Found);
  if (!Sites)
    return Sites.takeError();
  Replacer Edits(W, Check);
  Proof Grounds = Proof::join(*Sites, [&](const Site &Each) {
    Verdict Fits = Each.Grounds.verdict();
    return Fits &= verdictOf(Edits.replace(Each));
  });
  return std::move(Edits).finish(
      Found, "use kerf's " + nameOf(Sites->front().Found.Made.Over),
      std::move(Grounds));
}

} // namespace kerf
