// The spellings of alpaka that kerf knows, on one CPU thread. With OLD_NAMES,
// they are those of version 0.5.
#pragma once

#include <vector>

#define ALPAKA_FN_ACC

namespace alpaka {
struct Grid;
struct Block;
struct Threads;
struct Acc {};
struct Queue {};
struct WorkDiv {};

template <class T> struct Vec {
  T value;
  const T &operator[](unsigned) const { return value; }
};

#ifdef OLD_NAMES
namespace idx {
template <class Origin, class Unit> Vec<int> getIdx(const Acc &) { return {0}; }
} // namespace idx
namespace workdiv {
template <class Origin, class Unit> Vec<int> getWorkDiv(const Acc &) { return {1}; }
} // namespace workdiv
namespace block::sync {
inline void syncBlockThreads(const Acc &) {}
} // namespace block::sync
namespace block::shared::st {
template <class T, int Id> T &allocVar(const Acc &) {
  static T memory;
  return memory;
}
} // namespace block::shared::st
namespace atomic {
namespace op {
struct Add;
}
template <class Op, class T> T atomicOp(const Acc &, T *to, const T &value) { return (*to += value) - value; }
} // namespace atomic
namespace kernel {
template <class A, class K, class... Args> auto createTaskKernel(const WorkDiv &, const K &kernel, Args &&...args) {
  return [=] { kernel(A(), args...); };
}
} // namespace kernel
namespace queue {
template <class Task> void enqueue(Queue &, const Task &task) { task(); }
} // namespace queue
#else
template <class Origin, class Unit> Vec<int> getIdx(const Acc &) { return {0}; }
template <class Origin, class Unit> Vec<int> getWorkDiv(const Acc &) { return {1}; }
inline void syncBlockThreads(const Acc &) {}
inline bool oncePerBlock(const Acc &) { return true; }
template <class T, int Id> T &declareSharedVar(const Acc &) {
  static T memory;
  return memory;
}
template <class T> T atomicAdd(const Acc &, T *to, const T &value) { return (*to += value) - value; }
inline std::vector<int> uniformElements(const Acc &, int extent) {
  std::vector<int> all;
  for (int i = 0; i < extent; ++i)
    all.push_back(i);
  return all;
}
template <class A, class K, class... Args> void exec(Queue &, const WorkDiv &, const K &kernel, Args &&...args) {
  kernel(A(), args...);
}
#endif
} // namespace alpaka
