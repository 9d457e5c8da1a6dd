// What is kept of a kernel's source beyond its work unit, so that a profile can
// be laid over it.

#ifndef KERF_LIB_JOBS_KERNELSITE_H
#define KERF_LIB_JOBS_KERNELSITE_H

#include "lib/Edit/Fix.h"
#include "lib/Measure/Profile/KernelNames.h"
#include "lib/Model/Node.h"

namespace kerf {

/// A number that the kernel reads, and that a profile shows.
struct KernelInput {
  enum Source : uint8_t { Argument, GridSize, BlockSize };

  /// As the kernel's body can spell it: "n", "params.sizes[0]" or "blockDim.x".
  std::string Name;
  Source From = Argument;
  /// The parameter, or the axis.
  unsigned Index = 0;
  /// In bytes, within the parameter.
  unsigned Offset = 0;
  Scalar Repr = Scalar::UInt32;
  bool IsEnumeration = false;

  auto operator<=>(const KernelInput &) const = default;
};

struct KernelInstance {
  /// 0 where it is not known.
  std::vector<uint64_t> ParameterBytes;
  std::vector<KernelInput> Inputs;

  auto operator<=>(const KernelInstance &) const = default;
};

/// The edits that make a local lambda of a kernel's body, all but the last.
struct BodyAsLambda {
  std::string Name;
  std::vector<Edit> Edits;
  /// Where the lambda's end and its calls go, and whether a line begins there.
  FileRange End;
  bool StartsLine = false;
  /// The indentation of the kernel, and what each level adds.
  std::string Margin, Level;

  /// All edits, with \p Closing as the lambda's end and \p Lines after that.
  std::vector<Edit> closedBy(ArrayRef<std::string> Lines,
                             const std::string &Closing = "};") const {
    std::string Last = StartsLine ? "" : "\n";
    for (const std::string &Line :
         llvm::concat<const std::string>(ArrayRef(Closing), Lines))
      Last += Line.empty() ? "" : Margin + Level + Line + "\n";
    std::vector<Edit> All = Edits;
    All.push_back({End, Last + (StartsLine ? "" : Margin)});
    return All;
  }
};

/// A rewrite of a kernel or its launches that only a timed run can justify.
struct Tuning {
  /// In the order in which they are applied.
  enum class Knob : uint8_t {
    Math,
    Accumulator,
    Unrolling,
    Restrict,
    Block,
    Grid,
    Elements,
    Tiles,
    Bounds
  };
  /// What a profile must show for it to be worth a build.
  enum class Need : uint8_t {
    Nothing,
    /// Too few to give each multiprocessor its share.
    FewBlocks,
    ManyBlocks,
    /// So little work in each block that starting it counts.
    ShortBlocks,
  };

  Knob Turns = Knob::Block;
  /// Those with one knob and place exclude each other, and the likeliest comes
  /// first.
  FileRange Where;
  Need When = Need::Nothing;
  /// Its description tells it from the others, also after other changes.
  Fix Change;
  /// The axis that must have the blocks, and the block that it sets, if any.
  unsigned Axis = 0;
  std::vector<unsigned> Block;
  /// The registers that it leaves a thread; 0 for any number.
  unsigned MostRegisters = 0;
};

/// One for all instances of a template. One without a name stands for the
/// host's own code.
struct KernelSite {
  struct StructUse {
    FileRange Declared;
    unsigned Places = 0;
  };

  KernelName Called;
  FileRange Where;
  /// Its body, and those of all that it calls.
  std::set<FileRange> Code;
  bool IsOnGpu = false;
  /// A launch has a label that is made at run time.
  bool HasOpenLabel = false;
  /// Its blocks may be larger in another run, and nothing bounds its registers.
  bool HasOpenBlockSize = false;
  std::set<KernelInstance> Instances;
  /// The plain structs of which it indexes arrays, by name.
  std::map<std::string, StructUse> Structs;
  std::optional<BodyAsLambda> Body;
  std::vector<Tuning> Tunings;

  /// \p Other is the same text, in another instance or work unit.
  void join(const KernelSite &Other) {
    Called.Labels.insert(Other.Called.Labels.begin(),
                         Other.Called.Labels.end());
    Called.Runs.insert(Other.Called.Runs.begin(), Other.Called.Runs.end());
    Code.insert(Other.Code.begin(), Other.Code.end());
    IsOnGpu |= Other.IsOnGpu;
    HasOpenLabel |= Other.HasOpenLabel;
    HasOpenBlockSize |= Other.HasOpenBlockSize;
    Instances.insert(Other.Instances.begin(), Other.Instances.end());
    Structs.insert(Other.Structs.begin(), Other.Structs.end());
    if (!Other.Body)
      Body.reset();
    // Each work unit has proved its own uses, and edited its own launches.
    std::erase_if(Tunings, [&](Tuning &Own) {
      const auto Same = find_if(Other.Tunings, [&](const Tuning &Each) {
        return Each.Where == Own.Where &&
               Each.Change.Description == Own.Change.Description;
      });
      if (Same != Other.Tunings.end())
        Own.Change.join(Same->Change);
      return Same == Other.Tunings.end();
    });
  }
};

/// Makes one of those that have the same place and name.
inline std::vector<KernelSite> joinTwins(std::vector<KernelSite> All) {
  const auto KeyOf = [](const KernelSite &Of) {
    return std::tie(Of.Where, Of.Called.Name);
  };
  std::ranges::stable_sort(All, {}, KeyOf);
  std::vector<KernelSite> Joined;
  for (KernelSite &Each : All)
    if (Joined.empty() || KeyOf(Joined.back()) != KeyOf(Each))
      Joined.push_back(std::move(Each));
    else
      Joined.back().join(Each);
  return Joined;
}

} // namespace kerf

#endif // KERF_LIB_JOBS_KERNELSITE_H
