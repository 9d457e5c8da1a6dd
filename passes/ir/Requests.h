// Finds which arguments a module's functions are to be versioned on.

#ifndef KERF_PASSES_IR_REQUESTS_H
#define KERF_PASSES_IR_REQUESTS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace kerf::ir {

using ValuesByArgument =
    llvm::MapVector<llvm::Argument *, llvm::SetVector<llvm::ConstantInt *>>;

struct Requests {
  llvm::MapVector<llvm::Function *, ValuesByArgument> Functions;
  bool RemovedAnnotations = false;
};

/// Reads \p Options, and reads and removes the annotations on parameters. A
/// request that cannot be meant is an error in the module's context.
Requests takeRequests(llvm::Module &M, llvm::ArrayRef<std::string> Options);

} // namespace kerf::ir

#endif // KERF_PASSES_IR_REQUESTS_H
