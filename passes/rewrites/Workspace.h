// What every check and rewrite is given: the program, its analyses, its text.

#ifndef KERF_PASSES_REWRITES_WORKSPACE_H
#define KERF_PASSES_REWRITES_WORKSPACE_H

#include "lib/Analysis/Analyses.h"
#include "passes/rewrites/SourceText.h"

namespace kerf {

struct Workspace : Analyses {
  Workspace(const Program &P, SourceText::Reader TextOf)
      : Analyses(P), Source(P, TextOf) {}

  const SourceText Source;
};

inline std::string quoted(llvm::StringRef Name) {
  return ("'" + Name + "'").str();
}

} // namespace kerf

#endif // KERF_PASSES_REWRITES_WORKSPACE_H
