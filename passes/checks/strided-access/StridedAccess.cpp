// kerf-strided-access: neighbouring GPU threads touch memory that lies far
// apart.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/Assumptions.h"
#include "passes/checks/Check.h"
#include "passes/checks/strided-access/Strides.h"

using namespace llvm;

namespace kerf {

using Words = std::vector<std::string>;

/// False where the array, or one that it is copied from, is cast to another
/// type or reaches code that kerf does not see.
static bool staysInSight(const Workspace &W, Kernel In, const Node &Indexed) {
  const auto Targets = W.Flow.targetsOf(Indexed.child(0));
  if (Targets.empty())
    return launchesOf(W, In).empty() && W.Uses.addressesOf(*In.Body).empty();
  return none_of(Targets, [](const Cell *C) {
    return C->root().Escaped || any_of(C->Writes, [](const Write &Each) {
             return Each.From && Each.From->root().Escaped;
           });
  });
}

Words layoutCommandFor(const Workspace &W, const StridedArray &Array) {
  const Function &Kernel = *Array.In.Body;
  const Record *Element = W.P.record(Array.Indexed->Type);
  if (!Array.Apart.Bytes || !W.P.file(Kernel.NameText.File).IsInProject)
    return {};
  if (Element) {
    if (!Element->IsPlain || W.P.isPinned(Element->Type) ||
        std::cmp_not_equal(Element->Bytes, *Array.Apart.Bytes) ||
        !Element->NameText || !W.P.file(Element->NameText.File).IsInProject)
      return {};
    return withAssumptions(
        W, Kernel,
        StringRef(Element->Name).substr(Element->Name.rfind(':') + 1),
        {"layout", "--type", Element->Name, "--to", "aosoa:32"});
  }

  const Variable *Name = Array.Name;
  const bool IsPlain = Array.Indexed->is(Op::Binary) ||
                       Array.Indexed->detail<Indexing>() == Indexing::Plain;
  if (!Name || Name->Name.empty() || !IsPlain || Name->Repr == Scalar::Record ||
      !staysInSight(W, Array.In, *Array.Indexed))
    return {};
  const ArrayRef<const Function *> Owners = Name->Kind == Storage::Field
                                                ? ArrayRef<const Function *>()
                                                : W.P.bodies(Name->Owner);
  Words Command{
      "layout", "--array",
      (Owners.empty() ? Name->Qualifier : Owners.front()->Name + "::") +
          Name->Name,
      "--to", "aosoa:32"};
  const int64_t Row = *Array.Apart.Bytes / Array.Width;
  const bool ShowsRow = any_of(Array.Indexed->subtree(), [&](const Node &N) {
    return N.is(Op::Constant) && std::cmp_equal(N.Ref, Row) &&
           N.parent()->is(Operator::Multiply);
  });
  if (!ShowsRow)
    Command.push_back("--row=" + itostr(Row));
  return withAssumptions(W, Kernel, Name->Name, std::move(Command));
}

/// The share of the fetched bytes, in percent, that a warning must waste.
constexpr RuleOption MinWastePercent{"min-waste-percent", 25, 1, 100};

// The strides that cost next to nothing, as docs/checks has them measured: of
// a row that is read or written in full, and of any row.
constexpr int64_t CheapToRead = 128;
constexpr int64_t CheapToWrite = 16;
constexpr int64_t AlwaysCheap = 8;

static bool isUsedInFull(const StridedArray &Array) {
  return Array.Apart.Bytes &&
         Array.BytesUsed.value_or(*Array.Apart.Bytes) * 2 > *Array.Apart.Bytes;
}

/// An aligned struct of up to 16 bytes is loaded as one vector.
static bool isVector(const Workspace &W, const StridedArray &Array) {
  const Record *Element = W.P.record(Array.Indexed->Type);
  return Element && Array.Apart.Bytes &&
         std::cmp_equal(Element->Alignment, *Array.Apart.Bytes) &&
         Element->Alignment <= 16;
}

/// Whether each thread takes one number from a list or a tile, such as its
/// length or its last element. The list has other uses, which suit it as it is.
static bool picksFromLists(const Workspace &W, const StridedArray &Array) {
  constexpr int64_t LongestRow = 1024;
  constexpr uint64_t ShortestList = 32;
  const Record *Element = W.P.record(Array.Indexed->Type);
  return Element ? any_of(Element->Fields,
                          [](const Variable &Field) {
                            return Field.Length >= ShortestList;
                          })
                 : Array.Apart.Bytes > LongestRow;
}

/// A library's functions take its structs whole, such as a generator's state.
static bool isLibrarys(const Workspace &W, const StridedArray &Array) {
  const Record *Element = W.P.record(Array.Indexed->Type);
  return Element && any_of(Element->Fields, [](const Variable &Field) {
           return Field.has(Variable::InLibrary);
         });
}

static Level levelOf(const Workspace &W, const StridedArray &Array,
                     const Reporter &Out) {
  const double LeastWaste =
      Out.option(MinWastePercent, Array.Accesses.front()->Text) / 100.0;
  const std::optional<int64_t> Bytes = Array.Apart.Bytes;
  const int64_t Cheap = !isUsedInFull(Array) ? AlwaysCheap
                        : Array.IsAnyWritten ? CheapToWrite
                                             : CheapToRead;
  const bool IsCheap = isVector(W, Array) || (Bytes && *Bytes <= Cheap);
  // A launch that kerf cannot size may put the neighbours along another axis.
  const bool IsInDoubt =
      Array.MayWrapSoon ||
      (Array.IsShareLeast &&
       any_of(W.Uses.twinsOf(*Array.In.Body), [&](const Function *Twin) {
         return !W.Flow.callersOf(*Twin).empty() ||
                !W.Uses.addressesOf(*Twin).empty();
       }));
  const bool HasRemedy = Bytes ? (Array.HasRows || !picksFromLists(W, Array)) &&
                                     !isLibrarys(W, Array)
                               : Array.IsRowLength || Array.Apart.Extent;
  return Array.Waste >= LeastWaste && !IsCheap && !IsInDoubt && HasRemedy
             ? Level::Warning
             : Level::Advice;
}

static std::string distanceOf(const StridedArray &Array) {
  const Stride &Apart = Array.Apart;
  if (Apart.Bytes)
    return formatv("{0} bytes apart", *Apart.Bytes);
  if (!Apart.Scale)
    return Array.Indexed->is(Op::Element) &&
                   Array.Indexed->detail<Indexing>() == Indexing::FirstFastest
               ? "a whole column apart"
               : "a whole row apart";
  return formatv(Apart.IsExact ? "'{0}' elements apart"
                               : "at a distance that grows with '{0}'",
                 Apart.Scale->Name);
}

/// An eighth is common enough to deserve its decimal.
static std::string percentOf(double Share) {
  const std::string Text = formatv("{0:F1}", Share * 100);
  return StringRef(Text).rtrim('0').rtrim('.').str();
}

static void advise(const Workspace &W, const StridedArray &Array,
                   Reporter &Out) {
  const Node &Indexed = *Array.Indexed;
  const Record *Element = W.P.record(Indexed.Type);
  if (Indexed.is(Op::Element) && Indexed.numChildren() > 2)
    return Out.fixOr(
        std::nullopt,
        Indexed.detail<Indexing>() == Indexing::LastFastest
            ? "make the threads' index the array's last, or store it with the "
              "first index fastest, as Kokkos::LayoutLeft does"
            : "make the threads' index the array's first, or store it with the "
              "last index fastest, as Kokkos::LayoutRight does");
  if (Element)
    Out.note(Element->NameText,
             formatv("'{0}' has {1} bytes", Element->Name, Element->Bytes));
  Out.suggest(layoutCommandFor(W, Array),
              "to give neighbouring threads neighbouring memory",
              Element && Array.Apart.Bytes
                  ? "store each field in an array of its own"
                  : "let neighbouring threads take neighbouring elements, or "
                    "store the array transposed");
}

/// Whether a change of layout for \p One is one for \p Other too. A View's
/// layout is a part of its type.
static bool shareLayout(const Workspace &W, const StridedArray &One,
                        const StridedArray &Other) {
  const Node &Left = One.Indexed->child(0), &Right = Other.Indexed->child(0);
  if (One.Indexed->is(Op::Element) && One.Indexed->numChildren() > 2)
    return Left.Type == Right.Type && Other.Indexed->numChildren() > 2 &&
           One.Name && Other.Name &&
           (One.Name->NameText == Other.Name->NameText ||
            One.Name->Name == Other.Name->Name ||
            any_of(W.Flow.targetsOf(Left), [&](const Cell *C) {
              return is_contained(W.Flow.targetsOf(Right), C);
            }));
  const auto Targets = W.Flow.targetsOf(Right);
  return any_of(W.Flow.targetsOf(Left),
                [&](const Cell *C) { return is_contained(Targets, C); });
}

/// \p Suited is another kernel's use of the array, which the layout serves as
/// it is; may be null.
static void report(const Workspace &W, const StridedArray &Array,
                   const StridedArray *Suited, Reporter &Out) {
  constexpr size_t MostShown = 3;
  const Node &First = *Array.Accesses.front();
  // A method that only gets the element has no say in the stride.
  const bool IsInMethod =
      &W.P.functionOf(First) != &W.P.functionOf(*Array.Indexed) &&
      W.P.functionOf(First).has(Function::Method) &&
      !W.Device.isKernel(W.P.functionOf(First).Symbol);
  const Span Where = IsInMethod ? Array.Indexed->Text : First.Text;
  Out.report(Suited ? Level::Advice : levelOf(W, Array, Out), Where,
             formatv("neighbouring threads of {0} {1} {2} {3}, and use {4}{5}% "
                     "of the bytes that this fetches",
                     Array.In.describe(), Array.IsWritten ? "write" : "read",
                     Array.Name && !Array.Name->Name.empty()
                         ? inQuotes(Array.Name->Name)
                         : "this array",
                     distanceOf(Array),
                     Array.IsShareLeast ? "as little as " : "",
                     percentOf(Array.ShareUsed)));
  if (IsInMethod) {
    Out.note(First.Text, "the access is here");
  } else if (!Where.contains(Array.Indexed->Text)) {
    Out.note(Array.Indexed->Text, "the address is computed here");
    Out.alsoSilencedAt(Array.Indexed->Text);
  }
  for (const Node *Other :
       ArrayRef(Array.Accesses).drop_front().take_front(MostShown))
    if (Other->Text != Where)
      Out.note(Other->Text, "this access has the same stride");
  if (Array.BytesUsed && Array.BytesUsed != Array.Apart.Bytes)
    Out.note(Where, formatv("all in all, the kernel uses {0} of each {1} bytes",
                            *Array.BytesUsed, *Array.Apart.Bytes));
  Out.runsIn(Array.In);
  Out.concerns(W.P.functionOf(*Array.Accesses.front()));
  Out.groupBy(Array.In.describe());
  if (!Suited)
    return advise(W, Array, Out);
  Out.note(Suited->Indexed->Text, "the layout suits " + Suited->In.describe() +
                                      ", which another would slow down");
  Out.advise("let neighbouring threads of this kernel take neighbouring "
             "elements, if they can");
}

static void run(const Workspace &W, ArrayRef<StridedArray> All, Reporter &Out) {
  std::map<Span, const StridedArray *> Worst;
  auto WeightOf = [&](const StridedArray &Array) {
    return std::pair(levelOf(W, Array, Out) == Level::Warning, Array.Waste);
  };
  for (const StridedArray &Array : All) {
    // A distance that nothing shows to be large may well be one element.
    if (Array.IsSuited || (isVector(W, Array) && isUsedInFull(Array)) ||
        (!Array.Apart.Bytes && !Array.HasRows && !Array.Apart.Extent &&
         !Array.MayWrapSoon))
      continue;
    const StridedArray *&Known = Worst[Array.Indexed->Text];
    if (!Known || WeightOf(*Known) < WeightOf(Array))
      Known = &Array;
  }
  for (const StridedArray *Array : make_second_range(Worst)) {
    const auto *Suited = find_if(All, [&](const StridedArray &Other) {
      return Other.IsSuited && Other.Indexed->Text != Array->Indexed->Text &&
             shareLayout(W, *Array, Other);
    });
    report(W, *Array, Suited == All.end() ? nullptr : Suited, Out);
  }
}

const Check StridedAccessCheck{
    .Name = "kerf-strided-access",
    .Summary = "neighbouring GPU threads that touch far-apart memory",
    .ReadTraces = fromTraces<findStridedArrays, run>,
    .Options = MinWastePercent};

} // namespace kerf
