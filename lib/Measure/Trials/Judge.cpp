#include "lib/Measure/Trials/Judge.h"
#include "lib/Measure/Profile/Profile.h"

namespace kerf::trials {

using Purpose = Run::Purpose;
using Verdict = Outcome::Verdict;

/// A smaller gain in a candidate's own kernels is not worth a patch.
constexpr double LeastGain = 1.03;

std::string objectionTo(const Run &Tried, const Plan &What, ArrayRef<Run> All) {
  // With this many, a block of any size still launches. They come in eights.
  constexpr unsigned AlwaysEnough = 64, Granule = 8;
  const auto Originals = llvm::make_filter_range(
      All, [](const Run &Each) { return Each.Trial == 0; });
  const bool MayDropLaunches =
      What.anyOf(What.Trials[Tried.Trial].changes(), [](const Change &Each) {
        return Each.Is == Change::Kind::Fix && Each.Kernels.empty();
      });
  const bool ReplacesArrays =
      What.anyOf(What.Trials[Tried.Trial].changes(), [](const Change &Each) {
        return Each.Is == Change::Kind::Layout;
      });
  for (const auto &[Family, Before] : Originals.begin()->Kernels) {
    const auto TimeIn = [&](const Run &Each) {
      const auto Own = Each.Kernels.find(Family);
      return Own == Each.Kernels.end() ? KernelTime() : Own->second;
    };
    const KernelTime After = TimeIn(Tried);
    const bool IsSteady = all_of(Originals, [&](const Run &Each) {
      return TimeIn(Each).Launches == Before.Launches;
    });
    if (IsSteady && After.Launches < Before.Launches && !MayDropLaunches &&
        Family != FillsName && !(ReplacesArrays && isArrayUpkeep(Family)))
      return formatv("it launches '{0}' {1} times, not {2}", Family,
                     After.Launches, Before.Launches);
    if (What.OpenBlocks.contains(Family) &&
        After.Registers >
            std::max<unsigned>(AlwaysEnough,
                               llvm::alignTo(Before.Registers, Granule)))
      return formatv("'{0}' needs {1} registers in place of {2}, so a run with "
                     "larger blocks might not launch",
                     Family, After.Registers, Before.Registers);
  }
  return {};
}

static double ratioOf(double Before, double After) {
  constexpr double Shortest = 1e-9;
  return std::max(Before, Shortest) / std::max(After, Shortest);
}

/// The original's last runs took turns with these.
static std::optional<Outcome> judgeSamples(ArrayRef<double> Original,
                                           ArrayRef<double> Own,
                                           bool IsWallTime, bool IsOnCpu) {
  constexpr size_t Most = 9;
  constexpr double WidestSpread = 0.25;
  const size_t Fewest = IsWallTime ? 5 : 3;
  if (Own.empty() || Original.size() < 2)
    return std::nullopt;
  const Estimate Before =
      estimate(Original.take_back(std::max(Own.size(), Fewest)));
  const Estimate After = estimate(Own);
  Outcome Made{
      Verdict::NoGain,
      {Before,
       After,
       {ratioOf(Before.Median, After.Median), ratioOf(Before.Low, After.High),
        ratioOf(Before.High, After.Low)}},
      IsWallTime};
  const Estimate &Ratio = Made.Times.Ratio;
  // One run of a CPU can meet another user's work, and says little unless it is
  // far slower. A GPU's is steady to within what the original's runs show.
  const double Noise = std::max(IsOnCpu ? WidestSpread : 0,
                                ratioOf(Before.High, Before.Low) - 1);
  const bool MayGain =
      Ratio.High * (Own.size() < 3 ? 1 + Noise : 1) >= LeastGain;
  if (MayGain && Own.size() < Fewest)
    return std::nullopt;
  if (MayGain && Ratio.Median >= LeastGain &&
      differ(After, Before, IsWallTime)) {
    Made.Is = Verdict::Faster;
  } else if (MayGain && (Ratio.Median >= LeastGain ||
                         Ratio.High > Ratio.Low * (1 + 2 * WidestSpread))) {
    if (Own.size() < Most)
      return std::nullopt;
    // A gain of less than a millisecond is clear, but counts as none.
    Made.Is = Ratio.Low > 1 ? Verdict::NoGain : Verdict::Noisy;
  } else if (Ratio.Median <= 1 / LeastGain && Ratio.High < 1) {
    Made.Is = Verdict::Slower;
  }
  return Made;
}

std::optional<Outcome> judge(const Candidate &Some, unsigned Trial,
                             const Plan &What, ArrayRef<Run> All) {
  const auto SamplesOf = [&](unsigned Which, auto Measure) {
    std::vector<double> Samples;
    for (const Run &Each : All)
      if (Each.Trial == Which && Each.For != Purpose::Slowed &&
          Each.For != Purpose::Unjudged)
        if (const std::optional<double> Seconds = Measure(Each))
          Samples.push_back(*Seconds);
    return Samples;
  };
  const Families Own = What.kernelsOf(Some);
  const auto InKernels = [&](const Run &Each) {
    return std::optional(Each.kernelSeconds(Own));
  };
  const auto OnWall = [](const Run &Each) {
    return Each.IsProlonged ? std::nullopt : std::optional(Each.Seconds);
  };
  if (!All.front().Kernels.empty()) {
    const bool IsOnCpu =
        all_of(make_second_range(All.front().Kernels),
               [](const KernelTime &Each) { return Each.Registers == 0; });
    const auto ByKernels = judgeSamples(
        SamplesOf(0, InKernels), SamplesOf(Trial, InKernels), false, IsOnCpu);
    if (!ByKernels || ByKernels->Is != Verdict::NoGain ||
        !What.anyOf(Some, std::mem_fn(&Change::IsOnHost)))
      return ByKernels;
  }
  return judgeSamples(SamplesOf(0, OnWall), SamplesOf(Trial, OnWall), true,
                      true);
}

using Pair = std::pair<const Run *, const Run *>;

static Comparison compare(ArrayRef<Pair> Pairs,
                          function_ref<double(const Run &)> Measure) {
  std::vector<double> Before, After, Ratios;
  for (const auto &[Original, Patched] : Pairs)
    Ratios.push_back(ratioOf(Before.emplace_back(Measure(*Original)),
                             After.emplace_back(Measure(*Patched))));
  return {estimate(Before), estimate(After), estimate(Ratios)};
}

/// Two runs that follow each other make a pair, in either order.
static std::vector<Pair> pairsOf(unsigned Trial, ArrayRef<Run> All) {
  std::vector<Pair> Pairs;
  const Run *Waiting = nullptr;
  for (const Run &Each : All) {
    if (Each.For != Purpose::Confirm)
      continue;
    if (Waiting && Waiting->Trial + Each.Trial == Trial &&
        std::min(Waiting->Trial, Each.Trial) == 0)
      Pairs.push_back(Each.Trial == 0
                          ? Pair(&Each, std::exchange(Waiting, nullptr))
                          : Pair(std::exchange(Waiting, nullptr), &Each));
    else
      Waiting = Each.Trial == 0 || Each.Trial == Trial ? &Each : nullptr;
  }
  return Pairs;
}

std::optional<Confirmation> judgePairs(const TrialResult &Screened,
                                       ArrayRef<Run> All, bool IsLast) {
  constexpr unsigned MostPairs = 20;
  constexpr double LeastKernelGain = 1.01, WorstAllowed = 0.98, Suspect = 0.95;
  const std::vector<Pair> Pairs = pairsOf(Screened.Trial, All);
  if (Pairs.size() < (IsLast ? FewestPairs : UsualPairs))
    return std::nullopt;
  Confirmation Made{.Pairs = static_cast<unsigned>(Pairs.size()),
                    .Wall = compare(Pairs, std::mem_fn(&Run::Seconds))};
  for (const Run *Each : {Pairs.front().first, Pairs.front().second})
    for (const std::string &Family : make_first_range(Each->Kernels))
      Made.Kernels[Family] = compare(
          Pairs, [&](const Run &Own) { return Own.kernelSeconds({Family}); });
  if (!Made.Kernels.empty())
    Made.AllKernels =
        compare(Pairs, [](const Run &Own) { return Own.kernelSeconds(); });

  const Estimate &Wall = Made.Wall.Ratio;
  const Estimate Kernels =
      Made.AllKernels ? Made.AllKernels->Ratio : Estimate{1, 1, 1};
  const auto Loses = [](const Estimate &Ratio) {
    return Ratio.High < 1 && Ratio.Median < WorstAllowed;
  };
  // The wall time cannot vouch for a change to a kernel.
  const bool ByWall =
      any_of(Screened.Outcomes, std::mem_fn(&Outcome::IsWallTime));
  const auto IsSure = [&](function_ref<double(const Run &)> Measure) {
    std::vector<double> Before, After;
    for (const auto &[Original, Patched] : Pairs) {
      Before.push_back(Measure(*Original));
      After.push_back(Measure(*Patched));
    }
    return isSurelyShorter(Before, After);
  };
  const bool Gains =
      (Kernels.Median >= LeastKernelGain &&
       IsSure([](const Run &Own) { return Own.kernelSeconds(); })) ||
      (ByWall && Wall.Median >= LeastGain && Kernels.Median >= WorstAllowed &&
       IsSure(std::mem_fn(&Run::Seconds)));
  IsLast |= Pairs.size() >= MostPairs;
  // The wall time is the noisier, so a doubt in it gets more pairs first.
  if (Gains && !Loses(Wall) &&
      (IsLast || Wall.Median >= Suspect || Pairs.size() >= MostPairs / 2))
    return Made;
  const double Best = std::max(Kernels.Median, ByWall ? Wall.Median : 1);
  const bool IsHopeless =
      (Kernels.High < LeastKernelGain && (!ByWall || Wall.High < LeastGain)) ||
      (Best < LeastKernelGain && Pairs.size() >= MostPairs / 2);
  if (!IsLast && !IsHopeless)
    return std::nullopt;
  Made.Doubt =
      Loses(Wall)
          ? formatv("whole runs were slower, at {0:F2}x", Wall.Median).str()
      : IsHopeless || Best < LeastGain
          ? "the gain did not show in whole runs"
          : "whole runs were too noisy to confirm the gain";
  return Made;
}

} // namespace kerf::trials
