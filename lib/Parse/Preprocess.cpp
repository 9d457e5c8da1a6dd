#include "lib/Parse/Preprocess.h"
#include "lib/Build/Toolchain.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace kerf {

Error preprocess(ArrayRef<const char *> Arguments) {
  Expected<std::string> Resources = findResourceFolder();
  if (!Resources)
    return Resources.takeError();
  BumpPtrAllocator Memory;
  SmallVector<const char *> Expanded(Arguments);
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(Expanded))
    return Failure;

  std::vector<std::string> Command = {"clang++", "-resource-dir=" + *Resources};
  append_range(Command, Expanded);
  append_range(Command, bundledHeaderFlags());
  const auto Files =
      makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  if (!clang::tooling::ToolInvocation(
           Command, std::make_unique<clang::PrintPreprocessedAction>(),
           Files.get())
           .run())
    return createStringError("the source cannot be preprocessed");
  return Error::success();
}

} // namespace kerf
