#include "lib/Evidence/GatherEvidence.h"
#include "lib/Edit/Replace.h"
#include "lib/Evidence/Mirror.h"
#include "lib/Jobs/Parallel.h"
#include "lib/Ptx/Comparison.h"
#include "lib/Ptx/KernelName.h"
#include "lib/Report/Printable.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace kerf {
namespace {

/// A finding, in one of the jobs that compile its kernels.
struct Subject {
  size_t Index;
  /// Which of that job's kernels have code that the finding is about.
  BitVector Kernels;
};

struct Compile {
  unsigned Job;
  /// Whose fixes are applied; none for the source as it is.
  std::vector<Subject> Fixes;
  Draft Files;
  ptx::Compiled Result;
  std::string Failure;
};

class Gatherer {
public:
  Gatherer(const EvidenceRequest &Request, raw_ostream &Log)
      : Request(Request), Findings(Request.Known.Selected.Findings), Log(Log),
        Gathered(Findings.size()) {}

  std::vector<Evidence> run() &&;

private:
  void compileAll(MutableArrayRef<Compile> Compiles, StringRef Activity);
  Expected<ptx::Compiled> compile(const Compile &Each) const;
  BitVector kernelsOf(const Finding &Found,
                      ArrayRef<ptx::Kernel> Kernels) const;
  std::vector<Edit> editsOf(ArrayRef<Subject> Fixes) const;
  void schedule(size_t Index, const Compile &Original,
                std::vector<Compile> &Planned);
  void collect(const Compile &Fixed, std::vector<Compile> &Again);

  const EvidenceRequest &Request;
  ArrayRef<Finding> Findings;
  raw_ostream &Log;
  StringSet<> Told;
  std::vector<Evidence> Gathered;
  std::map<unsigned, const Compile *> Originals;
};

} // namespace

Figures figuresOf(const ptx::Kernel &K) {
  Figures Known;
  for (const ptx::Metric M : ptx::allMetrics())
    if (K.Metrics[M])
      Known.emplace(ptx::nameOf(M), *K.Metrics[M]);
  return Known;
}

static KernelEvidence evidenceOf(const ptx::Kernel &Before,
                                 const ptx::Kernel *After) {
  KernelEvidence Shown{ptx::readableName(Before.Symbol), Before.Architecture,
                       figuresOf(Before)};
  if (!After) {
    Shown.Summary = ptx::describeFigures(Before);
    return Shown;
  }
  Shown.After = figuresOf(*After);
  Shown.IsSameCode = ptx::haveSameCode(Before, *After);
  Shown.Summary = ptx::describeChanges(Before, *After);
  if (Shown.Summary.empty())
    Shown.Summary = Shown.IsSameCode ? "the same code"
                                     : "other code, with the same figures";
  return Shown;
}

Expected<ptx::Compiled> Gatherer::compile(const Compile &Each) const {
  const CompileJob &Job = Request.TheBuild.Jobs[Each.Job];
  const std::string &Architecture = Job.Device.Architectures.back();
  if (Each.Fixes.empty())
    return ptx::inspectSource(Job, Architecture,
                              {Request.Tools, ptx::Depth::Everything});
  std::vector<std::string> Read = Originals.at(Each.Job)->Result.Read;
  Read.push_back(Job.File);
  Expected<Mirror> Copy = Mirror::create(Each.Files, Read, [&](StringRef Path) {
    return Request.Known.Files.contains(Path);
  });
  if (!Copy)
    return Copy.takeError();
  return ptx::inspectSource(Job, Architecture, {Request.Tools}, *Copy);
}

void Gatherer::compileAll(MutableArrayRef<Compile> Compiles,
                          StringRef Activity) {
  std::vector<std::string> Names;
  for (Compile &Each : Compiles) {
    Names.push_back(
        Request.Tree.fromCurrentFolder(Request.TheBuild.Jobs[Each.Job].File));
    if (Error Failure =
            Request.Files.with(editsOf(Each.Fixes)).moveInto(Each.Files))
      Each.Failure = toString(std::move(Failure));
  }
  runInThreads(Names, Activity, Request.Parallel, Log, [&](size_t Index) {
    Compile &Each = Compiles[Index];
    if (Each.Failure.empty())
      if (Error Failure = compile(Each).moveInto(Each.Result))
        Each.Failure = toString(std::move(Failure));
  });
}

bool hasCodeFrom(const ptx::Kernel &K, const FileRange &Code,
                 const Draft &Files) {
  const StringRef Text = Files.textOf(Code.File);
  const unsigned First = Text.take_front(Code.Begin).count('\n') + 1;
  const ptx::SourceLine Last{
      Code.File,
      unsigned(First + Text.slice(Code.Begin, Code.End).count('\n'))};
  const auto Line = K.Sources.lower_bound({Code.File, First});
  return Line != K.Sources.end() && *Line <= Last;
}

BitVector Gatherer::kernelsOf(const Finding &Found,
                              ArrayRef<ptx::Kernel> Kernels) const {
  BitVector Concerned(Kernels.size());
  for (const FileRange &Code : Found.DeviceCode)
    for (const auto &[Index, K] : enumerate(Kernels))
      if (hasCodeFrom(K, Code, Request.Files))
        Concerned.set(Index);
  return Concerned;
}

std::vector<Edit> Gatherer::editsOf(ArrayRef<Subject> Fixes) const {
  std::vector<Edit> Edits;
  for (const Subject &Each : Fixes)
    append_range(Edits, Findings[Each.Index].Remedy->Edits);
  return Edits;
}

static std::optional<bool> shows(const ptx::Kernel &K, Symptom Sign) {
  // A few words that are spilled stay in the cache.
  constexpr uint64_t LeastSpilled = 128;
  using Kind = ptx::Site::Kind;
  if (Sign == Symptom::Spills)
    return K.Metrics[ptx::Metric::Spills] >= LeastSpilled;
  if (Sign == Symptom::None ||
      (K.Sites.empty() && !K.Metrics[ptx::Metric::PtxInstructions]))
    return std::nullopt;
  const Kind Wanted = Sign == Symptom::Call          ? Kind::Call
                      : Sign == Symptom::LocalMemory ? Kind::LocalAccess
                                                     : Kind::DoublePrecision;
  return is_contained(
      map_range(make_first_range(K.Sites), std::mem_fn(&ptx::Site::Is)),
      Wanted);
}

void Gatherer::schedule(size_t Index, const Compile &Original,
                        std::vector<Compile> &Planned) {
  const Subject Added{Index,
                      kernelsOf(Findings[Index], Original.Result.Kernels)};
  if (!Original.Failure.empty())
    Gathered[Index].Obstacle = Original.Failure;
  // No finding is left to carry the note.
  if (!Original.Failure.empty() && Findings[Index].Shows == Symptom::Spills &&
      Told.insert(Original.Failure).second)
    say(Log, "note: could not look for spills: " + Original.Failure);
  for (const unsigned Kernel : Added.Kernels.set_bits())
    Gathered[Index].Confirms =
        std::max(Gathered[Index].Confirms,
                 shows(Original.Result.Kernels[Kernel], Findings[Index].Shows));
  if (!Findings[Index].Remedy)
    for (const unsigned Kernel : Added.Kernels.set_bits())
      Gathered[Index].Kernels.push_back(
          evidenceOf(Original.Result.Kernels[Kernel], nullptr));
  if (!Findings[Index].Remedy || Added.Kernels.none())
    return;
  for (Compile &Shared : Planned) {
    if (Shared.Job != Original.Job ||
        any_of(Shared.Fixes, [&](const Subject &Other) {
          return Other.Kernels.anyCommon(Added.Kernels);
        }))
      continue;
    Shared.Fixes.push_back(Added);
    if (expectedToOptional(
            toReplacements(editsOf(Shared.Fixes), [&](StringRef Path) {
              return Request.Files.textOf(Path);
            })))
      return;
    Shared.Fixes.pop_back();
  }
  Planned.push_back({Original.Job, {Added}});
}

/// Fixes that fail together are tried again in halves.
void Gatherer::collect(const Compile &Fixed, std::vector<Compile> &Again) {
  if (const ArrayRef Fixes = Fixed.Fixes; !Fixed.Failure.empty()) {
    if (Fixes.size() == 1)
      Gathered[Fixes.front().Index].BrokenFix = Fixed.Failure;
    else
      append_values(Again,
                    Compile{Fixed.Job, Fixes.take_front(Fixes.size() / 2)},
                    Compile{Fixed.Job, Fixes.drop_front(Fixes.size() / 2)});
    return;
  }
  const std::vector<ptx::Pair> Pairs = ptx::pairKernels(
      Originals.at(Fixed.Job)->Result.Kernels, Fixed.Result.Kernels);
  for (const Subject &Each : Fixed.Fixes)
    for (const unsigned Kernel : Each.Kernels.set_bits())
      Gathered[Each.Index].Kernels.push_back(
          evidenceOf(*Pairs[Kernel].Old, Pairs[Kernel].New));
}

std::vector<Evidence> Gatherer::run() && {
  std::map<unsigned, std::vector<size_t>> ByJob;
  for (const auto &[Index, Found] : enumerate(Findings)) {
    Gathered[Index].Obstacle =
        Found.DeviceCode.empty() ? "this is not about the code of a kernel"
        : Found.GpuJobs.empty()
            ? "this code is not compiled for a GPU"
            : "no kernel that the compiler emits has this code";
    for (const unsigned Job : Found.GpuJobs)
      ByJob[Job].push_back(Index);
  }
  std::vector<Compile> AsTheyAre, Planned;
  for (const unsigned Job : make_first_range(ByJob))
    AsTheyAre.push_back({Job});
  compileAll(AsTheyAre, "compiling");
  for (const Compile &Original : AsTheyAre) {
    Originals[Original.Job] = &Original;
    for (const size_t Index : ByJob[Original.Job])
      schedule(Index, Original, Planned);
  }
  while (!Planned.empty()) {
    compileAll(Planned, "compiling with fixes");
    for (const Compile &Fixed : std::exchange(Planned, {}))
      collect(Fixed, Planned);
  }
  return std::move(Gathered);
}

std::vector<Evidence> gatherEvidence(const EvidenceRequest &Request,
                                     raw_ostream &Log) {
  return Gatherer(Request, Log).run();
}

} // namespace kerf
