// Fewer blocks, each of which does the work of several in turn (block
// coarsening).
//
// Blocks may run in any order, so this holds for a kernel with barriers and
// shared memory too. The kernel is told the old number of blocks, and needs no
// guard.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/BodyAsLambda.h"
#include "lib/Refactor/Expressions.h"
#include "passes/launch/Indices.h"

namespace kerf::launch {

namespace tok = clang::tok;

/// Each `Vector.x` in the kernel's text, for that axis. A branch that no
/// instance takes has no nodes.
static std::vector<Span> spellingsOf(const TunedKernel &Of, StringRef Vector,
                                     unsigned Axis) {
  const SourceText &Source = Of.W.Source;
  const ArrayRef<RawToken> Tokens = Source.tokensIn(Of.F.body().Text);
  std::vector<Span> All;
  for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index)
    if (Source.of(Tokens[Index].Text) == Vector &&
        Tokens[Index + 1].is(tok::period) &&
        Source.of(Tokens[Index + 2].Text) == StringRef("xyz").substr(Axis, 1))
      All.push_back(spanning(Tokens[Index].Text, Tokens[Index + 2].Text));
  return All;
}

/// Whether it can take one more parameter, without meeting another
/// overload.
static bool takesAnother(const TunedKernel &Of) {
  const Workspace &W = Of.W;
  return none_of(W.P.functions(),
                 [&](const Function &Other) {
                   return Other.Name == Of.F.Name &&
                          Other.NameText != Of.F.NameText;
                 }) &&
         all_of(Of.Instances, [&](const Instance &Each) {
           return none_of(Each.Body->Parameters,
                          [&](Id Symbol) {
                            return W.P.variable(Symbol)->has(Variable::Pack);
                          }) &&
                  all_of(W.P.declarations(*Each.Body),
                         [&](const Declaration &D) {
                           return !D.Parameters.empty() &&
                                  D.Parameters.front() && D.Parameters.back() &&
                                  W.Source.after(D.Parameters.back())
                                      .is(tok::r_paren) &&
                                  W.Source.before(D.Parameters.front())
                                      .is(tok::l_paren);
                         });
         });
}

static void offerTiles(TunedKernel &Of, BodyAsLambda Body, unsigned Axis,
                       unsigned Count) {
  const Workspace &W = Of.W;
  const std::vector<Span> Indices = spellingsOf(Of, "blockIdx", Axis),
                          Sizes = spellingsOf(Of, "gridDim", Axis);
  FixBuilder Out(W);
  const auto Name = Indices.empty()
                        ? std::nullopt
                        : defineFor(Of.F, "tiles_per_block", "int",
                                    Twine(Count), Of.launchTexts(), Out);
  if (!Name)
    return;
  const std::string Tile = localName(W, Of.F.NameText, "tile_index"),
                    Tiles = localName(W, Of.F.NameText, "num_tiles");
  for (const Span Each : Indices)
    Out.replace(Each, Tile);
  for (const Span Each : Sizes)
    Out.replace(Each, Tiles);
  // The old number of blocks goes last, or else before the default arguments.
  const bool GoesFirst =
      any_of(W.P.declarations(Of.F), [&](const Declaration &D) {
        return W.Source.find(D.Parameters.back(), "=");
      });
  for (const Instance &Each : Of.Instances)
    for (const Declaration &D : W.P.declarations(*Each.Body))
      if (GoesFirst)
        Out.replace(D.Parameters.front().start(),
                    "const unsigned " + Tiles + "," +
                        W.Source.breakAt(D.Parameters.front()));
      else
        Out.replace(D.Parameters.back().end(),
                    "," + W.Source.breakAt(D.Parameters.back()) +
                        "const unsigned " + Tiles);
  for (const Node *Launch : Of.Launches) {
    const std::string Blocks = sizeText(W, *Launch, FirstPart, Axis);
    if (GoesFirst && !Launch->child(0).isSpelled())
      return;
    divideGrid(*Launch, Axis, *Name, Out);
    if (GoesFirst)
      Out.replace(Launch->child(0).Text.start(), Blocks + ", ");
    else
      Out.replace(W.Source
                      .before({Launch->Text.File, Launch->Text.End - 1,
                               Launch->Text.End})
                      .Text.end(),
                  ", " + Blocks);
  }

  const auto Any = [&](auto Test) {
    return any_of(Of.Instances,
                  [&](const Instance &Each) { return Test(*Each.Body); });
  };
  const bool Returns =
      static_cast<bool>(W.Source.find(Of.F.body().Text, "return")) ||
      Any([](const Function &F) {
        return any_of(F.Nodes, [](const Node &N) { return N.is(Op::Return); });
      });
  const bool ChangesParameter = Any([&](const Function &F) {
    return !all_of(F.Parameters,
                   [&](Id Symbol) { return W.Uses.isSetOnce(Symbol); });
  });
  const std::string Loop = formatv(
      "for (unsigned {0} = blockIdx.{2}; {0} < {1}; {0} += gridDim.{2}) {{",
      Tile, Tiles, "xyz"[Axis]);
  const std::string Barrier =
      "__syncthreads(); // The next tile uses the shared memory again.";
  const bool NeedsBarrier = Of.usesSharedMemory();
  std::vector<std::string> End;
  const std::string Inside = "\n" + Body.Margin + Body.Level,
                    Comment = "// Each block works through several tiles, each "
                              "of which was a block's whole work.";
  if (ChangesParameter || Returns) {
    Body.Edits.front().Text =
        Inside + (ChangesParameter
                      ? "const auto " + Body.Name + " = [=](const unsigned " +
                            Tile + ") mutable {"
                      : "const auto " + Body.Name + " = [&](const unsigned " +
                            Tile + ") __attribute__((always_inline)) {");
    End = {Comment, Loop};
    if (ChangesParameter)
      llvm::append_values(End,
                          Body.Level + "auto fresh_body = " + Body.Name +
                              "; // The body changes its parameters.",
                          Body.Level + "fresh_body(" + Tile + ");");
    else
      End.push_back(Body.Level + Body.Name + "(" + Tile + ");");
    if (NeedsBarrier)
      End.push_back(Body.Level + Barrier);
    End.emplace_back("}");
    Out.add(Body.closedBy(End));
  } else {
    Body.Edits.front().Text = Inside + Comment + Inside + Loop;
    Out.add(Body.closedBy({}, NeedsBarrier ? Body.Level + Barrier + Inside + "}"
                                           : "}"));
  }
  Of.requireSeen(Out);
  Of.offer(
      {.Turns = Tuning::Knob::Tiles,
       .When = Tuning::Need::ShortBlocks,
       .Axis = Axis},
      std::move(Out),
      formatv("let each block of '{0}' do the work of {1} along {2}", Of.F.Name,
              Count, "xyz"[Axis]),
      [&](const Instance &Each) {
        return Verdict::provedIf(
            all_of(geometryOf(Each),
                   [&](const Node *N) {
                     const auto Scope = N->detail<Among>();
                     return Scope == Among::Block ||
                            Scope == Among::FlatBlock ||
                            (Scope == Among::Blocks &&
                             (axisOf(N->Ref) != Axis ||
                              (!N->has(Node::InMacro) &&
                               any_of(N->is(Op::BlockIndex) ? Indices : Sizes,
                                      [&](Span Spelled) {
                                        return N->Text.contains(Spelled);
                                      }))));
                   }),
            "a macro or a helper reads the block's index");
      });
}

void tuneTiles(TunedKernel &Of) {
  if (!Of.hasPlainLaunches() || !takesAnother(Of) || !Of.runsInAnyOrder())
    return;
  if (const std::optional<BodyAsLambda> Body = LambdaMaker(Of.W).wrap(Of.F))
    for (const unsigned Axis : seq(UnknownAxis))
      for (const unsigned Count : {4, 16})
        if (any_of(Of.Launches, [&](const Node *Launch) {
              return fixedSizeOf(Of.W, *Launch, FirstPart, Axis) != 1;
            }))
          offerTiles(Of, *Body, Axis, Count);
}

} // namespace kerf::launch
