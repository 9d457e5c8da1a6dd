#include "lib/Dialect/ContractTable.h"

namespace kerf {

using enum Contract::Role;

constexpr uint8_t First = 1, Second = 2, Third = 4, Fourth = 8, Fifth = 16,
                  Sixth = 32;

static Contract effect(Effect Has, uint16_t Traits = 0,
                       Contract::Role Does = Unknown) {
  return {.Has = Has, .Traits = Traits, .Does = Does};
}

/// It is done with its arguments when it returns.
static Contract borrows(Contract::Role Does = Unknown, uint8_t Pointers = 0,
                        uint8_t Written = 0, uint8_t Sizes = 0) {
  return {Op::Opaque, Effect::Operands, 0, Does, Pointers, Written, Sizes};
}

/// It may store or return the addresses that it is given.
static Contract keeps(Contract::Role Does = Unknown, uint16_t Traits = 0) {
  return effect(Effect::Operands, Keeps | Traits, Does);
}

static Contract anything(Contract::Role Does) { return {.Does = Does}; }

static Contract word(Op Word, Contract Terms) {
  Terms.Word = Word;
  return Terms;
}

static Contract allocates(uint8_t Sizes, StringRef Replacement = "") {
  Contract Terms = borrows(Allocates, 0, 0, Sizes);
  Terms.Traits = ReturnsBlock;
  Terms.Replacement = Replacement;
  return Terms;
}

static Contract standingFor(StringRef Header, StringRef Replacement,
                            Contract Terms) {
  Terms.Header = Header;
  Terms.Replacement = Replacement;
  return Terms;
}

static Contract queued(Contract Terms, uint8_t Stream = 0) {
  Terms.IsQueued = true;
  Terms.Stream = Stream;
  Terms.Header = CudaHeader;
  return Terms;
}

static Contract onDevice(Contract Terms) {
  Terms.OnDevice = true;
  return Terms;
}

static Contract serving(Purpose Serves, Contract Terms) {
  Terms.Serves = Serves;
  return Terms;
}

static Contract waits(Purpose Serves = Purpose::Other) {
  return serving(Serves, effect(Effect::Wait, 0, Synchronises));
}

static std::vector<ContractRow> cRows() {
  // The C++ libraries declare some of them again.
  constexpr StringRef C = ":: std cuda";
  const Contract Copies = borrows(MovesBytes, First | Second, First, Third);
  return {
      {C, "", "malloc", word(Op::Allocate, allocates(First))},
      {C, "", "calloc", allocates(First | Second)},
      {C, "", "_mm_malloc", allocates(First, "malloc")},
      {C, "", "aligned_alloc memalign", allocates(Second, "malloc")},
      {C, "", "posix_memalign", borrows(AllocatesInto, First, 0, Third)},
      {C,
       "",
       "realloc",
       {Op::Opaque, Effect::Operands, Keeps | ReturnsBlock, Reallocates, First,
        First, Second}},
      {C, "", "free", word(Op::Release, borrows(Releases, First))},
      {C, "", "_mm_free", standingFor("", "free", borrows(Releases, First))},
      {C, "", "memcpy memmove", word(Op::Copy, Copies)},
      {C, "", "memset",
       word(Op::Fill, borrows(MovesBytes, First, First, Third))},
      {C, "", "memcmp", borrows(UsesBytes, First | Second, 0, Third)},
      {C, "", "fwrite", borrows(UsesBytes, First, 0, Second | Third)},
      {C, "", "fread qsort", borrows(UsesBytes, First, First, Second | Third)},
      {C, "", "write pwrite send", borrows(UsesBytes, Second, 0, Third)},
      {C, "", "read pread recv", borrows(UsesBytes, Second, Second, Third)},
      {C, "", "printf fprintf", effect(Effect::Print, 0, OneObject)},
      {C, "", "puts", effect(Effect::Print)},
      {C, "", "scanf fscanf sscanf", borrows(OneObject)},
      {C, "",
       "sincos sincosf __sincosf sincospi sincospif modf modff frexp frexpf "
       "prefetch",
       serving(Purpose::Local, borrows(OneObject))},
      {C, "",
       "gettimeofday clock_gettime clock clock64 time omp_get_wtime MPI_Wtime",
       serving(Purpose::Clock, borrows())},
      {C, "", "usleep sleep omp_get_*", borrows()},
      {C, "", "abort trap __trap __assert_fail __assertfail _Exit _exit",
       effect(Effect::Trap)},
      {C, "", "exit quick_exit", effect(Effect::Trap, RunsExitHandlers)},
      {C, "", "atexit at_quick_exit on_exit",
       effect(Effect::Any, Keeps | AddsExitHandler)},
      {C, "", "signal sigaction set_terminate",
       effect(Effect::Any, Keeps | AddsExitHandler | AddsAbortHandler)},
      {C, "", "longjmp _longjmp siglongjmp", effect(Effect::Trap, Throws)},
      {C, "", "dlopen dlmopen dlsym", effect(Effect::LoadCode)},
      {C, "", "__sync_* __atomic_*", keeps(Atomic)},
      // Another thread may have run any code by the time that these return.
      {C, "", "pthread_* omp_set_lock omp_unset_lock", anything(Synchronises)},
      // A message may complete an earlier request, on any buffer.
      {C,
       "",
       "MPI_Send MPI_Ssend MPI_Bsend",
       {.Does = UsesItems, .Pointers = First, .Sizes = Second}},
      {C,
       "",
       "MPI_Recv MPI_Bcast MPI_Sendrecv_replace",
       {.Does = UsesItems,
        .Pointers = First,
        .Written = First,
        .Sizes = Second}},
  };
}

/// Each of these may throw as well, unless it is noexcept.
static std::vector<ContractRow> standardRows() {
  constexpr StringRef Std = "std __gnu_cxx";
  constexpr StringRef Containers =
      "vector array deque list basic_string basic_string_view span "
      "initializer_list pair tuple optional unique_ptr allocator "
      "__normal_iterator __wrap_iter";
  return {
      {Std, "",
       "accumulate adjacent_find advance all_of any_of binary_search copy "
       "copy_backward copy_if copy_n count count_if distance equal equal_range "
       "fill fill_n find find_if find_if_not for_each for_each_n generate "
       "generate_n inner_product inplace_merge iota is_partitioned is_sorted "
       "iter_swap lower_bound make_heap max_element merge min_element "
       "minmax_element mismatch move_backward next none_of nth_element "
       "partial_sort partial_sum partition partition_point pop_heap prev "
       "push_heap reduce remove remove_copy_if remove_if replace replace_if "
       "reverse reverse_copy rotate shuffle sort sort_heap stable_partition "
       "stable_sort swap_ranges transform transform_reduce unique upper_bound",
       keeps(Algorithm)},
      {Std, "",
       "operator back_inserter begin cbegin cend cref data empty end exchange "
       "forward get make_move_iterator make_pair make_reverse_iterator "
       "make_tuple max min move rbegin ref rend size swap tie",
       keeps(Transparent)},
      {Std, "", "make_unique make_shared", keeps(Constructs)},
      {Std, "", "async invoke", anything(Invokes)},
      {Std, "", "to_string duration_cast setw setprecision", borrows()},
      {Std, "", "terminate", effect(Effect::Trap)},
      {Std, "thread jthread", "new", anything(Invokes)},
      {Std, Containers, "emplace*", keeps(Constructs)},
      {Std,
       "map multimap set multiset unordered_map unordered_set queue stack "
       "priority_queue forward_list variant",
       "emplace*", anything(Constructs)},
      {Std, Containers, "data size", serving(Purpose::Bookkeeping, keeps())},
      {Std, Containers, "*", keeps()},
      {Std, "basic_ostream", "write", borrows(UsesBytes, First, 0, Second)},
      {Std, "basic_istream", "read", borrows(UsesBytes, First, First, Second)},
      {Std, "steady_clock system_clock high_resolution_clock", "now",
       serving(Purpose::Clock, keeps())},
      {Std,
       "basic_ostream steady_clock system_clock duration time_point "
       "mersenne_twister_engine linear_congruential_engine "
       "uniform_int_distribution uniform_real_distribution normal_distribution",
       "*", keeps()},
      {"std cuda",
       "atomic atomic_ref atomic_flag __atomic_base __atomic_float "
       "__atomic_ref "
       "__atomic_common __atomic_arithmetic __atomic_bitwise __atomic_pointer "
       "__atomic_impl __atomic_ref_impl",
       "*", anything(Atomic)},
      {"std cuda", "", "atomic_*", anything(Atomic)},
      {Std, "lock_guard unique_lock scoped_lock shared_lock", "*",
       anything(Synchronises)},
      {"std cuda",
       "mutex recursive_mutex timed_mutex shared_mutex condition_variable "
       "condition_variable_any thread jthread barrier __barrier_base latch "
       "__basic_future",
       "lock unlock wait join arrive_and_wait", anything(Synchronises)},
  };
}

static std::vector<ContractRow> cudaRows() {
  const Contract Allocation =
      word(Op::Allocate, borrows(AllocatesInto, First, 0, Second));
  const Contract Release = word(Op::Release, borrows(Releases, First));
  const Contract Copies = borrows(MovesBytes, First | Second, First, Third);
  const Contract Fills =
      word(Op::Fill, borrows(MovesBytes, First, First, Third));
  const Contract Hint{Op::Opaque, Effect::Unrelated, 0, MovesBytes, First, 0,
                      Second};
  return {
      {"::", "", "cudaMalloc", queued(onDevice(Allocation))},
      {"::", "", "cudaMallocAsync", queued(onDevice(Allocation), Third)},
      {"::", "", "cudaMallocManaged cudaMallocHost cudaHostAlloc",
       queued(Allocation)},
      {"::", "", "cudaHostRegister", keeps(Unknown, PinsMemory)},
      {"::", "", "__nv_aligned_device_malloc",
       effect(Effect::Operands, ReturnsBlock)},
      {"::", "", "cudaFree cudaFreeHost", queued(Release)},
      {"::", "", "cudaFreeAsync", queued(Release, Second)},
      {"::", "", "cudaMemcpy", queued(word(Op::Copy, Copies))},
      {"::", "", "cudaMemcpyAsync", queued(word(Op::Copy, Copies), Fifth)},
      {"::", "", "cudaMemcpyToSymbol",
       standingFor(CudaHeader, "copy_to_symbol", queued(Copies))},
      {"::", "", "cudaMemcpyFromSymbol",
       standingFor(CudaHeader, "copy_from_symbol", queued(Copies))},
      {"::", "", "cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync",
       queued(keeps(), Sixth)},
      {"::", "", "cudaMemset", queued(Fills)},
      {"::", "", "cudaMemsetAsync", queued(Fills, Fourth)},
      {"::", "", "cudaMemPrefetchAsync cudaMemAdvise", queued(Hint)},
      {"::", "", "cudaDeviceSynchronize", queued(waits(Purpose::DeviceWait))},
      {"::", "", "cudaEventSynchronize", queued(waits(Purpose::EventWait))},
      {"::", "", "cudaStreamSynchronize",
       queued(waits(Purpose::QueueWait), First)},
      {"::", "", "cudaStreamCreate*", effect(Effect::Operands, MakesStream)},
      {"::", "", "cudaFuncSetAttribute cudaFuncSetCacheConfig",
       effect(Effect::Unrelated)},
      {"::", "", "cudaGetLastError cudaPeekAtLastError",
       serving(Purpose::ErrorQuery, borrows())},
      {"::", "",
       "cudaGetErrorString cudaGetErrorName cudaGetDevice cudaGetDeviceCount "
       "cudaGetDeviceProperties* cudaDeviceGetAttribute cudaEventRecord* "
       "nvtxRange* roctxRange*",
       serving(Purpose::Bookkeeping, borrows())},
      {"::", "",
       "cudaSetDevice cudaMemGetInfo cudaEventCreate* cudaEventDestroy "
       "cudaEventElapsedTime* cudaStreamDestroy cudaStreamWaitEvent "
       "cudaOccupancy* cudaFuncGetAttributes",
       serving(Purpose::DeviceState, borrows())},
      // Graphs and callbacks run work that was set up at another time.
      {"::", "",
       "cudaGraphLaunch cudaStreamBeginCapture* cudaStreamEndCapture "
       "cuGraphLaunch cuStreamBeginCapture* cuStreamEndCapture",
       effect(Effect::Replay, Keeps | UsesGraph)},
      {"::", "",
       "cudaLaunchHostFunc cudaStreamAddCallback cuLaunchHostFunc "
       "cuStreamAddCallback",
       effect(Effect::Replay, Keeps)},
      // A node's parameters hold the kernel and the addresses of its arguments.
      {"::", "",
       "cudaGraphKernelNodeGetParams cudaGraphKernelNodeSetParams "
       "cudaGraphExecKernelNodeSetParams cudaGraphNodeGetParams "
       "cudaGraphNodeSetParams cudaGraphExecNodeSetParams "
       "cudaGraphKernelNodeSetParam cudaGraphKernelNodeUpdatesApply "
       "cuGraphKernelNodeGetParams* cuGraphKernelNodeSetParams* "
       "cuGraphExecKernelNodeSetParams* cuGraphNodeSetParams "
       "cuGraphExecNodeSetParams",
       effect(Effect::Replay, Keeps | UsesGraph | RebindsLaunches)},

      {"::", "", "__syncthreads", word(Op::Barrier, waits())},
      {"::", "", "__syncwarp", waits(Purpose::Collective)},
      {"::", "", "__threadfence*", waits(Purpose::MemoryFence)},
      {"::", "",
       "__shfl* __ballot* __any __any_sync __all __all_sync __uni_sync "
       "__activemask __match_* __reduce_*",
       serving(Purpose::Collective, keeps())},
      {"nvcuda", "", "load_matrix_sync store_matrix_sync mma_sync",
       serving(Purpose::Collective, keeps())},
      {"::", "", "__funnelshift_*", serving(Purpose::Local, keeps())},
      {"cooperative_groups", "", "this_thread_block",
       serving(Purpose::Local, keeps())},
      {"::", "", "__syncthreads_*", borrows(Synchronises)},
      {"::", "",
       "atomicAdd* atomicSub* atomicExch* atomicMin* atomicMax* atomicInc* "
       "atomicDec* atomicCAS* atomicAnd* atomicOr* atomicXor* unsafeAtomicAdd "
       "safeAtomicAdd",
       word(Op::Atomic, keeps(Atomic))},
      {"::", "", "__ldg __ldcg __ldca __ldcs curand_*",
       serving(Purpose::Local, borrows(OneObject))},
      {"cooperative_groups", "", "sync", keeps(Synchronises)},
      {"cooperative_groups",
       "thread_block grid_group thread_group coalesced_group "
       "thread_block_tile __single_warp_thread_block_tile "
       "thread_block_tile_base",
       "sync", keeps(Synchronises)},
      {"cooperative_groups", "", "*", keeps()},
      {"cooperative_groups",
       "thread_block grid_group thread_group coalesced_group "
       "thread_block_tile __single_warp_thread_block_tile "
       "thread_block_tile_base",
       "*", keeps()},
      {"::", "dim3", "*", serving(Purpose::Local, borrows())},

      {"cub hipcub", "DeviceScan", "InclusiveSum ExclusiveSum",
       effect(Effect::Scan, Keeps)},
      {"cub hipcub", "BlockScan BlockReduce WarpScan WarpReduce", "*", keeps()},
      {"thrust", "", "inclusive_scan exclusive_scan",
       effect(Effect::Scan, Keeps | Throws)},
      {"thrust", "", "raw_pointer_cast device_pointer_cast", keeps(Unwraps)},
      {"thrust", "", "operator", keeps(Transparent)},
      {"thrust", "", "copy",
       standingFor(CudaHeader, "transfer_range", keeps(Algorithm))},
      {"thrust", "vector_base device_vector host_vector device_ptr", "*",
       keeps()},
  };
}

static std::vector<ContractRow> kokkosRows() {
  return {
      {"Kokkos desul", "", "atomic_*", word(Op::Atomic, keeps(Atomic))},
      {"Kokkos", "", "fence", waits(Purpose::DeviceWait)},
      {"Kokkos", "Serial OpenMP Threads Cuda HIP SYCL HPX", "fence",
       waits(Purpose::QueueWait)},
      {"Kokkos", "Timer", "*", serving(Purpose::Clock, keeps())},
      {"Kokkos",
       "HostThreadTeamMember CudaTeamMember HIPTeamMember "
       "ThreadsExecTeamMember",
       "team_barrier", word(Op::Barrier, waits())},
      {"Kokkos", "",
       "deep_copy create_mirror create_mirror_view create_mirror_view_and_copy "
       "resize realloc subview",
       standingFor(KokkosHeader, "", keeps(OnContainers))},
      {"Kokkos", "", "abort host_abort", effect(Effect::Trap)},
      {"Kokkos", "", "printf", effect(Effect::Print)},
      {"Kokkos", "", "push_finalize_hook", effect(Effect::Any, Keeps)},
      {"Kokkos", "",
       "view_alloc view_wrap make_pair PerTeam PerThread TeamThreadRange "
       "TeamVectorRange ThreadVectorRange pushRegion popRegion memory_fence",
       keeps()},
      {"Kokkos",
       "View Array pair Serial OpenMP Threads Cuda HIP HostSpace CudaSpace "
       "HIPSpace "
       "RangePolicy TeamPolicy TeamPolicyInternal MDRangePolicy "
       "ViewAllocateWithoutInitializing ViewCtorProp AUTO_t ALL_t Sum Prod Min "
       "Max HostThreadTeamMember CudaTeamMember HIPTeamMember "
       "ThreadsExecTeamMember",
       "*", keeps()},
  };
}

static std::vector<ContractRow> alpakaRows() {
  return {
      {"alpaka", "", "wait", waits(Purpose::QueueWait)},
      {"alpaka", "", "syncBlockThreads", word(Op::Barrier, waits())},
      {"alpaka", "", "atomic*", keeps(Atomic)},
      {"alpaka", "", "enqueue", effect(Effect::Replay, Keeps | Throws)},
      {"alpaka", "",
       "operator memcpy memset fill getPtrNative getDev getDevByIdx getExtent* "
       "mapIdx createView createSubView allocBuf allocAsyncBuf",
       keeps()},
      {"alpaka", "Vec WorkDivMembers", "*", keeps()},
  };
}

static std::vector<ContractRow> rajaRows() {
  return {
      {"RAJA", "",
       "atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor "
       "atomicInc atomicDec atomicExchange atomicCAS",
       word(Op::Atomic, keeps(Atomic))},
      {"RAJA", "", "synchronize", waits(Purpose::DeviceWait)},
      {"camp", "Cuda Hip Host", "wait", waits(Purpose::QueueWait)},
      {"RAJA camp", "",
       "make_tuple make_permuted_layout make_offset_layout "
       "make_permuted_offset_layout",
       keeps()},
      {"RAJA",
       "ViewBase LayoutBase_impl OffsetLayout OffsetLayout_impl "
       "TypedRangeSegment TypedRangeStrideSegment LaunchParams Teams Threads",
       "*", keeps()},
  };
}

static std::vector<ContractRow> amrexRows() {
  return {
      {"amrex", "", "synchronize streamSynchronizeAll",
       waits(Purpose::DeviceWait)},
      {"amrex", "", "streamSynchronize", waits(Purpose::QueueWait)},
      {"amrex", "", "Abort Assert",
       effect(Effect::Trap, Throws | RunsExitHandlers)},
      {"amrex", "", "ignore_unused", effect(Effect::Unrelated)},
      {"amrex", "", "lbound ubound length", keeps()},
      {"amrex",
       "Array4 GpuArray Array1D Array2D Array3D Box BoxND IntVect IntVectND "
       "RealVect GeometryData GpuTuple",
       "*", keeps()},
  };
}

std::vector<ContractRow> contractRows() {
  std::vector<ContractRow> All;
  for (const auto &Rows : {cRows(), standardRows(), cudaRows(), kokkosRows(),
                           alpakaRows(), rajaRows(), amrexRows()})
    append_range(All, Rows);
  return All;
}

const StringRef MathematicalHeaders =
    "math.h mathcalls.h cmath std_abs.h complex cuComplex.h math_functions.h "
    "math_functions.hpp __clang_cuda_math.h __clang_cuda_cmath.h "
    "__clang_cuda_math_forward_declares.h __clang_cuda_device_functions.h "
    "__clang_cuda_libdevice_declares.h Kokkos_MathematicalFunctions.hpp "
    "Kokkos_Complex.hpp __clang_hip_math.h __clang_hip_cmath.h "
    "__clang_hip_libdevice_declares.h amd_math_functions.h amd_hip_complex.h";

const StringRef SelfContainedHeaders =
    "stdio.h stdlib.h time.h __clang_cuda_intrinsics.h "
    "__clang_cuda_runtime_wrapper.h __clang_hip_runtime_wrapper.h "
    "amd_device_functions.h";
const StringRef ThreadLocalHeaders =
    "string.h ctype.h limits algorithm "
    "device_functions.h device_functions.hpp sm_20_intrinsics.h "
    "sm_20_intrinsics.hpp sm_61_intrinsics.h sm_61_intrinsics.hpp "
    "vector_types.h vector_functions.h vector_functions.hpp cuda_fp16.h "
    "cuda_fp16.hpp cuda_bf16.h cuda_bf16.hpp curand_kernel.h mma.h mma.hpp "
    "amd_hip_vector_types.h amd_hip_fp16.h amd_hip_bf16.h";

} // namespace kerf
