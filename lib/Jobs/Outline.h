// What a kernel does, without its dialect, its spelling or its order, so that
// another port's can be laid beside it.
//
//   for (int i = tid; i < 1024; i += step) hits[i] = 0;   // a Clear of 'hits',
//   in a loop of 1024

#ifndef KERF_LIB_JOBS_OUTLINE_H
#define KERF_LIB_JOBS_OUTLINE_H

#include "lib/Edit/Fix.h"
#include "lib/Model/Node.h"

namespace kerf {

/// Hashes of operations, constants and the like, each with its count.
using Terms = std::map<uint64_t, unsigned>;

/// Indices count from 1 in the lists of the Outline; 0 is none.
struct Outline {
  struct Array {
    std::string Name;
    /// Only the thread or its block can reach it.
    bool IsScratch = false;
    /// Its elements; 0 if not known.
    uint64_t Capacity = 0;
  };

  /// An integer that bounds a loop, or divides.
  struct Quantity {
    FileRange Where;
    std::string Text;
    /// If it is always the same.
    std::optional<int64_t> Value;
    bool IsKnownToCompiler = false;
    bool IsFromData = false;
  };

  struct Loop {
    /// Its Where is empty for a loop that does not count.
    Quantity Bound;
    bool SharesWorkOut = false;
  };

  /// A write of an element, or a sum in a variable.
  struct Step {
    enum Kind : uint8_t { Clear, Assign, Accumulate, Atomic };

    Kind Does = Assign;
    FileRange Where;
    unsigned Target = 0;
    /// The innermost loop around it.
    unsigned Within = 0;
    /// Those of the value, and of the variables that it is made of.
    Terms Value;
    bool IsHot = false;
    /// Each trip of its loop writes the same element.
    bool RepeatsAddress = false;
  };

  /// The places on the hot path that do each.
  struct Sites {
    std::vector<Quantity> Divisors;
    std::vector<FileRange> Floats, Doubles, Barriers, Assertions;
    /// Divisions, roots and the other functions that fast mathematics
    /// approximates.
    std::vector<FileRange> Approximable;
  };

  /// The host's work on each trip of the loop around the launch.
  struct HostLoop {
    FileRange Where;
    std::vector<FileRange> Waits, Copies, Fills, Allocations;
  };

  struct Launches {
    std::vector<FileRange> Places;
    /// Of a block, if all have as many.
    std::optional<int64_t> Threads;
    bool HasOneThread = false;
    /// The library gathers a result from its threads.
    bool Reduces = false;
    HostLoop Repeated;
  };

  /// For a message.
  std::string Title;
  /// All that it may be known by: its label, its functions, and the one that it
  /// only calls.
  std::vector<std::string> Names;
  FileRange Where;
  FileRange Body;
  /// Its body, and those of all that it calls.
  std::set<FileRange> Code;
  /// Otherwise it is a function or a loop of the host's.
  bool IsKernel = false;
  bool IsOnGpu = false;
  unsigned Job = 0;
  Terms Operations;
  /// The names of its arrays and fields, which only help to pair it.
  Terms Words;
  std::vector<Array> Arrays;
  std::vector<Loop> Loops;
  std::vector<Step> Steps;
  Sites Hot;
  Launches Launched;
};

} // namespace kerf

#endif // KERF_LIB_JOBS_OUTLINE_H
