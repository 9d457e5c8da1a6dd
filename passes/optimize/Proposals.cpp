#include "passes/optimize/Proposals.h"
#include "lib/Evidence/ApplyProfile.h"
#include "llvm/ADT/SetOperations.h"

namespace kerf::optimize {

using Kind = trials::Change::Kind;
using Words = std::vector<std::string>;

uint64_t sizeOf(ArrayRef<Edit> Edits, const Draft &Files) {
  uint64_t Size = 0;
  for (const auto &[Range, Text] : Edits)
    for (const StringRef Side :
         {StringRef(Text),
          Files.textOf(Range.File).slice(Range.Begin, Range.End)})
      Size += count_if(Side, std::not_fn(llvm::isSpace));
  return Size;
}

namespace {

class Proposer {
public:
  Proposer(const Analysis &Known, Profiles Times, const Draft &Files,
           const Project &Tree)
      : Known(Known), Files(Files), Tree(Tree),
        HasProfile(Times.Own || Times.Given), Heat(Times.Given ? *Times.Given
                                                   : Times.Own ? *Times.Own
                                                               : None),
        HasOwn(Times.Own), Hot(Known.Kernels, Heat),
        Timed(Known.Kernels, Times.Own ? *Times.Own : None) {}

  Proposals run(Licence Allowed) &&;

private:
  /// Nothing if they are cold.
  std::optional<Proposal> start(Kind Is, const FileRange &Where,
                                ArrayRef<const KernelSite *> Sites) const;
  bool isWorth(const std::optional<Proposal> &Made, double LeastShare);
  bool isByWallTime() const { return HasProfile && Heat.Kernels.empty(); }
  void addFix(const Finding &Found, Licence Allowed);
  void addLayout(const Words &Target, const FileRange &Where,
                 ArrayRef<const KernelSite *> Sites, ArrayRef<StringRef> Lanes);
  void addHostLayouts(const KernelSite &Site);
  void addTunings(const KernelSite &Site, Licence Allowed);
  void addVersions(const KernelSite &Site, ArrayRef<Finding> Varying);
  void addSpecializations(const KernelSite &Site,
                          MutableArrayRef<Finding> Varying);

  const Analysis &Known;
  const Draft &Files;
  const Project &Tree;
  const Profile None;
  bool HasProfile;
  const Profile &Heat;
  bool HasOwn;
  ProfiledKernels Hot, Timed;
  std::vector<Proposal> All;
  bool WaitsForProfile = false;
};

} // namespace

std::optional<Proposal>
Proposer::start(Kind Is, const FileRange &Where,
                ArrayRef<const KernelSite *> Sites) const {
  Proposal Made{
      {Is,
       formatv("{0}:{1}", Tree.fromRoot(Where.File),
               Files.textOf(Where.File).take_front(Where.Begin).count('\n') +
                   1)},
      Where};
  Made.What.IsOnHost = Sites.empty();
  // With no profile of kernels, those for a GPU have not run.
  if (isByWallTime())
    return Sites.empty() || !all_of(Sites, std::mem_fn(&KernelSite::IsOnGpu))
               ? std::optional(Made)
               : std::nullopt;
  Families Ranked;
  bool AreNamed = true;
  for (const KernelSite *Site : Sites) {
    Ranked.merge(Hot.familiesOf(*Site));
    llvm::set_union(Made.What.Kernels, HasOwn ? Timed.familiesOf(*Site)
                                       : Site->Called.Labels.empty()
                                           ? Families{Site->Called.Name}
                                           : Site->Called.Labels);
    AreNamed &= HasOwn || !Site->HasOpenLabel;
  }
  Made.What.Share =
      HasProfile
          ? Hot.shareOf(Ranked)
          : 1.0 * Sites.size() / std::max<size_t>(Known.Kernels.size() - 1, 1);
  if (!Sites.empty() && HasProfile &&
      (Made.What.Share < HotShare || Made.What.Kernels.empty()))
    return std::nullopt;
  if (!AreNamed)
    Made.What.Kernels.clear();
  return Made;
}

/// A rewrite parses the whole build twice, so its kernels must be hotter.
bool Proposer::isWorth(const std::optional<Proposal> &Made, double LeastShare) {
  const bool IsHot = Made && (Made->What.IsOnHost || isByWallTime() ||
                              Made->What.Share >= LeastShare);
  WaitsForProfile |= !IsHot && !HasProfile;
  return IsHot;
}

/// Empty if there is none.
static std::string obstacleTo(const Fix &Change, Licence Allowed) {
  const Verdict &Holds = Change.Grounds.verdict();
  if (Allowed.covers(Holds))
    return {};
  if (Holds.isProvedUpTo(Bearing::Rounding))
    return "it needs --tolerance, since " +
           join(Change.assumptions(), ", and ");
  return "it needs --unsafe-fixes, to assume that " +
         join(Change.assumptions(), ", and that ");
}

/// Whether the profile leaves \p Offered a chance. An axis that varies does.
static bool mayGain(const Tuning &Offered,
                    const std::optional<TypicalLaunch> &Seen) {
  // A large GPU runs about a thousand blocks at once, and starts one or two in
  // a nanosecond.
  constexpr double FewBlocks = 600, LeastMerged = 4096, ShortBlock = 4e-9;
  constexpr unsigned LeastAlongAxis = 16;
  if (!Seen)
    return Offered.When == Tuning::Need::Nothing;
  double Blocks = 1;
  for (const unsigned Along : Seen->Grid)
    Blocks *= Along ? Along : LeastMerged;
  if (Offered.Block == Seen->Block ||
      (Offered.MostRegisters != 0 && Seen->Registers <= Offered.MostRegisters))
    return false;
  switch (Offered.When) {
  case Tuning::Need::Nothing:
    return true;
  case Tuning::Need::FewBlocks:
    return Blocks < FewBlocks;
  case Tuning::Need::ManyBlocks:
    return Blocks >= FewBlocks;
  case Tuning::Need::ShortBlocks:
    return Blocks >= LeastMerged && Seen->Seconds < ShortBlock * Blocks &&
           (Seen->Grid[Offered.Axis] == 0 ||
            Seen->Grid[Offered.Axis] >= LeastAlongAxis);
  }
  return false;
}

/// The first of each knob is tried, and a few others if that wins.
void Proposer::addTunings(const KernelSite &Site, Licence Allowed) {
  constexpr unsigned MostVariants = 3;
  constexpr double LeastShare = 0.05;
  if (!isWorth(start(Kind::Tuning, Site.Where, &Site),
               Site.Tunings.empty() ? 0 : LeastShare))
    return;
  std::optional<TypicalLaunch> Seen = Hot.typicalLaunchOf(Site);
  if (!Seen)
    Seen = Timed.typicalLaunchOf(Site);
  std::map<std::pair<Tuning::Knob, FileRange>, std::vector<const Tuning *>>
      Taken;
  for (const Tuning &Each : Site.Tunings) {
    WaitsForProfile |= !Seen && Each.When != Tuning::Need::Nothing;
    const bool IsMath = Each.Turns == Tuning::Knob::Math;
    std::vector<const Tuning *> &Rivals = Taken[{Each.Turns, Each.Where}];
    if (!mayGain(Each, Seen) || Rivals.size() == MostVariants ||
        (!Rivals.empty() && Rivals.front()->Axis != Each.Axis) ||
        (IsMath && !Allowed.Rounds))
      continue;
    // A helper that it changes may serve other kernels too.
    std::vector<const KernelSite *> Sites =
        Hot.sitesOf({.Where = Each.Where, .Remedy = Each.Change});
    if (!is_contained(Sites, &Site))
      Sites.push_back(&Site);
    std::optional<Proposal> Made = start(Kind::Tuning, Each.Where, Sites);
    if (!Made || any_of(All, [&](const Proposal &Old) {
          return Old.Where == Each.Where &&
                 Old.What.Description == Each.Change.Description;
        }))
      continue;
    trials::Change &What = Made->What;
    Made->Turns = Each.Turns;
    What.Description = Each.Change.Description;
    What.Subject =
        formatv("tuning {0} of {1} at {2}", static_cast<unsigned>(Each.Turns),
                What.Place, Each.Where.Begin);
    What.Group =
        IsMath || Each.Turns == Tuning::Knob::Accumulator ||
                Each.Turns == Tuning::Knob::Unrolling
            ? formatv("tuning {0} of {1}", static_cast<unsigned>(Each.Turns),
                      Site.Called.Name)
                  .str()
            : What.Subject;
    What.Variant = Rivals.size();
    What.Size = sizeOf(Each.Change.Edits, Files);
    What.Obstacle = obstacleTo(Each.Change, Allowed);
    Rivals.push_back(&Each);
    All.push_back(std::move(*Made));
  }
}

void Proposer::addFix(const Finding &Found, Licence Allowed) {
  const Fix &Remedy = *Found.Remedy;
  const auto Sites = Hot.sitesOf(Found);
  std::optional<Proposal> Made = start(Kind::Fix, Found.Where, Sites);
  // Nsight's summary of kernels has no fills.
  if (!Made || (Found.Gain == Prospect::InFills && HasOwn && !isByWallTime() &&
                Timed.shareOfFills() < HotShare))
    return;
  trials::Change &What = Made->What;
  Made->Check = Found.Check;
  What.Description = Remedy.Description + " [" + Found.Check + "]";
  What.Size = sizeOf(Remedy.Edits, Files);
  What.Group = Remedy.NeedsRuntime ? Found.Check
                                   : "fixes of " + join(What.Kernels, ", ");
  // The runtime launches kernels of its own.
  if (Remedy.NeedsRuntime)
    What.Kernels.clear();
  if (Found.Gain == Prospect::DroppedRepeats)
    What.Obstacle = "a loop repeats just this, as a benchmark does";
  else
    What.Obstacle = obstacleTo(Remedy, Allowed);
  All.push_back(std::move(*Made));
}

void Proposer::addLayout(const Words &Target, const FileRange &Where,
                         ArrayRef<const KernelSite *> Sites,
                         ArrayRef<StringRef> Lanes) {
  constexpr double LeastShare = 0.05;
  const std::string Subject = join(ArrayRef(Target).take_front(2), " ");
  std::optional<Proposal> Made = start(Kind::Layout, Where, Sites);
  if (!isWorth(Made, LeastShare) || any_of(All, [&](const Proposal &Old) {
        return Old.What.Subject == Subject;
      }))
    return;
  trials::Change &What = Made->What;
  What.Subject = Subject;
  What.Group = Sites.empty() || !Sites.front()->IsOnGpu
                   ? Subject
                   : "layouts of " + Sites.front()->Called.Name;
  What.Kernels.clear();
  for (const auto [Variant, To] : enumerate(Lanes)) {
    What.Variant = Variant;
    What.Description =
        formatv("store {0}'{1}' as {2}",
                Target[0] == "--type" ? "the arrays of " : "", Target[1], To);
    Made->Command = {"layout", "--to", To.str()};
    append_range(Made->Command, Target);
    All.push_back(*Made);
  }
}

/// No check speaks of a CPU's layouts, since it takes a run to tell.
void Proposer::addHostLayouts(const KernelSite &Site) {
  constexpr size_t MostStructs = 2;
  const bool IsKernel = !Site.Called.Name.empty();
  if (Site.IsOnGpu ||
      (!IsKernel && (HasProfile ? !isByWallTime() : Known.Kernels.size() > 1)))
    return;
  auto Structs =
      llvm::to_vector_of<std::pair<std::string, KernelSite::StructUse>>(
          Site.Structs);
  std::ranges::stable_sort(Structs, std::greater(),
                           [](const auto &Each) { return Each.second.Places; });
  for (const auto &[Name, Use] : ArrayRef(Structs).take_front(MostStructs))
    addLayout({"--type", Name}, Use.Declared,
              IsKernel ? std::vector{&Site} : std::vector<const KernelSite *>(),
              {"soa", "aosoa:8"});
}

void Proposer::addVersions(const KernelSite &Site, ArrayRef<Finding> Varying) {
  std::vector<SeenLaunches> Seen = Hot.launchesOf(Site);
  if (Seen.empty())
    Seen = Timed.launchesOf(Site);
  std::optional<Proposal> Made = start(Kind::Versions, Site.Where, &Site);
  if (!Made)
    return;
  WaitsForProfile |= Seen.empty() && Site.Body;
  const auto IsCostly = [&](const KernelInput &Input) {
    return any_of(Varying, [&](const Finding &Found) {
      return Found.Varying->Name == Input.Name;
    });
  };
  // From the few values that block folding to all, so that a tie goes to the
  // version that serves the most inputs.
  const std::function<bool(const KernelInput &)> Choices[] = {
      [&](const KernelInput &Input) {
        return !Varying.empty() &&
               (IsCostly(Input) || Input.From == KernelInput::BlockSize);
      },
      [](const KernelInput &Input) { return !isFloating(Input.Repr); },
      [](const KernelInput &) { return true; }};
  trials::Change &What = Made->What;
  What.Subject = "versions of " + What.Place + " " + Site.Called.Name;
  Made->Kernel = Site.Called.Name;
  for (const auto &IsWanted : Choices) {
    Made->Cases = chooseCases(Seen, IsWanted);
    const std::vector<Edit> Edits = writeVersions(Site, Made->Cases);
    const std::string Description =
        formatv("give '{0}' {1} for {2}", Site.Called.Name,
                Made->Cases.size() == 1 ? "a version" : "versions",
                describe(Made->Cases));
    if (Edits.empty() ||
        std::exchange(What.Description, Description) == Description)
      continue;
    What.Group = What.Place + Description;
    What.Size = sizeOf(Edits, Files);
    All.push_back(*Made);
  }
}

/// One change for the versions of `kerf specialize`, and one for its divisors.
void Proposer::addSpecializations(const KernelSite &Site,
                                  MutableArrayRef<Finding> Varying) {
  constexpr size_t MostVersions = 16;
  constexpr double LeastShare = 0.1;
  std::map<std::string, Words> Knobs;
  size_t Versions = 1;
  std::string Kernel;
  for (Finding &Found : Varying) {
    std::ignore = addSeenValues(Found, Hot) || addSeenValues(Found, Timed);
    // specialize --kernel NAME OPTION VALUE
    if (Found.Command.empty())
      continue;
    Kernel = Found.Command[2];
    const std::string &Option = Found.Command[3], &Value = Found.Command[4];
    const size_t Factor =
        Option == "--on" ? StringRef(Value).count(',') + 2 : 1;
    if (Versions * Factor <= MostVersions) {
      Versions *= Factor;
      Knobs[Option].push_back(Value);
    }
  }
  for (const auto &[Option, Values] : Knobs) {
    std::optional<Proposal> Made =
        start(Kind::Specialization, Site.Where, &Site);
    if (!isWorth(Made, LeastShare))
      return;
    trials::Change &What = Made->What;
    Made->Command = {"specialize", "--kernel", Kernel};
    for (const std::string &Value : Values)
      llvm::append_values(Made->Command, Option, Value);
    What.Description =
        formatv(Option == "--on"
                    ? "let the host choose among instances of '{0}' for {1}"
                    : "let '{0}' divide quickly by {1}",
                Kernel, join(Values, "; "));
    What.Group = What.Place + What.Description;
    if (Option == "--on")
      What.Subject = "versions of " + What.Place + " " + Site.Called.Name;
    All.push_back(std::move(*Made));
  }
}

Proposals Proposer::run(Licence Allowed) && {
  std::map<const KernelSite *, std::vector<Finding>> Varying;
  for (const Finding &Found : Known.Selected.Findings)
    if (Found.Remedy && Found.Gain != Prospect::Nothing)
      addFix(Found, Allowed);
    else if (const auto Sites = Hot.sitesOf(Found);
             Found.Varying && Sites.size() == 1)
      Varying[Sites.front()].push_back(Found);
  for (const KernelSite &Site : Known.Kernels) {
    addVersions(Site, Varying[&Site]);
    addSpecializations(Site, Varying[&Site]);
    addTunings(Site, Allowed);
  }
  // layout --type|--array NAME --to LAYOUT [OPTION...]
  for (const Finding &Found : Known.Selected.Findings)
    if (!Found.Command.empty() && Found.Command.front() == "layout") {
      Words Target = {Found.Command[1], Found.Command[2]};
      copy_if(Found.Command, std::back_inserter(Target),
              [](StringRef Word) { return Word.starts_with("--row="); });
      addLayout(Target, Found.Where, Hot.sitesOf(Found),
                {"aosoa:32", "aosoa:8", "soa"});
    }
  for (const KernelSite &Site : Known.Kernels)
    addHostLayouts(Site);
  std::ranges::stable_sort(All, std::greater(), [](const Proposal &Each) {
    return Each.What.Share;
  });
  return {std::move(All), WaitsForProfile && !HasOwn};
}

Proposals propose(const Analysis &Known, Profiles Times, const Draft &Files,
                  const Project &Tree, Licence Allowed) {
  return Proposer(Known, Times, Files, Tree).run(Allowed);
}

} // namespace kerf::optimize
