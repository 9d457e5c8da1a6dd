// What one function does to memory, with its callees written out in place:
// each access with its index, and the conditions under which it is made.

#ifndef KERF_LIB_ANALYSIS_TRACE_TRACE_H
#define KERF_LIB_ANALYSIS_TRACE_TRACE_H

#include "lib/Analysis/Trace/Linear.h"
#include "lib/Model/Summary.h"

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
  /// Those of a buffer's further dimensions that its allocation gives.
  SmallVector<Linear, 0> InnerExtents;
  std::optional<Linear> Bytes;
  /// For what an unknown pointer leads to, that pointer.
  std::optional<Linear> Address;
  /// The Allocate or Closure that makes it.
  const Node *MadeAt = nullptr;
  /// For a field, its symbol or ShapePart.
  Id Part = 0;
  /// Those of its address.
  Traits Is;
  /// The type by which it is indexed.
  TypeId Unit = 0;
  bool Escaped = false;
  bool IsCapturedByCopy = false;
  SmallVector<Object *, 0> Fields;

  const Object &whole() const { return Parent ? Parent->whole() : *this; }
  bool overlaps(const Object &Other) const;
  /// The nearest name that the source has for it.
  const Variable *named() const;
};

/// The variable or field by which the traced function knows \p O, if any.
const Variable *variableOf(const Object &O);

/// A number, or the address of an object or of one of its elements.
struct Symbolic {
  /// The number, or the index of the element.
  Linear Value;
  Object *Target = nullptr;
  /// The address is that of an element, and not of the whole object.
  bool IsElement = false;
  /// It lies somewhere inside that element.
  bool IsInside = false;
  /// It shares its bytes with other fields.
  bool IsBitField = false;
  /// The bytes from the start of Target.
  Linear Offset;
  /// The first subscript or addition that may tell the threads apart.
  const Node *Indexed = nullptr;

  bool operator==(const Symbolic &Other) const {
    return std::tie(Value, Target, IsElement, IsInside, Offset) ==
           std::tie(Other.Value, Other.Target, Other.IsElement, Other.IsInside,
                    Other.Offset);
  }
};

struct Content : Symbolic {
  /// The moment at which it was set.
  unsigned Since = 0;
};

struct TraceState {
  /// By serial number; null for what was never set. For memory that threads
  /// share, the value stands for its present contents as a whole. Every branch
  /// copies the state, so the contents themselves stay with the tracer.
  std::vector<const Content *> Contents;
  /// Those that are not null.
  size_t NumSet = 0;
  const Fact *Path = nullptr;
  bool IsReachable = true;

  const Content *find(unsigned Serial) const {
    return Serial < Contents.size() ? Contents[Serial] : nullptr;
  }
  void set(unsigned Serial, const Content &Held) {
    if (Serial >= Contents.size())
      Contents.resize(Serial + 1);
    NumSet += !std::exchange(Contents[Serial], &Held);
  }
};

/// One pass through a launch, or the kernel that the trace starts in.
struct Run {
  /// Null for the latter, unless the trace was told of one.
  const Node *Launch = nullptr;
  const Function *Body = nullptr;
  /// By axis, as far as the launch gives them.
  SmallVector<Linear, 0> Blocks, Threads;
  /// Its indices of Among::Dimension.
  SmallVector<const Unknown *, 0> Dimensions;
  const Iteration *Within = nullptr;
  const Fact *Path = nullptr;
  /// Its events are [FirstEvent, EndEvent).
  size_t FirstEvent = 0;
  size_t EndEvent = SIZE_MAX;
};

/// Stands for every trip of one pass through a loop.
struct Iteration {
  const Node *Loop = nullptr;
  const Iteration *Outer = nullptr;
  const Run *In = nullptr;
  /// The path before the loop's test, and after it.
  const Fact *Before = nullptr;
  const Fact *Entered = nullptr;
  const Unknown *Number = nullptr;
  /// What the loop changes from one trip to the next.
  SmallVector<const Unknown *, 2> Carried;
  /// Something other than its test may end it.
  bool EndsEarly = false;
  size_t FirstEvent = 0;
  size_t EndEvent = SIZE_MAX;
};

/// Whether \p Inner is \p Outer, or runs within it.
bool isWithin(const Iteration *Inner, const Iteration *Outer);

/// A call that is written out in place.
struct Inlined {
  const Node *At = nullptr;
  const Inlined *Outer = nullptr;
};

/// One pass through the body of a `try`.
struct Catcher {
  const Iteration *Within = nullptr;
  size_t EndEvent = SIZE_MAX;
};

/// Where the trace stands.
struct Context {
  /// The innermost of each; null if there is none.
  const Iteration *Loop = nullptr;
  const Run *In = nullptr;
  const Inlined *Call = nullptr;
  const Catcher *Try = nullptr;
};

/// What a branch tests, a division divides by, an allocation asks for or a
/// shuffle yields, unless that is a constant.
struct Operand {
  const Node *Of = nullptr;
  Linear Value;
  Context Where;
};

struct Event {
  enum class Action : uint8_t {
    Read,
    Write,
    /// Changes an element by its own value, which goes nowhere else.
    Accumulate,
    /// Unseen code may do anything with it from now on.
    Escape,
    Barrier,
    /// Unseen code runs, and may use all memory that has escaped.
    Unseen,
    /// An exception may leave from here.
    Unwind,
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
  Context Where;
  /// It touches Size bytes, Offset bytes in. Without a Size, it touches all of
  /// the object if IsWhole, and else any part.
  Linear Offset;
  std::optional<Linear> Size;
  bool IsWhole = false;
  const Node *Indexed = nullptr;
  /// What a write of a number leaves there.
  std::optional<Linear> Stored;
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
  std::vector<const Run *> Runs;
  std::vector<const Iteration *> Trips;
  std::vector<Operand> Operands;
  /// False if it breaks off, at code that is too large or cannot be followed.
  bool IsComplete = true;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_TRACE_TRACE_H
