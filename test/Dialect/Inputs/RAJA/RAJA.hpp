// A stand-in for the declarations of RAJA that the tests use.
#pragma once

namespace camp {
template <class...> struct list {};
template <long...> struct idx_seq {};
} // namespace camp

namespace RAJA {

template <class T> struct TypedRangeSegment {
  __host__ __device__ TypedRangeSegment(T, T) {}
};
using RangeSegment = TypedRangeSegment<long>;
struct ListSegment {};
template <class... T> camp::list<T...> make_tuple(T...) { return {}; }

struct seq_exec {};
template <int> struct cuda_exec {};
template <int Dim, int Block, int Grid> struct IndexGlobal {};
template <class, int, class...> struct cuda_indexer {};
using cuda_thread_x_loop = cuda_indexer<void, 0, IndexGlobal<0, 0, -1>>;
using cuda_block_x_loop = cuda_indexer<void, 0, IndexGlobal<0, -1, 0>>;
template <class...> struct KernelPolicy {};
template <class...> struct LoopPolicy {};
struct cuda_launch_t {};

namespace statement {
template <class...> struct CudaKernel {};
template <long, class...> struct For {};
template <long, class...> struct Lambda {};
} // namespace statement
struct lambda_arg_seg_t {};
template <class, long> struct LambdaArg {};
template <long... Which> using Segs = camp::list<LambdaArg<lambda_arg_seg_t, Which>...>;

struct Name {
  explicit Name(const char *) {}
};
struct LaunchContext {};

template <class Policy, class... A> void forall(A &&...) {}
template <class Policy, class... A> void kernel(A &&...) {}
template <class Policy, class F> void launch(const F &) {}
template <class Policy, class S, class F> __device__ void loop(const LaunchContext &, const S &, const F &) {}

template <class, class, long StrideOne> struct LayoutBase_impl {};
using Layout2 = LayoutBase_impl<camp::idx_seq<0, 1>, long, -1>;
Layout2 make_permuted_layout();

template <class T, class Pointer, class Layout> struct ViewBase {
  ViewBase(Pointer first, long, long) : first(first) {}
  ViewBase(Pointer first, Layout) : first(first) {}
  __host__ __device__ T &operator()(long, long) const { return *first; }
  Pointer first;
};
template <class T, class Layout> using View = ViewBase<T, T *, Layout>;

} // namespace RAJA
