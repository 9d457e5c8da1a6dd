// One text of a kernel, with all its instances and launches, and what the
// tunings share.

#ifndef KERF_PASSES_LAUNCH_TUNEDKERNEL_H
#define KERF_PASSES_LAUNCH_TUNEDKERNEL_H

#include "lib/Analysis/Flow/Effects.h"
#include "lib/Analysis/Trace/Tracer.h"
#include "lib/Jobs/KernelSite.h"
#include "lib/Refactor/FixBuilder.h"

namespace kerf::launch {

/// Traces of host functions, which many kernels' launches share.
class HostTraces {
public:
  explicit HostTraces(const Workspace &W) : W(W) {}
  const Trace &of(const Function &Root);

private:
  const Workspace &W;
  DenseMap<const Function *, std::unique_ptr<Tracer>> Kept;
};

struct Instance {
  const Function *Body;
  Effects Does;
};

class TunedKernel {
public:
  TunedKernel(const Workspace &W, Kernel K, HostTraces &Traces);

  /// Whether it is a `__global__` function, and each of its launches is a
  /// `<<<>>>` that can be edited.
  bool hasPlainLaunches() const { return HasPlainLaunches; }
  bool hasAttribute(StringRef Name) const;
  /// Whether some instance has such an operation.
  bool does(function_ref<bool(const Node &)> Test) const;
  bool usesSharedMemory() const;
  /// Whether its threads, or its blocks, can run one after another, and only
  /// its own code asks for their place.
  bool runsInAnyOrder() const;
  /// The threads of a block along an axis, if all launches agree on a constant.
  std::optional<int64_t> threadsAlong(unsigned Axis) const;

  /// The tuning relies on every launch, and on how the kernel uses its indices.
  void requireSeen(FixBuilder &Out) const;
  /// It also relies on the blocks (FirstPart) or threads that the launches
  /// have.
  void requireSizesSeen(ShapePart Part, FixBuilder &Out) const;
  std::vector<Span> launchTexts() const;
  /// Adds \p Made, unless its proof is Unknown. \p Judge sees each instance.
  void offer(Tuning Made, FixBuilder &&Out, const Twine &Description,
             function_ref<Verdict(const Instance &)> Judge);

  const Workspace &W;
  const Kernel K;
  const Function &F;
  HostTraces &Traces;
  std::vector<Instance> Instances;
  /// With their twins.
  std::vector<const Node *> Launches;
  std::vector<Tuning> Found;

private:
  bool HasPlainLaunches = false;
};

/// Defines the constant "kFunctionRole" for \p Uses.
std::optional<std::string> defineFor(const Function &F, StringRef Role,
                                     StringRef Type, const Twine &Value,
                                     ArrayRef<Span> Uses, FixBuilder &Out);
/// The blocks (FirstPart) or threads of a launch along an axis, as an operand.
std::string sizeText(const Workspace &W, const Node &Launch, ShapePart Part,
                     unsigned Axis);
/// Gives the launch \p Factor times fewer blocks along an axis, rounded up.
void divideGrid(const Node &Launch, unsigned Axis, StringRef Factor,
                FixBuilder &Out);

/// Marks all pointers that the kernel takes. Unknown unless no two of them, and
/// no other pointer that it reads, overlap in any launch.
Verdict addRestrict(const TunedKernel &Of, FixBuilder &Out);

void tuneMath(TunedKernel &Of);
void tuneAccumulators(TunedKernel &Of);
void tuneUnrolling(TunedKernel &Of);
void tuneRestrict(TunedKernel &Of);
void tuneBlock(TunedKernel &Of);
void tuneRangeTiles(TunedKernel &Of);
void tuneGrid(TunedKernel &Of);
void tuneElements(TunedKernel &Of);
void tuneTiles(TunedKernel &Of);
void tuneBounds(TunedKernel &Of);

} // namespace kerf::launch

#endif // KERF_PASSES_LAUNCH_TUNEDKERNEL_H
