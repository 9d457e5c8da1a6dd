// What each function of a library may do. A function is a library's because of
// where it is declared. With no row in the table, it may do anything.
//
//   cudaMemsetAsync(p, 0, n, s)   fills n bytes at p, in the stream s; does not
//                                 block, keep p or throw

#ifndef KERF_LIB_DIALECT_CONTRACTS_H
#define KERF_LIB_DIALECT_CONTRACTS_H

#include "lib/Dialect/Vocabulary.h"
#include "clang/AST/Decl.h"

namespace kerf {

struct Contract {
  /// What it does with the arrays that it is given.
  enum Role : uint8_t {
    Unknown,
    /// Returns new memory.
    Allocates,
    /// Stores the address of new memory through its pointer.
    AllocatesInto,
    Reallocates,
    Releases,
    /// Copies, fills or prefetches bytes. The runtime has it for views.
    MovesBytes,
    /// Uses a range of bytes, and does not keep its address.
    UsesBytes,
    /// The same, where its count is one of bytes only for some datatypes.
    UsesItems,
    /// Goes through ranges of any iterators.
    Algorithm,
    /// Returns or stores its arguments, whatever their types.
    Transparent,
    /// Calls its first argument with the others.
    Invokes,
    /// Makes an object from its arguments.
    Constructs,
    /// Takes and returns whole containers. The runtime has it for its own.
    OnContainers,
    /// Gives the plain pointer for a device's, or the other way.
    Unwraps,
    /// Uses only the one object that a pointer points to.
    OneObject,
    /// The same, together with other threads.
    Atomic,
    /// Lets other threads' writes be seen.
    Synchronises,
  };

  /// The word of the vocabulary that says all of it, or else Op::Opaque.
  Op Word = Op::Opaque;
  /// What it may do as opaque code, and the CallTraits that go with that.
  Effect Has = Effect::Any;
  uint16_t Traits = Keeps | Throws;
  Role Does = Unknown;
  /// Sets of arguments, a bit for each: the pointers, those of them that it
  /// writes through, the factors of its size, and its stream.
  uint8_t Pointers = 0;
  uint8_t Written = 0;
  uint8_t Sizes = 0;
  uint8_t Stream = 0;
  /// It is a call of a GPU's runtime, which works in the default stream unless
  /// it is given another.
  bool IsQueued = false;
  /// The host cannot reach the memory that it allocates.
  bool OnDevice = false;
  Purpose Serves = Purpose::Other;
  /// The function of kerf's runtime that stands for it, if that has another
  /// name, and the header if that is not aosoa.hpp.
  StringRef Replacement;
  StringRef Header;
};

constexpr llvm::StringLiteral CudaHeader = "kerf/cuda.hpp";
constexpr llvm::StringLiteral KokkosHeader = "kerf/kokkos.hpp";

/// The default contract for a function that is not a library's.
Contract contractOf(const clang::FunctionDecl &F);

/// The name of a library's function, without the prefix of a builtin or the
/// suffix that a default stream for each thread adds. HIP's have CUDA's names.
StringRef plainNameOf(const clang::FunctionDecl &F);

/// Whether \p F is declared in a header of mathematical functions.
bool isMathematics(const clang::FunctionDecl &F);

} // namespace kerf

#endif // KERF_LIB_DIALECT_CONTRACTS_H
