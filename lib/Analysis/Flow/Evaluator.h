// Solves the value flow: evaluates every statement over the abstract store
// until nothing changes. A place evaluates to its address.

#ifndef KERF_LIB_ANALYSIS_FLOW_EVALUATOR_H
#define KERF_LIB_ANALYSIS_FLOW_EVALUATOR_H

#include "lib/Analysis/Flow/Store.h"

namespace kerf {

class Evaluator {
public:
  /// Solves the addresses and the calls, and lists each cell's reads and
  /// writes.
  explicit Evaluator(const Program &P);
  /// Solves the numbers too, without the initial values that \p IsNeverRead.
  void finish(function_ref<bool(const Cell &)> IsNeverRead);

  /// Evaluates once more. At the fixed point, that changes nothing.
  Value query(const Node &N);
  static Id resultKey(const Function &F);
  static Id codeKey(Id Function);

  Store Memory;
  DenseMap<const Node *, SmallVector<const Function *, 1>> Callees;
  DenseMap<Id, std::vector<const Node *>> Callers;
  DenseSet<Id> CalledUnseen;
  /// The invocations that may run a function with no body in sight.
  DenseSet<const Node *> OpenCalls;

private:
  struct Statement {
    const Node *Root;
    const Function *In;
  };

  void addStatements(const Node &N, const Function &F);
  void run(uint32_t Index);
  void drain();
  void callFromOutside(const Function &F);

  Value value(const Node &N);
  Value place(const Node &N);
  Value element(const Node &N);
  Value accessed(const Value &Address, const Node &As);
  Value load(const Node &N);
  Value unary(const Node &N);
  Value binary(const Node &N);
  Value select(const Node &N);
  Value assign(const Node &N);
  Value opaque(const Node &N);
  void readCaptured(const Node &Load);
  void offset(const Value &Pointer);
  void copyBytes(const Node &N);
  void fillBytes(const Node &N);
  bool staysWithin(Cell &C, const Node &Bytes);

  /// Stores what \p N yields in the cells at \p To.
  Value initialize(const Value &To, const Node &N, Write How);
  void initializeRecord(const Value &To, const Node &N, Write How);
  void storeAll(const Value &To, const Value &V, Write How);
  void copyAll(const Value &To, const Value &From, Write How);
  Value fieldsOf(const Value &Objects, Id Field);
  Cell &temporary(const Node &N, Cell::Origin Kind, const Node *Like);

  /// The address of the cells that hold the result.
  Value invoke(const Node &N, const Value &Constructed = {});
  SmallVector<const Function *, 2> targetsOf(const Node &N, bool &HasUnknown);
  void passToLibrary(const Node &Argument, Value &Result);

  const Program &P;
  const Function *In = nullptr;
  std::vector<Statement> Statements;
  std::vector<bool> IsQueued;
  DenseSet<Id> Called;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_EVALUATOR_H
