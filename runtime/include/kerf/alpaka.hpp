// Scans in alpaka's queues for CUDA and for CPUs, from alpaka 0.6 on.
#pragma once

#include "scan.hpp"

#include <alpaka/alpaka.hpp>

#include "detail/hide_macros.hpp"

namespace kerf::detail {

template <class Queue>
struct scanner<Queue, std::enable_if_t<
                          std::is_same_v<alpaka::Dev<Queue>, alpaka::DevCpu>>> {
  // A queue is a handle, and its copy is the same queue.
  template <class Job>
  static void run(Queue queue, const Job &job, std::size_t n) {
    alpaka::enqueue(queue,
                    [job, n] { detail::scan(seq, job, none_if_negative(n)); });
  }
};

#if defined(ALPAKA_ACC_GPU_CUDA_ENABLED) && defined(__CUDACC__)
template <class Queue>
struct scanner<
    Queue,
    std::enable_if_t<std::is_same_v<alpaka::Dev<Queue>, alpaka::DevCudaRt>>> {
  template <class Job>
  static void run(const Queue &queue, const Job &job, std::size_t n) {
#if ALPAKA_VERSION_MAJOR > 0 || ALPAKA_VERSION_MINOR >= 9
    const int device = alpaka::getNativeHandle(alpaka::getDev(queue));
    const cudaStream_t stream = alpaka::getNativeHandle(queue);
#else
    const int device = alpaka::getDev(queue).m_iDevice;
    const cudaStream_t stream = queue.m_spQueueImpl->m_UniformCudaHipQueue;
#endif
    check(cudaSetDevice(device), "select the device");
    detail::scan(kept_workspace(stream), job, n);
    if constexpr (std::is_same_v<Queue, alpaka::QueueCudaRtBlocking>)
      alpaka::wait(queue);
  }
};
#endif

} // namespace kerf::detail

#include "detail/restore_macros.hpp"
