// Sets of source text.

#ifndef KERF_LIB_MODEL_SPANS_H
#define KERF_LIB_MODEL_SPANS_H

#include "lib/Model/Node.h"
#include <algorithm>
#include <vector>

namespace kerf {

/// The text that two sorted lists of disjoint spans of one file share.
inline std::vector<Span> intersect(llvm::ArrayRef<Span> A,
                                   llvm::ArrayRef<Span> B) {
  std::vector<Span> Common;
  while (!A.empty() && !B.empty()) {
    const uint32_t Begin = std::max(A.front().Begin, B.front().Begin);
    const uint32_t End = std::min(A.front().End, B.front().End);
    if (Begin < End)
      Common.push_back({A.front().File, Begin, End});
    (A.front().End < B.front().End ? A : B).consume_front();
  }
  return Common;
}

} // namespace kerf

#endif // KERF_LIB_MODEL_SPANS_H
