// A temporary folder to run other programs in, so that whatever they write
// goes away with it.

#ifndef KERF_LIB_BUILD_SCRATCH_H
#define KERF_LIB_BUILD_SCRATCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>

namespace kerf {

class Scratch {
public:
  static llvm::Expected<Scratch> create();
  Scratch(Scratch &&Other) : Folder(std::exchange(Other.Folder, {})) {}
  ~Scratch();

  std::string path(const llvm::Twine &Name) const;
  llvm::Error write(const llvm::Twine &Name, llvm::StringRef Contents) const;

  /// All that the program printed. If it fails, the error is its first one.
  /// No shell reads \p Arguments.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  run(llvm::ArrayRef<std::string> Arguments) const;

private:
  explicit Scratch(std::string Folder) : Folder(std::move(Folder)) {}

  std::string Folder;
};

} // namespace kerf

#endif // KERF_LIB_BUILD_SCRATCH_H
