// Makes one atomic of many that add to the same element.

#ifndef KERF_PASSES_CHECKS_CONTENDED_ATOMIC_GATHER_H
#define KERF_PASSES_CHECKS_CONTENDED_ATOMIC_GATHER_H

#include "lib/Refactor/FixBuilder.h"

namespace kerf {

/// That of the element which \p Atomic changes.
Scalar elementOf(const Node &Atomic);

/// Each needs an addition whose result is not used. \p IsShared says that other
/// threads add to the element too.
std::optional<Fix> gatherOverLoop(const Workspace &W, const Node &Atomic,
                                  const Node &Loop, bool IsShared);
std::optional<Fix> gatherOverWarp(const Workspace &W, const Node &Atomic);
std::optional<Fix> gatherOverBlock(const Workspace &W, const Node &Atomic);

/// Whether it adds 32-bit integers, which ptxas gathers for each warp by
/// itself.
bool isGatheredByAssembler(const Workspace &W, const Node &Atomic);

} // namespace kerf

#endif // KERF_PASSES_CHECKS_CONTENDED_ATOMIC_GATHER_H
