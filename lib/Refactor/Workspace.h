// What every check and rewrite is given: the program, its analyses, its text.

#ifndef KERF_LIB_REFACTOR_WORKSPACE_H
#define KERF_LIB_REFACTOR_WORKSPACE_H

#include "lib/Analysis/Analyses.h"
#include "lib/Config/Rule.h"
#include "lib/Refactor/SourceText.h"

namespace kerf {

struct Workspace : Analyses {
  Workspace(const Program &P, SourceText::Reader TextOf,
            CheckRequest Asked = {})
      : Analyses(P), Source(P, TextOf), Asked(std::move(Asked)) {}

  const SourceText Source;
  const CheckRequest Asked;
};

inline std::string inQuotes(StringRef Name) { return ("'" + Name + "'").str(); }

} // namespace kerf

#endif // KERF_LIB_REFACTOR_WORKSPACE_H
