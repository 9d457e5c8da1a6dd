// kerf-build-flags: a build optimises its C++ files, but the options for that
// never reach its CUDA files.

#include "lib/Analysis/Flow/HotCalls.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Build/Build.h"
#include "lib/Build/FileKinds.h"
#include "lib/Build/Files.h"
#include "passes/checks/Check.h"

using namespace llvm;

namespace kerf {

namespace {

/// What is wrong with the CUDA commands of one target.
struct Faults {
  const CompileJob *First = nullptr;
  std::set<StringRef> Files;
  /// The options that they lack.
  std::string Level;
  bool KeepsAssertions = false;
  bool DebugsDevice = false;
  const HotCall *KeptCall = nullptr;
};

} // namespace

static std::string targetOf(const CompileJob &Job) {
  return !Job.CMakeTarget.empty() || Job.LinkTargets.empty()
             ? Job.CMakeTarget
             : Job.LinkTargets.front();
}

/// What the nearest C++ files have in common: those that the target compiles
/// from the same folder, else all of the target's, else the build's. A library
/// that is built elsewhere may well have options of its own.
static std::optional<Optimization> normOf(const Build &TheBuild,
                                          const CompileJob &Cuda) {
  const std::string Target = targetOf(Cuda);
  SmallVector<const Optimization *> Beside, Own, All;
  for (const CompileJob &Job :
       concat<const CompileJob>(TheBuild.Jobs, TheBuild.LeftOut)) {
    if (Job.hasTwoSides() || languageOf(Job.File) == Language::Foreign)
      continue;
    All.push_back(&Job.Speed);
    if (targetOf(Job) == Target)
      Own.push_back(&Job.Speed);
    if (targetOf(Job) == Target && Job.Directory == Cuda.Directory)
      Beside.push_back(&Job.Speed);
  }
  const ArrayRef<const Optimization *> Peers = !Beside.empty() ? Beside
                                               : !Own.empty()  ? Own
                                                               : All;
  if (Peers.empty())
    return TheBuild.CMakeDefaults;
  const auto Optimized = filter_to_vector(
      Peers, [](const Optimization *Each) { return !Each->HostLevel.empty(); });
  if (Optimized.size() * 2 <= Peers.size())
    return std::nullopt;
  return Optimization{Optimized.front()->HostLevel,
                      all_of(Optimized, [](const Optimization *Each) {
                        return Each->DropsAssertions == true;
                      })};
}

static std::string messageFor(const Faults &Found, StringRef Target) {
  SmallVector<std::string> Parts;
  if (!Found.Level.empty())
    Parts.push_back("lack " + Found.Level +
                    ", so their host code is not optimised");
  if (Found.KeepsAssertions)
    Parts.emplace_back("lack -DNDEBUG, so their assertions stay");
  if (Found.DebugsDevice)
    Parts.emplace_back("have -G, which turns the device's optimiser off");
  if (Found.KeptCall)
    Parts.emplace_back(
        "have -rdc without link-time optimisation, so a hot call stays a call");
  return formatv(
      "this build optimises C++, but the CUDA commands{0} {1}",
      Target.empty() ? "" : " of " + inQuotes(sys::path::filename(Target)),
      join(Parts, ", and "));
}

static void noteCures(const Faults &Found, Reporter &Out) {
  const CompileJob &Job = *Found.First;
  const std::string &Target = Job.CMakeTarget;
  const std::string Missing =
      StringRef(Found.Level + (Found.KeepsAssertions ? " -DNDEBUG" : ""))
          .trim()
          .str();
  const StringRef Where =
      Job.IsFromFindCuda ? "CUDA_NVCC_FLAGS"
      : Target.empty()   ? "the makefile's options for nvcc, such as NVCCFLAGS"
                         : "CMAKE_CUDA_FLAGS or the target's options";
  if (!Missing.empty() && Job.IsFromFindCuda)
    Out.advise("set CUDA_PROPAGATE_HOST_FLAGS to ON, or add " + Missing +
               " to CUDA_NVCC_FLAGS_<CONFIG>");
  else if (!Missing.empty() && !Target.empty())
    Out.advise(
        formatv("CMAKE_CXX_FLAGS does not apply to CUDA: add {0} to "
                "CMAKE_CUDA_FLAGS, or let CMAKE_BUILD_TYPE=Release set both",
                Missing));
  else if (!Missing.empty())
    Out.advise("add " + Missing + " to " + Where);
  if (Found.DebugsDevice)
    Out.advise("replace -G by -lineinfo in " + Where);
  if (Found.KeptCall && !Target.empty() && !Job.IsFromFindCuda)
    Out.advise(formatv("set_property(TARGET {0} PROPERTY "
                       "INTERPROCEDURAL_OPTIMIZATION ON), which adds -dlto",
                       Target));
  else if (Found.KeptCall)
    Out.advise("add -dlto to " + Where + ", for compiling and for linking");
}

/// In a build where no file has NDEBUG, no other file shows that it was meant.
static void reportAssertions(const Workspace &W, Reporter &Out) {
  const auto &Jobs = W.P.build().Jobs;
  if (any_of(Jobs, [](const CompileJob &Job) {
        return Job.Speed.DropsAssertions.has_value() || Job.Speed.DebugsDevice;
      }))
    return;
  const auto IsAssertion = [](const Node &N) {
    return N.is(Op::Select) && N.child(2).is(Effect::Trap) &&
           N.child(2).has(Node::InMacro) && N.child(2).numChildren() > 1;
  };
  for (const WarmPlace &Place : findWarm(W, IsAssertion))
    if (Place.How == Heat::InLoop && runsOnGpu(W, Place.In) &&
        Place.In.Body->GpuJob &&
        !Jobs[*Place.In.Body->GpuJob].Speed.HostLevel.empty()) {
      Out.report(Level::Advice, Place.At->Text,
                 "this build optimises, but no command has -DNDEBUG, so a "
                 "kernel's loop tests this assertion");
      Out.runsAt(Place);
      Out.advise("add -DNDEBUG to the commands of a build for production");
      return;
    }
}

static void run(const Workspace &W, Reporter &Out) {
  reportAssertions(W, Out);
  if (!W.P.speaksForBuild())
    return;
  const Build &TheBuild = W.P.build();
  const bool Separates = any_of(TheBuild.Jobs, [](const CompileJob &Job) {
    return Job.RelocatableDeviceCode && !Job.DeviceLinkTimeOptimization;
  });
  const std::vector<HotCall> Calls =
      Separates ? findHotCalls(W) : std::vector<HotCall>();
  DenseMap<unsigned, const HotCall *> KeptCalls;
  for (const HotCall &Call : Calls)
    for (const unsigned Job : W.P.functionOf(*Call.Call).Jobs)
      if (Call.Why == Obstacle::OtherFile &&
          (!Call.IsAmortized || !Call.Hidden.empty()) &&
          W.P.unit(Job).CallsAcrossFiles)
        KeptCalls.try_emplace(Job, &Call);

  std::map<std::string, Faults> ByTarget;
  StringMap<std::optional<Optimization>> Norms;
  for (const auto [Index, Job] : enumerate(TheBuild.Jobs)) {
    // HIP's compilers have one set of options for both sides.
    if (!Job.hasTwoSides() || Job.isHip() || !Job.Obstacle.empty())
      continue;
    const auto [Known, IsNew] =
        Norms.try_emplace(targetOf(Job) + '\0' + Job.Directory);
    if (IsNew)
      Known->second = normOf(TheBuild, Job);
    const std::optional<Optimization> &Norm = Known->second;
    const bool KeepsAssertions =
        Norm && Norm->DropsAssertions == true && !Job.Speed.DropsAssertions;
    if (!Norm || Norm->HostLevel.empty() ||
        !(Job.Speed.HostLevel.empty() || KeepsAssertions ||
          Job.Speed.DebugsDevice || KeptCalls.contains(Index)))
      continue;
    Faults &Found =
        ByTarget.try_emplace(targetOf(Job), Faults{&Job}).first->second;
    Found.Files.insert(Job.File);
    Found.Level = Job.Speed.HostLevel.empty() ? Norm->HostLevel : Found.Level;
    Found.KeepsAssertions |= KeepsAssertions;
    Found.DebugsDevice |= Job.Speed.DebugsDevice;
    Found.KeptCall = Found.KeptCall ? Found.KeptCall : KeptCalls.lookup(Index);
  }

  for (const auto &[Target, Found] : ByTarget) {
    Out.reportFile(Level::Warning, realPath(Found.First->File),
                   messageFor(Found, Target));
    if (Found.Files.size() > 1)
      Out.advise(formatv("this is the first of {0} files", Found.Files.size()));
    if (Found.KeptCall)
      Out.note(Found.KeptCall->Call->Text,
               Found.KeptCall->In.describe() +
                   " reaches this call into another file");
    noteCures(Found, Out);
  }
}

const Check BuildFlagsCheck{.Name = "kerf-build-flags",
                            .Summary =
                                "optimisation flags that never reach nvcc",
                            .Run = run};

} // namespace kerf
