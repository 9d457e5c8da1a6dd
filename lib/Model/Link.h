// Joins the summaries of a build into one Program, in time that is linear in
// their size.

#ifndef KERF_LIB_MODEL_LINK_H
#define KERF_LIB_MODEL_LINK_H

#include "lib/Build/Build.h"
#include "lib/Model/Program.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace kerf {

class Linker {
public:
  explicit Linker(const Build &TheBuild);

  /// A job that is never added opens the programs that it may belong to.
  llvm::Error add(unsigned Job, llvm::StringRef Bytes);
  Program finish() &&;

private:
  FileId addFile(const std::string &Path, uint64_t Hash);
  void addFunction(unsigned Job, Function F);
  void addStatic(Variable V);
  void index();

  const Build &TheBuild;
  Program Result;
  std::vector<bool> Added;
  llvm::StringMap<FileId> FileIds;
  llvm::DenseMap<uint64_t, Function *> FunctionsByContent;
  llvm::DenseMap<Id, Variable *> Statics;
  /// Each declaration once, with the jobs that read it.
  struct SharedDeclaration {
    Declaration Text;
    std::vector<unsigned> Jobs;
  };
  std::map<std::pair<Id, Span>, SharedDeclaration> Declarations;
};

} // namespace kerf

#endif // KERF_LIB_MODEL_LINK_H
