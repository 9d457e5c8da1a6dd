#include "passes/checks/handwritten-scan/MatchCalls.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/Uniformity.h"
#include <bitset>

using namespace llvm;

namespace kerf::scan {
namespace {

using Samples = std::map<Id, int64_t>;

/// The sizes for which a scan by hand may be meant.
struct Family {
  /// Of the number of elements; empty for none.
  const char *Assumption;
  bool (*Holds)(int64_t Elements, int64_t Threads);
};

constexpr Family Families[] = {
    {"", [](int64_t, int64_t) { return true; }},
    {"a block is made of whole warps",
     [](int64_t, int64_t T) {
       return T > 1 && T % BlockInterpreter::WarpSize == 0;
     }},
    {"{0} is a power of two",
     [](int64_t N, int64_t) { return N > 1 && isPowerOf2_64(N); }},
    {"{0} is a multiple of 1024",
     [](int64_t N, int64_t) { return N % 1024 == 0; }},
    {"{0} is at most the size of a block",
     [](int64_t N, int64_t T) { return N <= T; }},
    {"{0} is the size of a block", [](int64_t N, int64_t T) { return N == T; }},
    {"{0} is the size of a block, and a power of two",
     [](int64_t N, int64_t T) { return N == T && isPowerOf2_64(N); }},
    {"{0} is twice the size of a block, and a power of two",
     [](int64_t N, int64_t T) { return N == 2 * T && isPowerOf2_64(N); }},
    {"{0} is at most 4096", [](int64_t N, int64_t) { return N <= 4096; }},
    {"{0} is at most 256", [](int64_t N, int64_t) { return N <= 256; }},
};
using FamilySet = std::bitset<std::size(Families)>;

struct Candidate {
  const Call *Made;
  FamilySet Failed;
  /// The families in which it has fitted a scan too long for chance.
  FamilySet Shown;
  unsigned Misfits = 0;
};

class Trial {
public:
  Trial(const Workspace &W, const Excerpt &In, ArrayRef<Call> Guesses)
      : W(W), In(In), Own(W.P.functionOf(*In.Code.First)), Guesses(Guesses) {}

  std::vector<Match> run() &&;

private:
  enum class Step : uint8_t { Next, Restart, GiveUp };

  std::vector<Samples> samples() const;
  Step trySample(const Samples &Sizes);
  Step learn(const Buffer &Wanted);
  void runStatements(BlockInterpreter &On, const Node *From,
                     const Node *To) const;
  bool isReadLater(const Buffer &Left);
  bool leavesSame(BlockInterpreter &On,
                  const BlockInterpreter::State &Expected);
  bool checkBuffers(const BlockInterpreter &On,
                    const BlockInterpreter::State &After);
  void checkOutcomes();
  bool tryEveryBlockSize();

  const Workspace &W;
  const Excerpt &In;
  const Function &Own;
  ArrayRef<Call> Guesses;
  /// The sizes that the program does not fix.
  std::vector<Buffer> Unknowns;
  std::vector<Candidate> Left;
  DenseMap<const Node *, unsigned> Outcomes;
  DenseMap<Id, bool> ReadLater;
  DenseSet<Id> Checked;
  Match Common;
};

} // namespace

/// Every pair of sizes for the first two unknowns. The others take turns.
std::vector<Samples> Trial::samples() const {
  static constexpr int64_t InKernel[] = {64,  100, 1,   2,   3,    32,   33,  8,
                                         128, 256, 257, 512, 1000, 1024, 2048};
  static constexpr int64_t OnHost[] = {2500, 1,    2,    33,   100,  256,
                                       512,  1024, 2048, 4096, 4097, 9000};
  static constexpr int64_t OfRows[] = {5, 1, 2, 33, 128, 257, 1024};
  static constexpr int64_t Indices[] = {0, 1, 3};
  constexpr int64_t MostOnHost = 10000;
  const bool IsOnHost = !Own.has(Function::ForDevice);
  const ArrayRef<int64_t> Sizes = Guesses[0].Over == Call::Rows ? OfRows
                                  : IsOnHost ? ArrayRef<int64_t>(OnHost)
                                             : InKernel;
  auto IsSize = [](const Buffer &Each) {
    return Each.Is != Buffer::Role::BlockIndex &&
           (Each.Is != Buffer::Role::Pointee || Each.Repr != Scalar::None);
  };
  size_t Turns = 1;
  for (size_t Axis = 0; Axis != std::min<size_t>(count_if(Unknowns, IsSize), 2);
       ++Axis)
    Turns *= Sizes.size();
  const size_t Rounds = all_of(Unknowns, IsSize) ? 1 : 6;

  std::vector<Samples> All;
  for (size_t Turn = 0; Turn != std::max(Turns, Rounds); ++Turn) {
    Samples Next;
    int64_t Product = 1;
    size_t Axis = 0;
    for (const Buffer &Each : Unknowns) {
      const size_t Row = Turn / Sizes.size();
      if (IsSize(Each)) {
        Next[Each.Key] =
            Sizes[(Axis == 1 ? Row : Turn + Row * Axis) % Sizes.size()];
        Product *= Each.Is == Buffer::Role::LaunchSize ? 1 : Next[Each.Key];
      } else if (Each.Is == Buffer::Role::BlockIndex)
        Next[Each.Key] = Indices[(Turn + Row) % std::size(Indices)];
      else
        Next[Each.Key] = Turn % 2 == 0;
      Axis += IsSize(Each);
    }
    if (!IsOnHost || Product <= MostOnHost)
      All.push_back(std::move(Next));
  }
  return All;
}

Trial::Step Trial::learn(const Buffer &Wanted) {
  constexpr size_t MostUnknowns = 4;
  if (Unknowns.size() == MostUnknowns ||
      (Wanted.Stride && (!Wanted.Named || !isUniform(W, *Wanted.Named))))
    return Step::GiveUp;
  Unknowns.push_back(Wanted);
  return Step::Restart;
}

void Trial::runStatements(BlockInterpreter &On, const Node *From,
                          const Node *To) const {
  for (; From != To; From += From->Size)
    On.run(*From);
}

bool Trial::isReadLater(const Buffer &Left) {
  const auto [Known, IsNew] = ReadLater.try_emplace(Left.Key, true);
  const Variable *V = Left.Holder && Left.Is == Buffer::Role::Pointee
                          ? Left.Holder
                          : Left.Named;
  if (!IsNew || !V || V->Repr == Scalar::Record)
    return Known->second;
  if (Left.Is == Buffer::Role::Pointee || V->Length != 0)
    Known->second = areElementsReadAfter(W, In.Around, *V, Common.ReliesOn);
  else if (V->Kind != Storage::Static)
    Known->second = isValueReadAfter(W, In.Around, *V);
  return Known->second;
}

bool Trial::leavesSame(BlockInterpreter &On,
                       const BlockInterpreter::State &Expected) {
  for (uint32_t Number = 1; Number <= On.Memory.size(); ++Number) {
    const bool IsWritten =
        On.Memory[Number - 1].IsWritten ||
        (Number <= Expected.size() && Expected[Number - 1].IsWritten);
    const Buffer Left = On.buffer(Number);
    // What the call writes is its point, even if nothing reads that.
    const bool IsResult =
        On.Memory[Number - 1].IsWritten &&
        (In.Around.Last == In.Code.Last || Left.Is == Buffer::Role::Pointee);
    if (IsWritten && !Left.IsTransient && !Left.IsTemporary &&
        !On.agrees(Number, Expected) && (IsResult || isReadLater(Left)))
      return false;
  }
  return On.isRunning();
}

static const Variable &holderOf(const Buffer &Array) {
  return Array.Holder ? *Array.Holder : *Array.Named;
}

/// All the cells that hold the array, or the pointer to it.
static SmallVector<const Cell *> cellsOf(const Workspace &W,
                                         const Buffer &Array) {
  if (Array.Holder)
    return to_vector(W.Flow.cellsOfField(*Array.Holder));
  const Cell *Only = W.Flow.cellOf(*Array.Named);
  return Only ? SmallVector<const Cell *>{Only} : SmallVector<const Cell *>();
}

static bool mayOverlap(const Workspace &W, const Buffer &One,
                       const Buffer &Other) {
  const auto Pointers = cellsOf(W, One), Others = cellsOf(W, Other);
  const auto IsUnknown = [](const Value &Held) {
    return Held.Varies || Held.Targets.empty();
  };
  for (const Cell *Pointer : Pointers)
    for (const Cell *Second : Others) {
      const Value &Held = Pointer->Held;
      if (Other.Is != Buffer::Role::Pointee
              ? is_contained(Held.Targets, Second) ||
                    (IsUnknown(Held) && Second->Escaped)
              : IsUnknown(Held) || IsUnknown(Second->Held) ||
                    any_of(Held.Targets, [&](const Cell *Target) {
                      return is_contained(Second->Held.Targets, Target);
                    }))
        return true;
    }
  return Pointers.empty() || Others.empty();
}

/// The interpreter takes unknown pointers to lead to arrays of their own, which
/// all threads share. False if that cannot be so.
bool Trial::checkBuffers(const BlockInterpreter &On,
                         const BlockInterpreter::State &After) {
  auto IsArray = [&](const Buffer &Each) {
    // A size in a struct is no array.
    if (Each.Named && !Each.Holder && Each.Named->has(Variable::Reference) &&
        Each.Named->TypeName.empty() && !Each.Named->has(Variable::Handle) &&
        is_contained(map_range(Unknowns, std::mem_fn(&Buffer::Key)), Each.Key))
      return false;
    return Each.Named && Each.Repr != Scalar::None && !Each.IsTransient &&
           (Each.Is == Buffer::Role::Pointee || Each.Named->Length != 0);
  };
  for (uint32_t Number = 1; Number <= After.size(); ++Number) {
    const Buffer &One = On.buffer(Number);
    if (After[Number - 1].IsWritten && isFloating(One.Repr))
      Common.Assumptions.insert(
          "the floating-point sums may be rounded in another order");
    if (!IsArray(One) || One.Is != Buffer::Role::Pointee)
      continue;
    const auto Owners = W.P.bodies(One.Named->Owner);
    if (Checked.insert(One.Key).second && !Owners.empty() &&
        Owners[0]->has(Function::ForDevice) && !isUniform(W, *One.Named))
      return false;
    for (uint32_t Second = 1; Second <= After.size(); ++Second)
      if (const Buffer &Other = On.buffer(Second);
          Second != Number && IsArray(Other) &&
          &holderOf(One) != &holderOf(Other) &&
          (After[Number - 1].IsWritten || After[Second - 1].IsWritten) &&
          mayOverlap(W, One, Other))
        Common.Assumptions.insert(
            formatv("'{0}' and '{1}' do not overlap",
                    std::min(holderOf(One).Name, holderOf(Other).Name),
                    std::max(holderOf(One).Name, holderOf(Other).Name)));
  }
  return true;
}

Trial::Step Trial::trySample(const Samples &Sizes) {
  constexpr int64_t LongEnough = 4;
  BlockInterpreter On(W, *In.Around.First, In.Path, Sizes);
  On.Skipped = In.Aside;
  // Only a warp's scan may be left to some threads of a block.
  for (const Node *Inner = In.Code.First;
       Guesses[0].Over == Call::Lanes && Inner->parent();
       Inner = Inner->parent())
    if (Inner->parent()->is(Op::If) && Inner->position() != 0)
      On.narrow(Inner->parent()->child(0), Inner->position() == 1);
  runStatements(On, In.Around.First, In.Code.First);
  for (BlockInterpreter::Contents &Each : On.Memory)
    Each.IsWritten = false;
  const BlockInterpreter::State Before = On.Memory;
  On.Outcomes.clear();
  runStatements(On, In.Code.First, In.Code.end());
  for (const auto &[Test, Seen] : On.Outcomes)
    Outcomes[Test] |= Seen;
  runStatements(On, In.Code.end(), In.Around.end());
  if (On.status() == BlockInterpreter::Status::Wants)
    return learn(On.wanted());
  if (On.status() == BlockInterpreter::Status::Impossible)
    return Step::Next;
  const BlockInterpreter::State Expected = std::move(On.Memory);
  if (!On.isRunning() || !checkBuffers(On, Expected))
    return Step::GiveUp;

  std::erase_if(Left, [&](Candidate &Each) {
    On.restore(Before);
    const std::optional<int64_t> Length = lengthOf(*Each.Made, On);
    if (!Length)
      return true;
    FamilySet Within;
    for (const auto [Index, Kind] : enumerate(Families))
      Within[Index] = Kind.Holds(*Length, On.active().size());
    ++Each.Misfits;
    if ((Within & ~Each.Failed).none())
      return false;
    const bool IsMade = perform(*Each.Made, On, Expected);
    if (IsMade)
      runStatements(On, In.Code.end(), In.Around.end());
    const bool Fits = IsMade && leavesSame(On, Expected);
    Each.Misfits -= Fits;
    if (!Fits)
      Each.Failed |= Unknowns.empty() ? FamilySet().set() : Within;
    else if (*Length >= LongEnough)
      Each.Shown |= Within;
    return Each.Failed.all();
  });
  Common.ReliesOn.insert_range(On.Borrowed);
  return Left.empty() ? Step::GiveUp : Step::Next;
}

/// A test that no sample has turned may hide other behaviour.
void Trial::checkOutcomes() {
  constexpr unsigned BothWays = 3;
  for (const auto &[Test, Seen] : Outcomes) {
    const Node *Choice = Test;
    while (Choice && !Choice->is(Op::If) && !Choice->is(Op::Select) &&
           !Choice->is(Op::Block))
      Choice = Choice->parent();
    const bool IsAssertion =
        Choice && !Choice->is(Op::Block) &&
        any_of(drop_begin(Choice->children()), reportsFailure);
    if (Seen != BothWays && !IsAssertion)
      Common.Assumptions.insert("the code is a scan also where the test at " +
                                W.Source.placeOf(Test->Text) +
                                " goes the way that kerf has not tried");
  }
}

/// False unless the size of the block is all that is unknown.
bool Trial::tryEveryBlockSize() {
  constexpr int64_t LargestBlock = 1024;
  if (Unknowns.size() != 1 || Unknowns[0].Is != Buffer::Role::LaunchSize)
    return false;
  // The others assume something anyway.
  if (none_of(Left, [](const Candidate &Each) { return !Each.Failed[0]; }))
    return true;
  const Id Key = Unknowns[0].Key;
  for (int64_t Threads = 1; Threads <= LargestBlock; ++Threads)
    if (trySample({{Key, Threads}}) != Step::Next)
      return false;
  return true;
}

std::vector<Match> Trial::run() && {
  for (Step Last = Step::Restart; Last == Step::Restart;) {
    Left.clear();
    Outcomes.clear();
    for (const Call &Guess : Guesses)
      Left.push_back({&Guess});
    Last = Step::Next;
    for (const Samples &Sizes : samples())
      if (Last == Step::Next)
        Last = trySample(Sizes);
    if (Last == Step::GiveUp)
      return {};
  }
  // Sizes that decide nothing only move addresses, and all alike. One pointer
  // that may be null is tried both ways.
  const bool DecidesNothing =
      Outcomes.empty() &&
      !is_contained(map_range(Unknowns, std::mem_fn(&Buffer::Is)),
                    Buffer::Role::LaunchSize) &&
      count_if(Unknowns, [](const Buffer &Each) {
        return Each.Is == Buffer::Role::Pointee && Each.Repr == Scalar::None;
      }) <= 1;
  const bool IsGeneral = DecidesNothing || isSameInEveryTrip(W, In.Code) ||
                         (Common.Assumptions.empty() && tryEveryBlockSize());
  checkOutcomes();

  std::vector<Match> Fitting;
  for (const auto [Index, Kind] : enumerate(Families))
    for (Candidate &Each : Left) {
      if (Each.Failed[Index] || !Each.Shown[Index])
        continue;
      Each.Failed.set();
      Match &Found = Fitting.emplace_back(Common);
      Found.Made = *Each.Made;
      Found.Misfits = Each.Misfits;
      if (Index == 0 && !IsGeneral) {
        Found.Assumptions.insert("the code is a scan for every size, as it is "
                                 "for those that kerf has tried");
        // More of the neighbouring statements may fix those sizes.
        ++Found.Misfits;
      }
      if (Index != 0)
        Found.Assumptions.insert(formatv(
            /*Validate=*/false, Kind.Assumption,
            Found.Made.Value ? "the number of threads"
                             : inQuotes(spell(W, Found.Made.Length))));
    }
  return Fitting;
}

Verdict Match::verdict() const {
  Verdict All = Verdict::proved();
  for (const std::string &What : Assumptions)
    All &= Verdict::assumes(What);
  return All;
}

std::vector<Match> tryCalls(const Workspace &W, const Excerpt &In,
                            ArrayRef<Call> Guesses) {
  return Guesses.empty() ? std::vector<Match>() : Trial(W, In, Guesses).run();
}

} // namespace kerf::scan
