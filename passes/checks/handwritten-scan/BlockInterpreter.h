// Runs a piece of a program for one choice of sizes, with all threads of a
// block in step, and with random numbers for its data.
//
// Data may be added and subtracted, and anything else scrambles it. It never
// decides a branch or an address: where it would, the run stops and asks for a
// size in its place. So two pieces that leave the same bits compute the same
// sums, whatever the data.
//
// BlockInterpreter.cpp has the memory, BindContext.cpp the values that were set
// before the run, and the Interpret files the nodes.

#ifndef KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_BLOCKINTERPRETER_H
#define KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_BLOCKINTERPRETER_H

#include "lib/Analysis/Analyses.h"
#include "llvm/ADT/BitVector.h"

namespace kerf {

/// A number, or an address as a buffer and the bytes into it.
struct Word {
  uint64_t Bits = 0;
  /// Counts from 1. For data, the buffer that some of it came from.
  uint32_t Buffer = 0;
  bool IsAddress = false;
  bool IsData = false;
  /// It was computed from a size that the run was given.
  bool IsSampled = false;
  bool IsSet = true;

  int64_t asInteger() const { return static_cast<int64_t>(Bits); }
  bool operator==(const Word &Other) const {
    return Bits == Other.Bits && (!IsAddress || Buffer == Other.Buffer);
  }
};

/// One word for all threads, or one for each.
using Words = SmallVector<Word, 1>;
inline const Word &wordOf(const Words &All, unsigned Thread) {
  return All[All.size() == 1 ? 0 : Thread];
}

uint64_t sizeOf(Scalar Type);

/// A variable, what an unknown pointer leads to, or a field of either.
struct Buffer {
  enum class Role : uint8_t { Variable, Pointee, BlockIndex, LaunchSize };

  Id Key = 0;
  Role Is = Role::Variable;
  /// For a pointee, the variable that the pointer was reached through.
  const Variable *Named = nullptr;
  /// The last field on the way from that variable to the pointer.
  const Variable *Holder = nullptr;
  /// The bytes of each thread's own part; 0 if threads share it.
  uint64_t Stride = 0;
  /// 0 where it is not known.
  uint64_t Bytes = 0;
  Scalar Repr = Scalar::None;
  /// It ends with a call or a launch that the interpreter has run.
  bool IsTransient = false;
  /// No later code can name it, but it may outlast a launch.
  bool IsTemporary = false;
};

/// Whether \p N stands for what a launch, a range or a shape takes besides its
/// sizes. The interpreter passes over it.
bool onlyConfigures(const Node &N);

/// The calls that lead to the code, the innermost first. The last may be a
/// launch.
using CallPath = SmallVector<const Node *, 2>;

class BlockInterpreter {
public:
  static constexpr unsigned WarpSize = 32;

  enum class Status : uint8_t {
    Running,
    /// It needs a sample for wanted().
    Wants,
    /// No real run has these sizes: the code fails, or leaves an array.
    Impossible,
    Unsupported,
  };

  struct Contents {
    std::vector<Word> Cells;
    bool IsWritten = false;
    /// A variable that has its value, from its declaration or its context.
    bool IsBound = false;
  };
  /// By buffer. A cell that is not set has the random value it began with.
  using State = std::vector<Contents>;

  /// \p Samples, by the key of a buffer, are the sizes; for a pointee, 0 is a
  /// null pointer. \p Start is the first statement to be run.
  BlockInterpreter(const Analyses &A, const Node &Start, const CallPath &Path,
                   const std::map<Id, int64_t> &Samples);

  void run(const Node &N);
  /// Goes on in only the threads for which \p Condition has that outcome, where
  /// their indices decide that.
  void narrow(const Node &Condition, bool Outcome);
  Words value(const Node &N);
  Words place(const Node &N);
  /// \p IsNew where its declaration is being run.
  Words variable(Id Symbol, bool IsNew = false);
  /// The one integer or address that \p N has in all threads.
  std::optional<Word> uniform(const Node &N);
  Word read(const Word &Address, Scalar Repr);
  void write(const Word &Address, const Word &Value, Scalar Repr);
  static Word add(const Word &Left, const Word &Right, Scalar Repr);
  static Word converted(Word Value, Scalar From, Scalar To);

  bool isRunning() const { return Now == Status::Running; }
  Status status() const { return Now; }
  void restore(const State &Earlier);
  const Buffer &wanted() const { return buffer(Wanted); }
  const Buffer &buffer(uint32_t Number) const { return Buffers[Number - 1]; }
  /// Whether the buffer holds in \p Other what it holds now.
  bool agrees(uint32_t Number, const State &Other);
  const llvm::BitVector &active() const { return Active; }
  /// The block's threads along the first axis.
  int64_t width() const { return Block.Threads[0].asInteger(); }

  State Memory;
  /// Statements to pass over.
  DenseSet<const Node *> Skipped;
  /// For each test of a sampled size, 1 if it has failed and 2 if it has held.
  /// Any other use but in a sum or a product has both.
  DenseMap<const Node *, unsigned> Outcomes;
  /// The variables whose value was taken from the rest of the program.
  SetVector<const Variable *> Borrowed;

private:
  using Triple = std::array<Word, 3>;
  struct Geometry {
    Triple Threads, Blocks, Index;
    /// The interpreter has run the launch, and not begun within it.
    bool IsLaunched = false;
    /// Of each thread, where the launch has a ThirdPart.
    std::optional<Word> Elements;
    /// The Targets whose bodies are run.
    uint8_t Sides = CudaDevice;
    /// The shared memory that has been handed out in turn.
    DenseSet<const Node *> Carved;
  };
  struct Frame {
    const Function *Callee = nullptr;
    /// For a record, the address of its place.
    Words Result;
    bool YieldsRecord = false;
  };
  struct Exits {
    llvm::BitVector Broken, Continued;
  };

  void stop(Status Why, uint32_t For = 0);
  /// False, and the run stops, if \p Value is data.
  bool settles(const Word &Value);
  template <typename Operation>
  Words each(const Words &Left, const Words &Right, Operation Do) {
    if (Left.size() == 1 && Right.size() == 1)
      return {Active.any() ? Do(Left[0], Right[0]) : Word()};
    Words Result(Active.size());
    for (const unsigned Thread : Active.set_bits())
      Result[Thread] = Do(wordOf(Left, Thread), wordOf(Right, Thread));
    return Result;
  }

  // Memory.
  uint32_t bufferFor(const Buffer &Like);
  Word unset(uint32_t Number, uint64_t Index, Scalar Repr);
  void bindFromContext(const Variable &V, const Words &Address);
  Words field(const Words &Object, Id Field);
  Words load(const Words &Address, Scalar Repr);
  void store(const Words &Address, const Words &Value, Scalar Repr);
  void copy(const Words &To, const Words &From, TypeId Type);
  /// \p Repr is that of the object.
  void initialize(const Words &To, const Node &N, Scalar Repr);
  /// The addresses of a buffer that has a part for each thread.
  Words addressesIn(uint32_t Number) const;
  Words temporary(const Node &N);
  Words sharedMemory(const Node &N);
  Words extent(const Node &N);
  bool isRunningIn(Id Function) const;

  // Expressions.
  Word combine(const Node &N, const Word &Left, const Word &Right);
  bool isNull(const Word &Pointer);
  Words binary(const Node &N);
  Words unary(const Node &N);
  Words choose(const Node &N);
  Words update(const Node &N);
  Words geometry(const Node &N);
  Words derivedGeometry(const Node &N);
  Words shuffle(const Node &N);
  Words opaque(const Node &N);

  // Statements.
  llvm::BitVector holding(const Node &Condition);
  void loop(const Node &N);
  void declare(const Node &N);
  Words call(const Node &N, const Words &Record = {});
  /// Runs all but the last of a Block's parts, which it yields.
  const Node &runUpToResult(const Node &Block);
  const Function *calleeOf(const Node &Invocation);
  void enter(Frame Callee, const Node &Invocation);
  Triple shapeOf(const Node &Launch, ShapePart Part);
  Triple shapeAround(const Node *Launch, ShapePart Part);
  void takeShape(const Node &Launch);
  void beginBlock();
  void launch(const Node &N);

  const Analyses &A;
  const Node &Start;
  const Function &Own;
  const CallPath &Path;
  const std::map<Id, int64_t> &Samples;
  std::vector<Buffer> Buffers;
  DenseMap<Id, uint32_t> BuffersByKey;
  /// The one cell of each sampled buffer that may be read.
  DenseMap<uint32_t, uint64_t> SampledCells;
  Status Now = Status::Running;
  uint32_t Wanted = 0;
  Geometry Block;
  llvm::BitVector Active;
  std::vector<Exits> Loops;
  /// The calls in progress.
  std::vector<Frame> Frames;
  uint64_t Effort = 0;
  /// What is stored now is no change: the variable had that value all along.
  bool IsBinding = false;
};

} // namespace kerf

#endif // KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_BLOCKINTERPRETER_H
