// A heap that kernels, or the threads of a CPU, allocate from and free to.
#pragma once

#include "detail/hide_macros.hpp"

#include "heap/owner.hpp"
#include "heap/pool.hpp"

namespace kerf {

using host_heap = heap<host_memory>;
template <class T> using host_pool = pool<T, host_memory>;

#ifdef __CUDACC__
using device_heap = heap<device_memory>;
template <class T> using device_pool = pool<T, device_memory>;
#endif

} // namespace kerf

#include "detail/restore_macros.hpp"
