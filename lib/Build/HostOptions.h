// The options of g++ and clang++. Clang's own table says how many words each
// takes. Only those that change what the source means are passed on, so that
// an option which Clang lacks or refuses can do no harm.

#ifndef KERF_LIB_BUILD_HOSTOPTIONS_H
#define KERF_LIB_BUILD_HOSTOPTIONS_H

#include "lib/Basic/LLVM.h"
#include "lib/Build/Invocation.h"

namespace kerf {

struct HostArgument {
  enum class Role : std::uint8_t {
    Ignore,
    Unknown,
    /// Name with Value joined to it is the option for Clang.
    Flag,
    /// The same, where Value is a path.
    PathFlag,
    /// Value holds further options, for the preprocessor or the front end.
    Nested,
    /// Value is an option for one side of a CUDA file.
    OneSide,
    Precompiled,
    OpenAcc,
    OpenMP,
    Language,
    Output,
    Library,
    LibraryFolder,
    Preprocess,
    Compile,
    Archive,
    CudaPath,
    HipPath,
    WideWarps,
    Architecture,
    Relocatable,
    LinkTimeOptimization,
  };

  Role Meaning = Role::Ignore;
  StringRef Name;
  std::string Value;
  /// The number of words that it takes up.
  unsigned Words = 1;
};

/// The option that \p Words begin with.
HostArgument matchHostOption(ArrayRef<std::string> Words);

/// Enters the option that \p Words begin with in \p Call, and returns the
/// number of words that it takes up: none if it is to be read as g++'s.
unsigned readNvhpcOption(ArrayRef<std::string> Words, Invocation &Call);

} // namespace kerf

#endif // KERF_LIB_BUILD_HOSTOPTIONS_H
