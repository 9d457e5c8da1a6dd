// Every kind of input gives the figures that `ptxas -v` gives.
//
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: nvcc -arch=sm_80 -maxrregcount=24 -lineinfo -Xptxas -v -Xcompiler -fPIC --keep -c a.cu 2> log
// RUN: sed -n '/properties for _Z6spills/,/Used/p' log | tr -d '\n' | sed -E \
// RUN:   's/.* ([0-9]+) bytes stack frame, ([1-9][0-9]+) .* ([0-9]+) bytes spill loads.*Used ([0-9]+).*/^spills +sm_80 +\4 +\2\\+\3 +\1 /' \
// RUN:   > expected
// RUN: ar rc liba.a a.o && nvcc -arch=sm_80 -shared a.o -o liba.so
// RUN: for f in a.o a.fatbin liba.a liba.so; do kerf ptx $f | grep -Ef expected || exit 1; done
// RUN: kerf ptx a.cu -- -arch=sm_80 -maxrregcount=24 | tee table | grep -Ef expected
// RUN: FileCheck %s < table
// RUN: kerf ptx a.o | FileCheck %s
// CHECK: kernel arch regs spills stack shared occ instrs calls divs
// CHECK-DAG: {{^}}tiled<float> sm_80 {{[0-9]+}} 0 0 40000 6% {{[0-9]+}} 1 1
// CHECK-DAG: {{^}}a_kernel_with_a_name_that_is_much_too_long_to_share_a_line_with_its_figures{{$}}
//
// RUN: kerf ptx diff a.o liba.so --fail-on=registers,spills,stack,calls,instructions | grep '^equal: 3'
// RUN: kerf ptx a.sm_80.cubin 2>&1 | FileCheck %s --check-prefix=CUBIN
// CUBIN: tiled<float> sm_80 {{[0-9]+}} 0 0 40000 6% {{[0-9]+}} 1 -
// CUBIN: cannot fill in spills, divisions: the input has machine code without its PTX
//
// RUN: kerf ptx a.ptx --annotate --kernel tiled | FileCheck %s --check-prefix=LINES
// RUN: kerf ptx a.cu --annotate --kernel tiled -- clang++ -O2 --offload-arch=sm_80 \
// RUN:   | FileCheck %s --check-prefix=LINES
// LINES: SASS PTX line | a.cu
//
// RUN: head -c 2000 a.o > cut.o && exits 2 kerf ptx cut.o 2>&1 | grep 'cut.o: it is damaged or cut short'
// RUN: head -c 2000 a.fatbin > cut.fatbin && exits 2 kerf ptx cut.fatbin 2>&1 | grep 'cut short'
// RUN: head -c 2000 a.sm_80.cubin > cut.cubin && exits 2 kerf ptx cut.cubin
// RUN: env KERF_CUOBJDUMP= exits 2 kerf ptx a.o 2>&1 | grep 'cuobjdump, which unpacks'

__device__ __noinline__ int wrap(int i, int n) { return i % n; }

template <class T> __global__ void __launch_bounds__(32) tiled(T *p, int n) {
  __shared__ T tile[10000];
  // LINES: {{[0-9]+ +[0-9]+}} [[@LINE+1]] | tile[threadIdx.x] =
  tile[threadIdx.x] = __shfl_down_sync(~0U, p[threadIdx.x], 1);
  __syncthreads();
  p[threadIdx.x] = tile[wrap(threadIdx.x, n)];
}
template __global__ void tiled(float *, int);

__global__ void spills(double *p, int n) {
  double a[16];
  for (int i = 0; i < 16; ++i)
    a[i] = p[i * n];
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 16; ++i)
      a[i] = a[i] * a[(i + 7) % 16] + k;
  for (int i = 0; i < 16; ++i)
    p[i] = a[i];
}

__global__ void a_kernel_with_a_name_that_is_much_too_long_to_share_a_line_with_its_figures() {}
