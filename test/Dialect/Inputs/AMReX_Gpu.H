// A stand-in for the declarations of AMReX that the tests use.
#pragma once

namespace amrex {

struct Box {
  int low[3], high[3];
};

template <class T> struct Array4 {
  __host__ __device__ T &operator()(int i, int j, int k) const { return p[i + j * jstride + k * kstride]; }
  T *p;
  long jstride, kstride;
};

struct MultiFab {
  using fab_type = Box;
  Array4<double> array(int box);
  Array4<double> *arrays();
};

template <class F> void ParallelFor(int, const F &) {}
template <class F> void ParallelFor(const Box &, const F &) {}
template <class F> void ParallelFor(const MultiFab &, const F &) {}
template <class F, class G> void ParallelFor(const Box &, const Box &, const F &, const G &) {}

namespace Gpu::Atomic {
template <class T> __device__ void AddNoRet(T *sum, T value) { atomicAdd(sum, value); }
} // namespace Gpu::Atomic

} // namespace amrex
