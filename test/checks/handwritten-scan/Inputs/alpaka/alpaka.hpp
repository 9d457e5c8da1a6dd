// As much of alpaka as a scan needs, for blocks of one thread that run in turn.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

namespace alpaka {

struct Grid;
struct Thread;
struct Blocks;
struct Elems;
struct DevCpu {};
struct QueueCpuBlocking {
  using Device = DevCpu;
};
template <class T> using Dev = typename T::Device;

template <class Dim, class T> struct Vec {
  Vec(T Only) : Only(Only) {}
  static Vec ones() { return 1; }
  const T &operator[](unsigned /*Axis*/) const { return Only; }
  T Only;
};
using Vec1 = Vec<std::integral_constant<unsigned, 1>, int>;

struct WorkDivMembers {
  WorkDivMembers(Vec1 Count, Vec1 /*Threads*/, Vec1 Each)
      : Count(Count), Each(Each) {}
  Vec1 Count, Each;
};

struct AccCpuSerial {
  int Index;
  WorkDivMembers Shape;
};

template <class Origin, class Unit> Vec1 getIdx(const AccCpuSerial &Acc) {
  return Acc.Index;
}
template <class Origin, class Unit> Vec1 getWorkDiv(const AccCpuSerial &Acc) {
  return std::is_same_v<Unit, Elems> ? Acc.Shape.Each : Acc.Shape.Count;
}

template <class T> struct BufCpu {
  std::shared_ptr<std::vector<T>> Elements;
};
template <class T, class Index> BufCpu<T> allocBuf(DevCpu, Vec1 Extent) {
  return {std::make_shared<std::vector<T>>(Extent[0])};
}
template <class T> T *getPtrNative(const BufCpu<T> &Buffer) {
  return Buffer.Elements->data();
}

template <class Acc, class Kernel, class... Ts>
auto createTaskKernel(const WorkDivMembers &Shape, const Kernel &Body,
                      Ts &&...Arguments) {
  return [=] {
    for (int Block = 0; Block < Shape.Count[0]; ++Block)
      Body(Acc{Block, Shape}, Arguments...);
  };
}

template <class Task> void enqueue(QueueCpuBlocking &, const Task &Work) {
  Work();
}

template <class Acc, class Kernel, class... Ts>
void exec(QueueCpuBlocking &, const WorkDivMembers &Shape, const Kernel &Body,
          Ts &&...Arguments) {
  createTaskKernel<Acc>(Shape, Body, Arguments...)();
}

inline void wait(QueueCpuBlocking &) {}

} // namespace alpaka
