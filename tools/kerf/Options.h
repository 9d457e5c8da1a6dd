// The table that is generated from Options.td, and parsing by it.

#ifndef KERF_TOOLS_KERF_OPTIONS_H
#define KERF_TOOLS_KERF_OPTIONS_H

#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Error.h"

namespace kerf {

enum OptionId {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

class OptionTable : public llvm::opt::GenericOptTable {
public:
  OptionTable();

  /// Fails on an unknown option, or one without a value. The list refers to
  /// this table and to \p Arguments.
  llvm::Expected<llvm::opt::InputArgList>
  parse(llvm::ArrayRef<const char *> Arguments) const;
};

} // namespace kerf

#endif // KERF_TOOLS_KERF_OPTIONS_H
