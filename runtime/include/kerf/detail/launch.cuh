// Launching kernels.
#pragma once

#include "cuda_api.hpp"
#include "utility.hpp"

#include <atomic>
#include <cstdint>

namespace kerf::detail {

struct launch_shape {
  std::size_t blocks;
  unsigned threads;
  std::size_t shared_bytes = 0;
  /// Lets the kernel start while the one before it in the stream drains. It
  /// must then call await_earlier_kernels() before it reads or writes.
  bool early = false;
};

/// Unlike <<<>>>, reports the error of this launch and of no earlier call.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), launch_shape shape, gpu where,
            std::common_type_t<Parameters>... arguments) {
  check_count(shape.blocks, INT32_MAX, "too many blocks for one launch");
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(shape.blocks)),
                                  dim3(shape.threads),
                                  shape.shared_bytes,
                                  where.stream,
                                  &early,
                                  shape.early ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

/// Returns once all earlier work in the stream is complete and visible.
__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Once every block has called this or ended, the next kernel may start early.
__device__ inline void give_way() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Whether await_earlier_kernels() really waits in the code that the current
/// device runs. A new card may be running code compiled for an old one.
template <auto Kernel> bool can_start_early(int device) {
  constexpr int max_devices = 64;
  static std::atomic<int> versions[max_devices];
  if (device >= max_devices)
    return false;
  if (versions[device] == 0) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, Kernel), "load a kernel");
    versions[device] = attributes.ptxVersion;
  }
  return versions[device] >= 90;
}

__device__ inline std::size_t grid_thread() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Task>
__global__ void task_kernel(std::size_t count, Task task) {
  if (const std::size_t k = grid_thread(); k < count)
    task(k);
}

template <class Task>
void run_tasks(gpu where, std::size_t count, const Task &task) {
  constexpr unsigned threads = 128;
  if (count != 0)
    launch(task_kernel<Task>, {divide_up(count, threads), threads}, where,
           count, task);
}

} // namespace kerf::detail
