// RUN: %check_kerf %s %t --checks=kerf-strided-access,kerf-dead-initialization -- -I%S/Inputs --extended-lambda

#include <RAJA/RAJA.hpp>

using namespace RAJA::statement;
using RAJA::RangeSegment;
using Gpu = RAJA::cuda_exec<256>;
template <class Body>
using Nest = RAJA::KernelPolicy<CudaKernel<For<0, RAJA::cuda_block_x_loop, For<1, RAJA::cuda_thread_x_loop, Body>>>>;

void flat(double *p, long n) {
  // expected-warning@+1 {{of kernel 'spread' write 'p' 64 bytes apart}}
  RAJA::forall<Gpu>(RangeSegment(0, n), RAJA::Name("spread"), [=] __device__(long i) { p[8 * i] = 0; });
  RAJA::forall<RAJA::seq_exec>(RangeSegment(0, n), [=](long i) { p[8 * i] = 0; });
}

void nested(double *p, long n) {
  const auto both = RAJA::make_tuple(RangeSegment(0, n), RangeSegment(0, n));
  const RAJA::View<double, RAJA::Layout2> rows(p, n, n), permuted(p, RAJA::make_permuted_layout());
  RAJA::kernel<Nest<Lambda<0>>>(both, [=] __device__(long row, long column) { rows(row, column) = 0; });
  // expected-warning@+1 {{write 'rows' a whole row apart}}
  RAJA::kernel<Nest<Lambda<0>>>(both, [=] __device__(long row, long column) { rows(column, row) = 0; });
  RAJA::kernel<Nest<Lambda<0, RAJA::Segs<1, 0>>>>(both, [=] __device__(long column, long row) { rows(row, column) = 0; });
  RAJA::kernel<Nest<Lambda<0>>>(both, [=] __device__(long row, long column) { permuted(column, row) = 0; });
}

void teams(double *p, long n) {
  RAJA::launch<RAJA::cuda_launch_t>([=] __device__(RAJA::LaunchContext team) {
    RAJA::loop<RAJA::LoopPolicy<RAJA::cuda_block_x_loop>>(team, RangeSegment(0, n), [&](long block) {
      RAJA::loop<RAJA::LoopPolicy<RAJA::cuda_thread_x_loop>>(team, RangeSegment(0, 64), [&](long thread) {
        p[64 * block + thread] = 0;
        (p + n)[block + 64 * thread] = 1; // expected-warning {{512 bytes apart}}
      });
    });
  });
}

void covered(long n, double *result, RAJA::ListSegment some) {
  double *all, *part;
  cudaMalloc(&all, n * sizeof(double));
  cudaMalloc(&part, n * sizeof(double));
  cudaMemset(all, 0, n * sizeof(double)); // expected-warning {{'all' is cleared here}}
  cudaMemset(part, 0, n * sizeof(double));
  const RangeSegment range(0, n);
  RAJA::forall<Gpu>(range, [=] __device__(long i) { all[i] = i; });
  RAJA::forall<Gpu>(some, [=] __device__(long i) { part[i] = i; });
  cudaMemcpy(result, all, n * sizeof(double), cudaMemcpyDeviceToHost);
  cudaMemcpy(result, part, n * sizeof(double), cudaMemcpyDeviceToHost);
}
// FIXED-NOT: cudaMemset(all
// FIXED: cudaMemset(part
