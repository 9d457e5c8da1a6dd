// Lets the evidence speak in the findings: it adds notes, lowers those that
// cost nothing to remarks, and sets their order.

#ifndef KERF_LIB_DRIVER_WEIGH_H
#define KERF_LIB_DRIVER_WEIGH_H

#include "lib/Driver/Analysis.h"
#include "lib/Edit/Draft.h"

namespace kerf {

/// Knows each finding again after fixes have moved it.
class Weigher {
public:
  /// \p Gathered is that of \p Findings. A remark's fix needs \p Advice.
  Weigher(llvm::ArrayRef<Finding> Findings, std::vector<Evidence> Gathered,
          bool Advice);

  void weigh(Selection &Selected, const Draft &Files) const;

private:
  void weigh(Finding &Found, const Evidence &Shown) const;

  std::map<std::tuple<FileRange, std::string, std::string>, Evidence> Known;
  bool Advice;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_WEIGH_H
