// Fills in an HTML page.

#ifndef KERF_LIB_REPORT_RENDERPAGE_H
#define KERF_LIB_REPORT_RENDERPAGE_H

#include "lib/Basic/LLVM.h"
#include "llvm/Support/JSON.h"

namespace kerf {

/// The template is Mustache's, which escapes every value. Its `style` is the
/// one that all of kerf's pages share.
void renderPage(raw_ostream &OS, StringRef Template, llvm::json::Object Values);

} // namespace kerf

#endif // KERF_LIB_REPORT_RENDERPAGE_H
