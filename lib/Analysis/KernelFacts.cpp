#include "lib/Analysis/KernelFacts.h"

namespace kerf {

KernelFacts::KernelFacts(const Analyses &A) {
  GivenByCells Known;
  forEachKernelTrace(A, [&](const KernelTrace &Traced) {
    llvm::append_range(Strided, findStridedArrays(A, Traced));
    llvm::append_range(Varying, findVaryingValues(A, Traced, Known));
    for (const ScanStep &Step : scansIn(Traced.Steps))
      Scans.push_back(
          {Step.Form, Step.At, Step.Addition, Step.Down, Traced.Of});
  });
}

const KernelFacts &Analyses::inKernels() const {
  if (!Traced)
    Traced = std::make_shared<KernelFacts>(*this);
  return *Traced;
}

} // namespace kerf
