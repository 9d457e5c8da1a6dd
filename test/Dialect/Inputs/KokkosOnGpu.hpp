// As much of Kokkos with a CUDA back end as tells layouts and spaces apart. The
// Kokkos that the other tests use has no such back end.
#pragma once

#define KOKKOS_LAMBDA [=] __host__ __device__

namespace Kokkos {
struct Cuda {};
struct Serial {};
struct LayoutLeft {};
struct LayoutRight {};
using DefaultExecutionSpace = Cuda;

template <class T> struct ElementOf { using type = T; };
template <class T> struct ElementOf<T *> : ElementOf<T> {};
template <class T, int N> struct ElementOf<T[N]> : ElementOf<T> {};

template <class Data, class Layout = LayoutLeft> struct View {
  using array_layout = Layout;
  using value_type = typename ElementOf<Data>::type;
  template <class... Indices> __host__ __device__ value_type &operator()(Indices...) const { return *first; }
  value_type *first;
};

template <class Space = Cuda> struct RangePolicy {
  using execution_space = Space;
  RangePolicy(int, int) {}
};
struct Member {
  __host__ __device__ int league_rank() const { return 0; }
};
struct TeamPolicy {
  TeamPolicy(int, int, int = 1) {}
};
struct Nested {};
__host__ __device__ inline Nested TeamThreadRange(const Member &, int) { return {}; }
__host__ __device__ inline Nested ThreadVectorRange(const Member &, int) { return {}; }

template <class Policy, class Body> void parallel_for(const char *, const Policy &, const Body &) {}
template <class Body> __host__ __device__ void parallel_for(const Nested &, const Body &) {}
} // namespace Kokkos
