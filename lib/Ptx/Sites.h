// Finds the instructions of a function that are worth pointing at, and the
// source lines that they come from.

#ifndef KERF_LIB_PTX_SITES_H
#define KERF_LIB_PTX_SITES_H

#include "lib/Ptx/Module.h"
#include "lib/Ptx/SourceLines.h"
#include "llvm/ADT/BitVector.h"

namespace kerf::ptx {

struct Findings {
  llvm::BitVector InLoop;
  std::map<Site, unsigned> Sites;
  std::map<SourceLine, unsigned> Lines;
  std::set<SourceLine> Sources;
};

class SiteFinder {
public:
  explicit SiteFinder(const Module &M);

  Findings search(const Function &F);

private:
  Frame frameAt(const Location &At);

  const Module &M;
  SourceLines Names;
  /// The line to show for each of the module's locations.
  std::vector<Frame> Blamed;
};

} // namespace kerf::ptx

#endif // KERF_LIB_PTX_SITES_H
