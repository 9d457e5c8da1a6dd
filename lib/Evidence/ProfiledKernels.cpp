#include "lib/Evidence/ProfiledKernels.h"
#include "lib/Edit/Replace.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Endian.h"
#include <charconv>
#include <cmath>

namespace kerf {

std::vector<KernelName> namesOf(ArrayRef<KernelSite> Sites) {
  std::set<KernelName> Names;
  for (const KernelSite &Each : Sites)
    if (!Each.Called.Name.empty())
      Names.insert(Each.Called);
  return {Names.begin(), Names.end()};
}

/// Kokkos puts the View of one of its own kernels in brackets.
static bool isLibrarys(StringRef Family) {
  return Family.ends_with(']') || Family.starts_with("Kokkos::");
}

ProfiledKernels::ProfiledKernels(ArrayRef<KernelSite> Sites,
                                 const Profile &Times)
    : Sites(Sites), Times(Times) {
  const std::vector<KernelName> Known = namesOf(Sites);
  for (const KernelProfile &Each : Times.Kernels) {
    const std::optional<std::string> Own = matchKernel(Each.Name, Known);
    const std::string Family = Own.value_or(withoutSignature(Each.Name));
    Members[Family].push_back(&Each);
    HasMatch |= Own.has_value();
    if (!Own && !isLibrarys(Family))
      Unclaimed.insert(Family);
  }
}

static bool fits(const KernelInstance &Instance, const LaunchShape &Shape) {
  return llvm::equal(Instance.ParameterBytes, Shape.Arguments,
                     [](uint64_t Bytes, StringRef Hex) {
                       return Bytes == 0 || 2 * Bytes == Hex.size();
                     });
}

Error ProfiledKernels::checkFit(bool IsWhole) const {
  const auto OfOtherSource = [](const Twine &Why) {
    return createStringError("the profile is of other source: " + Why +
                             "; profile the program as it is now");
  };
  if (IsWhole && !HasMatch && !namesOf(Sites).empty() &&
      none_of(Sites, std::mem_fn(&KernelSite::HasOpenLabel)))
    return OfOtherSource("it has none of this build's kernels");
  // Overloads have one name.
  std::map<std::string, std::set<KernelInstance>> Instances;
  for (const KernelSite &Site : Sites)
    if (!Site.Instances.empty() && Members.contains(Site.Called.Name))
      Instances[Site.Called.Name].insert(Site.Instances.begin(),
                                         Site.Instances.end());
  for (const auto &[Name, All] : Instances) {
    bool HasArguments = false, HasFit = false;
    for (const KernelProfile *Each : Members.at(Name))
      for (const LaunchShape &Shape : Each->Shapes) {
        HasArguments |= !Shape.Arguments.empty();
        HasFit |= any_of(
            All, [&](const KernelInstance &Own) { return fits(Own, Shape); });
      }
    if (HasArguments && !HasFit)
      return OfOtherSource("there, kernel '" + Name + "' has other parameters");
  }
  return Error::success();
}

Families ProfiledKernels::familiesOf(const KernelSite &Site) const {
  Families Own = Site.Called.Labels;
  Own.insert(Site.Called.Name);
  llvm::set_union(Own, Site.Called.Runs);
  std::erase_if(
      Own, [&](const std::string &Name) { return !Members.contains(Name); });
  return Own.empty() && Site.HasOpenLabel ? Unclaimed : Own;
}

double ProfiledKernels::shareOf(const Families &Some) const {
  double Seconds = 0;
  for (const std::string &Family : Some)
    if (const auto Own = Members.find(Family); Own != Members.end())
      for (const KernelProfile *Each : Own->second)
        Seconds += Each->Launches.Seconds;
  return Seconds == 0 ? 0 : Seconds / Times.kernelSeconds();
}

double ProfiledKernels::shareOfFills() const {
  Families Fills;
  for (const std::string &Family : make_first_range(Members))
    if (isLibrarys(Family))
      Fills.insert(Family);
  // Kokkos fills the host's memory without a kernel, as a kind of copy.
  const double Copies = Times.Device.empty() ? Times.Copies.Seconds : 0;
  return shareOf(Fills) + (Copies == 0 ? 0 : Copies / Times.kernelSeconds());
}

std::vector<const KernelSite *>
ProfiledKernels::sitesOf(const Finding &Found) const {
  std::vector<FileRange> Places(Found.DeviceCode.begin(),
                                Found.DeviceCode.end());
  Places.push_back(Found.Where);
  if (Found.Remedy)
    for (const Edit &Change : Found.Remedy->Edits)
      Places.push_back(Change.Range);
  std::vector<const KernelSite *> Concerned;
  for (const KernelSite &Site : Sites)
    if (any_of(Places, [&](const FileRange &Place) {
          return std::any_of(
              Site.Code.lower_bound({Place.File}),
              Site.Code.upper_bound({Place.File, Place.Begin, UINT_MAX}),
              [&](const FileRange &Body) { return Place.End <= Body.End; });
        }))
      Concerned.push_back(&Site);
  return Concerned;
}

template <typename Real>
static std::string floatingLiteral(Real Value, StringRef Suffix) {
  // A comparison cannot tell the two zeros apart, so it tells a compiler
  // nothing.
  if (!std::isnormal(Value))
    return {};
  std::array<char, 32> Digits;
  const StringRef Text(
      Digits.data(),
      std::to_chars(Digits.data(), Digits.data() + Digits.size(), Value).ptr -
          Digits.data());
  return (Text + (Text.find_first_of(".e") == StringRef::npos ? ".0" : "") +
          Suffix)
      .str();
}

/// Empty if it varied.
static std::string literalOf(const KernelInput &Input,
                             const LaunchShape &Shape) {
  if (Input.From != KernelInput::Argument) {
    const std::vector<unsigned> &Sizes =
        Input.From == KernelInput::GridSize ? Shape.Grid : Shape.Block;
    return Input.Index < Sizes.size() && Sizes[Input.Index] != 0
               ? std::to_string(Sizes[Input.Index])
               : "";
  }
  const unsigned Bytes = (bitWidth(Input.Repr) + 7) / 8;
  std::string Raw;
  if (!llvm::tryGetFromHex(StringRef(Shape.Arguments[Input.Index])
                               .substr(2 * Input.Offset, 2 * Bytes),
                           Raw) ||
      Raw.size() != Bytes)
    return {};
  Raw.resize(sizeof(uint64_t));
  const uint64_t Bits = llvm::support::endian::read64le(Raw.data());
  switch (Input.Repr) {
  case Scalar::Float:
    return floatingLiteral(std::bit_cast<float>(static_cast<uint32_t>(Bits)),
                           "f");
  case Scalar::Double:
    return floatingLiteral(std::bit_cast<double>(Bits), "");
  case Scalar::Bool:
    return Bits ? "true" : "false";
  default:
    if (!isSigned(Input.Repr))
      return std::to_string(Bits) + (Bits > INT64_MAX ? "u" : "");
    // The least one has no literal.
    const int64_t Signed = llvm::SignExtend64(Bits, 8 * Bytes);
    return Signed == INT64_MIN ? "" : std::to_string(Signed);
  }
}

/// Where several instances fit the launch, they must read it alike.
static SeenLaunches decode(const KernelSite &Site, const LaunchShape &Shape) {
  std::map<std::string, SeenValue> Values;
  std::set<std::string> InDoubt;
  for (const KernelInstance &Instance : Site.Instances)
    for (const KernelInput &Input : Instance.Inputs) {
      if (Input.From == KernelInput::Argument && !fits(Instance, Shape))
        continue;
      const SeenValue Own{Input, literalOf(Input, Shape)};
      if (Own.Literal.empty() ||
          Values.try_emplace(Input.Name, Own).first->second.Literal !=
              Own.Literal)
        InDoubt.insert(Input.Name);
    }
  std::erase_if(Values,
                [&](const auto &Each) { return InDoubt.contains(Each.first); });
  return {std::move(Values)};
}

std::vector<const KernelProfile *>
ProfiledKernels::membersOf(const KernelSite &Site) const {
  std::vector<const KernelProfile *> All;
  for (const auto &[Family, Own] : Members)
    if (Family == Site.Called.Name || Site.Called.Runs.contains(Family))
      append_range(All, Own);
  return All;
}

std::optional<TypicalLaunch>
ProfiledKernels::typicalLaunchOf(const KernelSite &Site) const {
  std::optional<TypicalLaunch> Best;
  double Most = -1;
  for (const KernelProfile *Each : membersOf(Site))
    for (const LaunchShape &Shape : Each->Shapes) {
      // Launches that were captured in a graph have no time of their own.
      const Activity Spent = Shape.Seconds > 0
                                 ? Activity{Shape.Launches, Shape.Seconds}
                                 : Each->Launches;
      if (Shape.Seconds > Most && Shape.Grid.size() == 3 && Spent.Count != 0) {
        Most = Shape.Seconds;
        Best = {Shape.Grid, Shape.Block,
                Spent.Seconds / static_cast<double>(Spent.Count),
                Each->Registers};
      }
    }
  return Best;
}

std::vector<SeenLaunches>
ProfiledKernels::launchesOf(const KernelSite &Site) const {
  std::vector<const LaunchShape *> Shapes;
  Activity All;
  for (const KernelProfile *Each : membersOf(Site))
    for (const LaunchShape &Shape : Each->Shapes)
      if (any_of(Site.Instances, [&](const KernelInstance &Instance) {
            return Shape.Arguments.empty() || fits(Instance, Shape);
          })) {
        Shapes.push_back(&Shape);
        All += {Shape.Launches, Shape.Seconds};
      }
  std::vector<SeenLaunches> Seen;
  // Launches that were captured in a graph have no time.
  for (const LaunchShape *Shape : Shapes)
    Seen.emplace_back(decode(Site, *Shape)).Share =
        All.Seconds > 0
            ? Shape->Seconds / All.Seconds
            : 1.0 * Shape->Launches / std::max<uint64_t>(All.Count, 1);
  return Seen;
}

} // namespace kerf
