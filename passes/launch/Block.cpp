// Other sizes and shapes of a block, for a kernel that only reads its global
// index, and of the tiles of a range.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/SharedConstant.h"
#include "lib/Refactor/Statements.h"
#include "passes/launch/Indices.h"

namespace kerf::launch {

using Need = Tuning::Need;

constexpr llvm::StringLiteral Regrid = "regrid";
constexpr llvm::StringLiteral RegridText =
    R"(// The grid of blocks of the shape `to` that holds the threads of `grid` blocks of the shape `from`.
inline dim3 regrid(dim3 grid, dim3 from, dim3 to) {
  return dim3(static_cast<unsigned>((1ull * grid.x * from.x + to.x - 1) / to.x),
              (grid.y * from.y + to.y - 1) / to.y, (grid.z * from.z + to.z - 1) / to.z);
}
)";

namespace {

struct BlockChoice {
  /// The axes that the kernel uses, a bit for each.
  unsigned Axes;
  Need When;
  std::array<unsigned, 3> Block;
};

} // namespace

/// None has more than 256 threads, which always get their registers.
constexpr BlockChoice Choices[] = {
    {1, Need::FewBlocks, {64, 1, 1}},   {1, Need::FewBlocks, {32, 1, 1}},
    {1, Need::ManyBlocks, {256, 1, 1}}, {1, Need::ManyBlocks, {128, 1, 1}},
    {1, Need::ManyBlocks, {64, 1, 1}},  {3, Need::FewBlocks, {32, 2, 1}},
    {3, Need::ManyBlocks, {32, 8, 1}},  {3, Need::ManyBlocks, {64, 4, 1}},
    {3, Need::ManyBlocks, {32, 4, 1}},  {3, Need::ManyBlocks, {128, 2, 1}},
    {7, Need::Nothing, {32, 4, 2}},     {7, Need::Nothing, {64, 4, 1}},
    {7, Need::Nothing, {32, 2, 2}}};

constexpr int64_t TallestGrid = 65535;

/// What must hold at run time for the new grid to have no more than the allowed
/// blocks along y and z.
static std::string limitsOf(const TunedKernel &Of, const Node &Launch,
                            const BlockChoice &To, StringRef Name) {
  SmallVector<std::string, 2> Tests;
  for (const unsigned Axis : {1, 2}) {
    const auto Threads = fixedSizeOf(Of.W, Launch, SecondPart, Axis),
               Blocks = fixedSizeOf(Of.W, Launch, FirstPart, Axis);
    if (!Threads ||
        (*Threads > To.Block[Axis] &&
         (!Blocks || *Blocks * *Threads > TallestGrid * To.Block[Axis])))
      Tests.push_back(formatv("{0} * {1} <= {2} * {3}.{4}",
                              sizeText(Of.W, Launch, FirstPart, Axis),
                              sizeText(Of.W, Launch, SecondPart, Axis),
                              TallestGrid, Name, "xyz"[Axis]));
  }
  return join(Tests, " && ");
}

static bool reshape(const TunedKernel &Of, const Node &Launch,
                    const BlockChoice &To, std::string Name, FixBuilder &Out) {
  const Workspace &W = Of.W;
  const Span Grid = sizeNodeOf(Launch, FirstPart).Text,
             Block = sizeNodeOf(Launch, SecondPart).Text;
  if (const std::string Fits = limitsOf(Of, Launch, To, Name); !Fits.empty()) {
    const StatementSite Site = siteOf(W, statementOf(Launch));
    if (!Site)
      return false;
    const auto Earlier = count_if(
        Of.launchTexts(), [&](Span Other) { return Other < Launch.Text; });
    const std::string Local =
        localName(W, Launch.Text,
                  Of.F.Name + "_block" +
                      (Earlier ? "_" + std::to_string(Earlier + 1) : ""));
    surround(Site,
             {"// A grid is at most 65,535 blocks high and deep.",
              formatv("const dim3 {0} = {1} ? {2} : dim3({3});", Local, Fits,
                      Name, W.Source.flattened(Block))},
             {}, Out);
    Name = Local;
  }
  Out.replace(Grid,
              formatv("{0}({1}, {2}, {3})", Regrid, W.Source.flattened(Grid),
                      W.Source.flattened(Block), Name));
  Out.replace(Block, Name);
  return true;
}

void tuneBlock(TunedKernel &Of) {
  const std::optional<GlobalUse> Use =
      Of.hasAttribute("__launch_bounds__") || Of.hasAttribute("__block_size__")
          ? std::nullopt
          : globalUseOf(Of);
  if (!Use)
    return;
  const unsigned Axes = Use->Indices | Use->Totals;
  FixBuilder Guarded(Of.W);
  std::optional<Verdict> IgnoresMore;
  for (const BlockChoice &To : Choices) {
    if (To.Axes != Axes ||
        any_of(seq(UnknownAxis),
               [&](unsigned Axis) {
                 return !(Axes >> Axis & 1) && Of.threadsAlong(Axis) != 1;
               }) ||
        all_of(seq(UnknownAxis), [&](unsigned Axis) {
          return Of.threadsAlong(Axis) == To.Block[Axis];
        }))
      continue;
    // Parts of the old blocks have just the old threads.
    const bool Divides = all_of(seq(UnknownAxis), [&](unsigned Axis) {
      return Of.threadsAlong(Axis) &&
             *Of.threadsAlong(Axis) % To.Block[Axis] == 0;
    });
    if (!IgnoresMore)
      IgnoresMore = Use->Totals
                        ? Verdict::unknown("it reads the number of threads")
                        : ignoresExtraThreads(Of, Axes, Guarded);
    if (IgnoresMore->isUnknown() && !Divides)
      continue;
    FixBuilder Out(Of.W);
    Of.requireSeen(Out);
    Of.requireSizesSeen(SecondPart, Out);
    if (!Divides || Axes != 1)
      Of.requireSizesSeen(FirstPart, Out);
    if (!Divides)
      Out.require(Guarded.conditions());
    const ArrayRef<unsigned> Sizes =
        ArrayRef(To.Block).take_front(llvm::popcount(Axes));
    const auto Joined = [&](StringRef Between) {
      return join(
          map_range(Sizes, [](unsigned N) { return std::to_string(N); }),
          Between);
    };
    const std::vector<Span> Uses = Of.launchTexts();
    const auto Name =
        defineHelper(Regrid, RegridText, Uses, Out)
            ? defineFor(Of.F, "block", Axes == 1 ? "unsigned" : "dim3",
                        Axes == 1 ? Joined("") : "dim3(" + Joined(", ") + ")",
                        Uses, Out)
            : std::nullopt;
    if (Name && all_of(Of.Launches, [&](const Node *Launch) {
          return reshape(Of, *Launch, To, *Name, Out);
        }))
      Of.offer({.Turns = Tuning::Knob::Block,
                .When = To.When,
                .Block = {To.Block.begin(), To.Block.end()}},
               std::move(Out),
               formatv("launch '{0}' in blocks of {1} threads", Of.F.Name,
                       Joined(" x ")),
               [&](const Instance &) {
                 return Divides ? Verdict::proved() : *IgnoresMore;
               });
  }
}

/// The end of the upper bounds of a range of several dimensions, if no tile
/// sizes follow.
static Span endOfBounds(const Workspace &W, const Node &Launch) {
  const Node &Last = Launch.lastChild();
  const Node *Index = find_if(
      Last.subtree(), [](const Node &N) { return N.is(Op::ThreadIndex); });
  if (Index == Last.subtree().end() ||
      Index->detail<Among>() != Among::Dimension ||
      !Index->child(1).isSpelled())
    return {};
  const RawToken Brace = W.Source.after(Index->child(1).Text),
                 Next = W.Source.after(Brace.Text);
  return Brace.is(clang::tok::r_brace) &&
                 (Next.is(clang::tok::r_paren) ||
                  Next.is(clang::tok::r_brace)) &&
                 Launch.isSpelled() &&
                 !W.Source.find(Launch.Text, "LaunchBounds")
             ? Brace.Text.end()
             : Span();
}

/// A range promises no order. A reduction, whose body takes more than the
/// indices, is left alone.
void tuneRangeTiles(TunedKernel &Of) {
  const Workspace &W = Of.W;
  if (Of.Launches.empty() || !all_of(Of.Launches, [&](const Node *Launch) {
        return Launch->is(Op::Launch) && Launch->Size > 1 &&
               Launch->Text == Of.Launches.front()->Text &&
               endOfBounds(W, *Launch);
      }))
    return;
  const Node &Launch = *Of.Launches.front();
  const auto Indices =
      filter_to_vector(llvm::make_pointer_range(Launch.subtree()),
                       [](const Node *N) { return N->is(Op::ThreadIndex); });
  const bool FirstIsFastest = axisOf(Indices.front()->Ref) == 0;
  constexpr std::pair<unsigned, unsigned> Tiles[] = {
      {64, 4}, {256, 1}, {32, 4}};
  for (const auto &[Fastest, Second] : Tiles) {
    FixBuilder Out(W);
    const auto Width = defineFor(Of.F, "tile_width", "int", Twine(Fastest),
                                 Launch.Text, Out),
               Height = defineFor(Of.F, "tile_height", "int", Twine(Second),
                                  Launch.Text, Out);
    if (!Width || !Height || Indices.size() < 2)
      return;
    std::vector<std::string> Sizes = {*Width, *Height};
    Sizes.resize(Indices.size(), "1");
    if (!FirstIsFastest)
      std::ranges::reverse(Sizes);
    Out.replace(endOfBounds(W, Launch), ", {" + join(Sizes, ", ") + "}");
    Of.offer({.Turns = Tuning::Knob::Block}, std::move(Out),
             formatv("run {0} in tiles of {1} x {2}", Of.K.describe(), Fastest,
                     Second),
             [](const Instance &) { return Verdict::proved(); });
  }
}

} // namespace kerf::launch
