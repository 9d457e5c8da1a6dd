// The rows that contractOf looks a function up in.

#ifndef KERF_LIB_DIALECT_CONTRACTTABLE_H
#define KERF_LIB_DIALECT_CONTRACTTABLE_H

#include "lib/Dialect/Contracts.h"

namespace kerf {

/// Each field is a list of words. A name that ends in `*` is a prefix.
struct ContractRow {
  /// Outermost namespaces; "::" is the global one.
  StringRef Namespaces;
  /// Empty for functions that are not members.
  StringRef Classes;
  /// "new" stands for the constructors, and "operator" for all operators.
  StringRef Names;
  Contract Terms;
};

/// Where several rows fit, an exact name goes before the first prefix.
std::vector<ContractRow> contractRows();

/// The headers whose functions touch nothing but their arguments, unless they
/// have a row. The first kind only compute, and the first two serve
/// Purpose::Local.
extern const StringRef MathematicalHeaders, ThreadLocalHeaders,
    SelfContainedHeaders;

} // namespace kerf

#endif // KERF_LIB_DIALECT_CONTRACTTABLE_H
