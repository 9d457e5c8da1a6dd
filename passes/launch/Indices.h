// How a kernel uses its place in the launch.
//
//   int i = blockIdx.x * blockDim.x + threadIdx.x;   // only the global index:
//   any block size gives the same threads if (i < n) y[i] = x[i]; // and a
//   thread beyond n does nothing

#ifndef KERF_PASSES_LAUNCH_INDICES_H
#define KERF_PASSES_LAUNCH_INDICES_H

#include "passes/launch/TunedKernel.h"

namespace kerf::launch {

enum class Index : uint8_t {
  None,
  Thread,
  Block,
  BlockSize,
  GridSize,
  BlockStart,
  Global,
  Total
};

struct AxisIndex {
  Index Is = Index::None;
  unsigned Axis = 0;
};

/// What \p Value is, through conversions and variables that are set once.
AxisIndex indexOf(const Workspace &W, const Node &Value);

/// All indices and sizes that an instance reads.
std::vector<const Node *> geometryOf(const Instance &Of);

/// The axes of the global indices and of the totals that a kernel reads, a bit
/// for each.
struct GlobalUse {
  unsigned Indices = 0;
  unsigned Totals = 0;
};

/// Nothing if the blocks matter to it in any other way.
std::optional<GlobalUse> globalUseOf(const TunedKernel &Of);

/// That in every launch, further threads along \p Axes would have no effect.
Verdict ignoresExtraThreads(const TunedKernel &Of, unsigned Axes,
                            FixBuilder &Out);

} // namespace kerf::launch

#endif // KERF_PASSES_LAUNCH_INDICES_H
