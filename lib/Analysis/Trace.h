// What one function does to memory, with its callees written out in place:
// each access with its index, and the conditions under which it is made.

#ifndef KERF_LIB_ANALYSIS_TRACE_H
#define KERF_LIB_ANALYSIS_TRACE_H

#include "lib/Analysis/Linear.h"
#include "lib/Model/Summary.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace kerf {

/// A variable, an allocation, or a field of one.
struct Object {
  enum class Owner : uint8_t {
    /// The thread that runs the code.
    Thread,
    /// The threads of one block.
    Block,
    /// The traced host function, which allocates it for kernels.
    Host,
    /// Others may reach it too.
    World,
  };

  unsigned Serial = 0;
  Owner Belongs = Owner::World;
  Object *Parent = nullptr;
  const Variable *Declared = nullptr;
  /// For an allocation, the first variable that it was put in.
  const Variable *Holder = nullptr;
  /// The number of elements, or of bytes if IsExtentInBytes.
  std::optional<Linear> Extent;
  bool IsExtentInBytes = false;
  /// Those of its address.
  Traits Is;
  /// The type by which it is indexed.
  TypeId Unit = 0;
  bool Escaped = false;
  bool IsCapturedByCopy = false;
  llvm::SmallVector<Object *, 0> Fields;

  const Object &whole() const { return Parent ? Parent->whole() : *this; }
  bool overlaps(const Object &Other) const;
  /// The nearest name that the source has for it.
  const Variable *named() const;
};

/// A number, or the address of an object or of one of its elements.
struct Symbolic {
  /// The number, or the index of the element.
  Linear Value;
  Object *Target = nullptr;
  /// The address is that of an element, and not of the whole object.
  bool IsElement = false;
  /// It lies somewhere inside that element.
  bool IsInside = false;

  bool operator==(const Symbolic &) const = default;
};

struct Content : Symbolic {
  /// The moment at which it was set.
  unsigned Since = 0;
};

struct TraceState {
  /// By serial number. For memory that threads share, the value stands for its
  /// present contents as a whole.
  std::map<unsigned, Content> Contents;
  const Fact *Path = nullptr;
  bool IsReachable = true;
};

struct Event {
  enum class Action : uint8_t {
    Read,
    Write,
    /// Changes an element by its own value, which goes nowhere else.
    Accumulate,
    /// Unseen code may do anything with it from now on.
    Escape,
    /// Any other effect, or a jump.
    Other,
  };

  Action Does = Action::Other;
  Object *On = nullptr;
  /// Nothing for an access of all of it.
  std::optional<Linear> Index;
  const Node *At = nullptr;
  const Fact *Path = nullptr;
  /// An effect of no concern to loops that began after this moment.
  unsigned Scope = 0;
};

/// One pass through a loop, or a fill. Moments count the unknowns, objects and
/// events that have been made.
struct Sweep {
  /// A Loop or a Fill.
  const Node *At = nullptr;
  /// The calls that lead to it.
  std::vector<const Node *> Calls;
  TraceState AtEntry;
  unsigned Began = 0;
  /// Its events are [FirstEvent, EndEvent).
  size_t FirstEvent = 0;
  size_t EndEvent = 0;
  /// Set if it counts up, and runs while the counter is below End.
  const Unknown *Counter = nullptr;
  Linear End;
  /// The counter's variable, if nothing reads it after the loop.
  const Object *Spent = nullptr;
};

struct Trace {
  std::vector<Event> Events;
  std::vector<Sweep> Sweeps;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_TRACE_H
