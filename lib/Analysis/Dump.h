// Prints what an analysis has found, for kerf's developers and for lit. Each
// line names a function, and a node in the form of lib/Model/Dump.h.

#ifndef KERF_LIB_ANALYSIS_DUMP_H
#define KERF_LIB_ANALYSIS_DUMP_H

#include "lib/Analysis/Analyses.h"

namespace kerf {

struct DumpPart {
  llvm::StringLiteral Name;
  void (*Print)(const Analyses &, raw_ostream &);
};

/// It has no Print, since a pass makes what it shows.
constexpr llvm::StringLiteral TuningsPart = "tunings";

ArrayRef<DumpPart> dumpParts();

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_DUMP_H
