#include "passes/checks/strided-access/Strides.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Trace/Polynomial.h"

#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Warp.h"
#include "lib/Model/Hash.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace kerf {

constexpr size_t FewestLanes = 8;

/// Memory is fetched in sectors, and no instruction moves more than a vector.
constexpr int64_t SectorBytes = 32;
constexpr int64_t VectorBytes = 16;

namespace {

/// One access, as a warp makes it.
struct Request {
  const Event *Access = nullptr;
  /// How often it is made, as instructions.
  double Times = 0;
  int64_t Width = 0;
  int64_t Distance = 0;
  /// Those that it touches, and those that would do.
  int64_t Sectors = 0;
  int64_t FewestSectors = 0;
  int64_t BytesUsed = 0;

  double excess() const {
    return Times * static_cast<double>(Sectors - FewestSectors);
  }
};

class StrideFinder {
public:
  StrideFinder(const Analyses &A, Kernel K, const Trace &T)
      : A(A), K(K), T(T), Lanes(A, T) {}

  void run(std::vector<StridedArray> &Out);

private:
  std::optional<Request> requestOf(const Event &Access);
  Stride strideOf(const Request &R);
  std::optional<int64_t> bytesUsedOf(ArrayRef<Request> All) const;
  StridedArray describe(ArrayRef<Request> All);

  const Analyses &A;
  Kernel K;
  const Trace &T;
  Warp Lanes;
  /// In sectors, with the kernel's other work counted in.
  double Traffic = 0;
};

} // namespace

static bool isOfLoop(const Linear &Value, const Iteration &Loop) {
  return traitsOf(Value).Since >= Loop.Number->Is.Since &&
         dependsOn(Value, [&](const Unknown &U) {
           return U.Made.Loop == &Loop ||
                  (U.is(Origin::Opaque) && U.Is.Since >= Loop.Number->Is.Since);
         });
}

/// What the threads of the grid share out is no more work for each of them.
static double weightOf(const Iteration &Loop) {
  const bool IsShared = any_of(Loop.Carried, [](const Unknown *U) {
    const std::optional<Linear> Step = stepOf(*U);
    return Step && dependsOn(*Step, [](const Unknown &Size) {
             return Size.is(Op::LaunchSize) &&
                    (Size.scope() == Among::Blocks ||
                     Size.scope() == Among::Grid ||
                     Size.scope() == Among::GridRange);
           });
  });
  return IsShared ? 1 : std::max(tripsOf(*Loop.Loop), 1.0);
}

/// An address that stays the same through a loop is fetched once.
static double timesOf(const Event &Access) {
  double Times = 1;
  bool Moves = false;
  for (const Iteration *Loop = Access.Where.Loop; Loop; Loop = Loop->Outer) {
    Moves = Moves || isOfLoop(Access.Offset, *Loop);
    Times *= Moves ? weightOf(*Loop) : 1;
  }
  return Times;
}

/// The most common one between two lanes that follow each other, 0 aside.
static int64_t usualDistance(ArrayRef<int64_t> Offsets) {
  std::map<int64_t, unsigned> Counts;
  for (const auto [Before, After] : zip(Offsets, Offsets.drop_front()))
    if (Before != After)
      ++Counts[std::abs(After - Before)];
  return Counts.empty()
             ? 0
             : std::ranges::max_element(Counts, {}, [](const auto &Each) {
                 return Each.second;
               })->first;
}

/// The offsets of the active lanes, from the lowest of them.
static SmallVector<int64_t, Warp::Width> offsetsOf(Warp &Lanes,
                                                   const Event &Access) {
  constexpr int64_t LargestBuffer = int64_t(1) << 60;
  SmallVector<int64_t, Warp::Width> Offsets;
  const uint32_t Active = Lanes.activeAt(Access);
  if (const std::optional<Warp::Lanes> All = Lanes.of(Access.Offset))
    for (const auto [Lane, Offset] : enumerate(*All))
      if (Active >> Lane & 1)
        Offsets.push_back(
            static_cast<int64_t>(static_cast<uint64_t>(Offset) - All->front()) %
            LargestBuffer);
  const int64_t Lowest = Offsets.empty() ? 0 : std::ranges::min(Offsets);
  for (int64_t &Offset : Offsets)
    Offset -= Lowest;
  return Offsets;
}

/// Whether the object lies in global memory, and is the same for all lanes.
static bool isGlobal(const Object &O, Warp &Lanes) {
  const Object &Whole = O.whole();
  if (!Whole.Address)
    return Whole.Declared && Whole.Declared->Space == Memory::Device;
  const Unknown *Pointer = Whole.Address->bare();
  const std::optional<Warp::Lanes> Values = Lanes.of(*Whole.Address);
  return Pointer &&
         (Pointer->is(Origin::Input) || Pointer->is(Origin::Loaded)) &&
         Values && Warp::isUniform(*Values);
}

std::optional<Request> StrideFinder::requestOf(const Event &Access) {
  constexpr double SectorsOfGather = 16;
  if (const Variable *Whole = Access.On->whole().Declared;
      Whole && Whole->has(Variable::InConstantMemory))
    return std::nullopt;
  Request R{&Access, timesOf(Access), Access.Size->Constant};
  // A struct is moved in pieces as large as its alignment.
  if (const Record *Class = Access.At->Repr == Scalar::Record
                                ? A.P.record(Access.At->Type)
                                : nullptr) {
    R.Width = std::min<int64_t>(Class->Alignment, VectorBytes);
    R.Times *= static_cast<double>(Class->Bytes) / static_cast<double>(R.Width);
  }
  const auto Offsets = offsetsOf(Lanes, Access);
  const bool IsKnown = isGlobal(*Access.On, Lanes) && !Offsets.empty();
  if (!IsKnown || Offsets.size() < FewestLanes || !Access.Indexed ||
      (Access.Indexed->is(Op::Element) &&
       Access.Indexed->detail<Indexing>() == Indexing::Unknown)) {
    const bool IsGather = !IsKnown &&
                          Access.On->Belongs == Object::Owner::World &&
                          Lanes.activeAt(Access) > 1;
    Traffic += R.Times * (IsGather ? SectorsOfGather : 1);
    return std::nullopt;
  }

  const std::set<int64_t> Distinct(Offsets.begin(), Offsets.end());
  std::set<int64_t> Sectors;
  for (const int64_t Offset : Distinct)
    Sectors.insert(Offset / SectorBytes);
  R.Distance = usualDistance(Offsets);
  R.Sectors = std::ssize(Sectors);
  R.FewestSectors =
      llvm::divideCeil(std::ssize(Offsets) * R.Width, SectorBytes);
  R.BytesUsed = std::ssize(Distinct) * R.Width;
  Traffic += R.Times * static_cast<double>(R.Sectors);
  return R.Distance > R.Width && R.Sectors >= 2 * R.FewestSectors
             ? std::optional(R)
             : std::nullopt;
}

Stride StrideFinder::strideOf(const Request &R) {
  constexpr size_t MostTried = 12;
  Stride Found{R.Distance};
  const auto Samples = Lanes.samplesIn(R.Access->Offset);
  if (Samples.size() > MostTried)
    return {};
  for (const Unknown *U : Samples) {
    Warp Other(A, T, U);
    if (usualDistance(offsetsOf(Other, *R.Access)) == R.Distance)
      continue;
    const bool IsFirst = std::exchange(Found.Bytes, std::nullopt).has_value();
    Found.IsExact = IsFirst && Lanes.of(Linear::of(*U))->front() *
                                       R.Access->Size->Constant ==
                                   R.Distance;
    if (IsFirst && U->Made.From && U->is(Origin::Operation) &&
        !U->Made.From->Parent)
      Found.Extent = U->Made.Axis;
    else if (IsFirst && U->Made.From)
      Found.Scale = U->Made.From->Declared;
  }
  return Found;
}

/// Whether \p Length has a say in the number of trips, alike for all threads.
static bool countsUpTo(const Iteration &Loop, const Variable &Length) {
  for (const Fact *Test = Loop.Entered; Test != Loop.Before;
       Test = Test->Previous)
    for (const Unknown *Part :
         Polynomial::of(Test->NotPositive.value_or(Linear())).unknowns())
      if ((!Part->Is.VariesByThread || Part->is(Operator::Remainder)) &&
          dependsOn(Linear::of(*Part), [&](const Unknown &U) {
            return U.Made.From && U.Made.From->Declared == &Length;
          }))
        return true;
  return false;
}

/// Another index, which moves the address by one element; null if none does.
static const Unknown *indexAlongRow(const Event &Access) {
  const Polynomial Offset = Polynomial::of(Access.Offset);
  const auto Parts = Offset.unknowns();
  const auto *Found = find_if(Parts, [&](const Unknown *U) {
    return (U->is(Origin::TripNumber) || U->is(Op::ThreadIndex) ||
            U->is(Op::BlockIndex) || U->is(Operator::Divide) ||
            U->is(Operator::Remainder)) &&
           std::abs(Offset.factorOf(*U).constant().value_or(0)) ==
               Access.Size->Constant;
  });
  return Found == Parts.end() ? nullptr : *Found;
}

std::optional<int64_t> StrideFinder::bytesUsedOf(ArrayRef<Request> All) const {
  constexpr int64_t LongestCounted = 4096;
  const int64_t Distance = All.front().Distance;
  if (Distance > LongestCounted)
    return std::nullopt;
  llvm::BitVector Used(Distance);
  for (const Request &R : All) {
    const Polynomial Offset = Polynomial::of(R.Access->Offset);
    for (const Unknown *U : Offset.unknowns())
      if (const std::optional<int64_t> Step = Offset.factorOf(*U).constant();
          Step && *Step % Distance != 0)
        return std::nullopt;

    for (int64_t Byte = 0; Byte != std::min(R.Access->Size->Constant, Distance);
         ++Byte)
      Used.set(llvm::mod(Offset.Constant + Byte, Distance));
  }
  return Used.count();
}

/// Whether the data decide that a thread gets here, as few may.
static bool dependsOnData(const Fact *Path) {
  for (; Path; Path = Path->Previous)
    if (Path->Choice && !Path->IsCertain && Path->Test &&
        dependsOn(*Path->Test, [](const Unknown &U) {
          return U.Made.IsReal && isOrdering(U.Made.Does);
        }))
      return true;
  return false;
}

StridedArray StrideFinder::describe(ArrayRef<Request> All) {
  const Request &Dearest = All.front();
  const Event &First = *Dearest.Access;
  StridedArray Found{.In = K,
                     .Name = variableOf(*First.On),
                     .Indexed = First.Indexed,
                     .IsWritten = First.Does != Event::Action::Read,
                     .Apart = strideOf(Dearest),
                     .Width = Dearest.Width,
                     .ShareUsed =
                         static_cast<double>(Dearest.BytesUsed) /
                         static_cast<double>(Dearest.Sectors * SectorBytes)};
  for (const Request &R : All) {
    Found.Waste += R.excess() / Traffic;
    Found.Accesses.push_back(R.Access->At);
    const Unknown *Along = indexAlongRow(*R.Access);
    Found.HasRows |=
        Along || R.Access->Offset.Constant != First.Offset.Constant;
    Found.IsRowLength |=
        Along && !dependsOnData(R.Access->Path) &&
        (!Along->is(Origin::TripNumber) || !Found.Apart.Scale ||
         countsUpTo(*Along->Made.Loop, *Found.Apart.Scale));
    Found.IsAnyWritten |=
        R.Access->Does != Event::Action::Read && !dependsOnData(R.Access->Path);
  }
  Found.IsShareLeast =
      First.Where.In->Threads.empty() &&
      dependsOn(First.Offset, [](const Unknown &U) {
        return U.is(Op::ThreadIndex) && U.Made.Axis != 0 &&
               (U.scope() == Among::Block || U.scope() == Among::Grid ||
                U.scope() == Among::GridRange);
      });

  const Polynomial Offset = Polynomial::of(First.Offset);
  Found.MayWrapSoon = any_of(Offset.unknowns(), [&](const Unknown *U) {
    return U->is(Operator::Divide) && U->Is.VariesByThread &&
           !Lanes.samplesIn(U->Made.Operands[1]).empty() &&
           Offset.factorOf(*U).Constant == First.Size->Constant;
  });
  if (Found.Apart.Bytes)
    Found.BytesUsed = bytesUsedOf(All);
  return Found;
}

/// Whether \p N only serves a message or an assertion.
static bool isDiagnostic(const Node &N) {
  for (const Node *Inner = &N; const Node *Outer = Inner->parent();
       Inner = Outer) {
    const bool Chooses = Outer->is(Op::If) || Outer->is(Op::Select);

    if (Outer->is(Effect::Print) || Outer->is(Effect::Trap) ||
        (Chooses && (Inner->position() == 0
                         ? any_of(drop_begin(Outer->children()), reportsFailure)
                         : reportsFailure(*Inner))))
      return true;
  }
  return false;
}

static bool isDiagnostic(const Event &Access) {
  for (const Inlined *Call = Access.Where.Call; Call; Call = Call->Outer)
    if (isDiagnostic(*Call->At))
      return true;
  return isDiagnostic(*Access.At);
}

void StrideFinder::run(std::vector<StridedArray> &Out) {
  // A sector takes about as long as this many nodes of arithmetic.
  constexpr double NodesForSector = 64;
  for (const Iteration *Loop : T.Trips) {
    double Times = Loop->Loop->Size / NodesForSector;
    for (const Iteration *Outer = Loop; Outer; Outer = Outer->Outer)
      Times *= weightOf(*Outer);
    Traffic += Times;
  }

  MapVector<const Object *, std::vector<Request>> ByArray;
  MapVector<const Object *, const Node *> Suited;
  DenseSet<uint64_t> Seen;
  for (const Event &E : T.Events) {
    if (!E.On || !E.Size || !E.Size->isConstant() || E.Size->Constant <= 0 ||
        E.On->Belongs == Object::Owner::Thread || E.At->is(Op::Copy) ||
        E.At->is(Op::Fill) || E.Where.In != T.Runs.front() || isDiagnostic(E) ||
        !Seen.insert(hashOf(E.On->Serial, E.Offset.hash(),
                            E.Does == Event::Action::Read))
             .second)
      continue;
    if (const std::optional<Request> R = requestOf(E))
      ByArray[E.On].push_back(*R);
    // A kernel that only fills the array mostly runs once.
    else if (E.Does != Event::Action::Write && E.Indexed &&
             E.On->Belongs == Object::Owner::World &&
             traitsOf(E.Offset).VariesByThread &&
             llvm::popcount(Lanes.activeAt(E)) >= static_cast<int>(FewestLanes))
      Suited.try_emplace(E.On, E.Indexed);
  }
  for (std::vector<Request> &All : make_second_range(ByArray)) {
    std::ranges::stable_sort(All, std::greater(), &Request::excess);
    std::erase_if(All, [&, Distance = All.front().Distance](const Request &R) {
      return R.Distance != Distance;
    });
    Out.push_back(describe(All));
  }
  for (const auto &[Array, Indexed] : Suited)
    if (!ByArray.contains(Array))
      Out.push_back({.In = K,
                     .Name = variableOf(*Array),
                     .Indexed = Indexed,
                     .IsSuited = true});
}

std::vector<StridedArray> findStridedArrays(const Analyses &A,
                                            const KernelTrace &Traced) {
  std::vector<StridedArray> All;
  if (runsOnGpu(A, Traced.Of))
    StrideFinder(A, Traced.Of, Traced.Steps).run(All);
  return All;
}

} // namespace kerf
