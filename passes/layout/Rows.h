// A flat array that a local variable sees in rows:
//
//   double (*rows)[4][3] = (double (*)[4][3])flat;
//
// The cast only works out indices, so it holds in any layout.

#ifndef KERF_PASSES_LAYOUT_ROWS_H
#define KERF_PASSES_LAYOUT_ROWS_H

#include "passes/layout/Addresses.h"

namespace kerf::layout {

/// The cast that initialises \p D, if that is such a variable.
const clang::ExplicitCastExpr *rowsCastOf(const Recorder &R,
                                          const clang::Decl &D);

/// Whether \p E is such a variable, with any number of subscripts.
bool isRowOfFlat(const Recorder &R, const clang::Expr &E);

/// Moves the variable and its cast onto the runtime.
void declareRows(Recorder &R, const clang::VarDecl &V, bool StandsAlone);

/// Refuses the use of \p V that \p Here ends in, unless its subscripts lead
/// down to the numbers.
void useRows(Recorder &R, ArrayRef<Ancestor> Here, const clang::ValueDecl &V);

/// Writes `a[i * K + j]` as `a[kerf::row(i) * K + j]`.
void markRow(Recorder &R, Id Array, const clang::Expr &Index);

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_ROWS_H
