// CUDA's memory functions for views, under their own names and with their own
// arguments, as allocate.hpp has the C library's. They return CUDA's error
// codes.
#pragma once

#include "../detail/cuda_api.hpp"
#include "../detail/memory.hpp"
#include "allocate.hpp"
#include "array.hpp"
#include "segments.hpp"

namespace kerf {
namespace detail {

template <class T, std::size_t Lanes, class Allocate>
cudaError_t allocate_with(view<T, Lanes> *first, std::size_t bytes,
                          const Allocate &allocate) {
  const std::size_t n = bytes / sizeof(T);
  void *memory = nullptr;
  using made = view<T, definite_lanes<Lanes>>;
  const cudaError_t code = allocate(&memory, made::bytes_for(n));
  if (code == cudaSuccess)
    *first = made(memory, n);
  return code;
}

/// Copies in order with a stream, or as cudaMemcpy does if there is none.
class mover {
public:
  explicit mover(cudaMemcpyKind kind) : kind_(kind) {}
  mover(cudaMemcpyKind kind, cudaStream_t stream)
      : kind_(kind), stream_(stream), queued_(true) {}

  template <class To, class From>
  cudaError_t move(To to, From from, std::size_t n) {
    const auto in = as_const_view(as_view(from));
    const auto out = as_view(to);
    if (n == 0)
      return cudaSuccess;
    if (in_step(in, out))
      move_in_step(in, n, out);
    else
      convert_on_host(in, n, out);
    return code_;
  }

private:
  template <class In, class Out>
  void move_in_step(In in, std::size_t n, Out out) {
    for_each_segment(in, n, out, [this](segment part) {
      if (code_ == cudaSuccess)
        code_ = move(part);
    });
  }

  cudaError_t move(segment part) const {
    if (part.rows == 1)
      return queued_ ? ::cudaMemcpyAsync(part.to, part.from, part.bytes, kind_,
                                         stream_)
                     : ::cudaMemcpy(part.to, part.from, part.bytes, kind_);
    const cudaError_t code =
        ::cudaMemcpy2DAsync(part.to, part.pitch, part.from, part.pitch,
                            part.bytes, part.rows, kind_, stream_);
    return queued_ || code != cudaSuccess ? code
                                          : ::cudaStreamSynchronize(stream_);
  }

  /// Room on the host for n elements that are in step with a view.
  template <class T, std::size_t Lanes> struct staging {
    staging(location<Lanes> like, std::size_t n) {
      if constexpr (row_length<Lanes> != 0) {
        like.lane %= row_length<Lanes>;
        n += like.lane;
        const std::size_t column = like.lane;
        like = location<Lanes>::of(nullptr, n);
        like.lane = column;
        n = padded_count<Lanes>(n);
      } else {
        like.lane = 0;
        if constexpr (Lanes == soa || Lanes == any_lanes)
          if (like.lane_mask() == SIZE_MAX)
            like.width = n;
        n = divide_up(n, like.width) * like.width;
      }
      memory.reset(host_memory::allocate(n * sizeof(T)));
      like.block = static_cast<unsigned char *>(memory.get());
      first = access::make<view<T, Lanes>>(like);
    }

    buffer<host_memory> memory;
    view<T, Lanes> first;
  };

  template <class T, std::size_t From, std::size_t To>
  void convert_on_host(view<const T, From> in, std::size_t n, view<T, To> out) {
    const staging<T, From> received(access::location(in), n);
    const staging<T, To> converted(access::location(out), n);
    kind_ = cudaMemcpyDefault;
    move_in_step(in, n, received.first);
    wait();
    kerf::memcpy(converted.first, received.first, n * sizeof(T));
    move_in_step(as_const_view(converted.first), n, out);
    wait();
  }

  void wait() {
    if (queued_ && code_ == cudaSuccess)
      code_ = ::cudaStreamSynchronize(stream_);
  }

  cudaMemcpyKind kind_;
  cudaStream_t stream_ = nullptr;
  bool queued_ = false;
  cudaError_t code_ = cudaSuccess;
};

template <class Pointer>
using pointee_t =
    typename decltype(as_view(std::declval<Pointer>()))::value_type;

/// The bytes, from its buffer on, in which the elements lie that `bytes` cover.
template <class T, std::size_t Lanes>
std::size_t span_of(view<T, Lanes> first, std::size_t bytes) {
  const location<Lanes> at = access::location(first);
  const std::size_t block =
      at.width * greater<std::size_t>(row_length<Lanes>, 1);
  return divide_up(at.lane + bytes / sizeof(T), block) * block * sizeof(T);
}

/// The elements of a __device__ or __constant__ variable.
template <class T, std::size_t Length, std::size_t Lanes>
view<T, Lanes> elements_of(const array<T, Length, Lanes> *, void *address) {
  return {address, Length};
}
template <class T>
std::remove_all_extents_t<T> *elements_of(const T *, void *address) {
  return static_cast<std::remove_all_extents_t<T> *>(address);
}

template <class Symbol, class Use>
cudaError_t with_symbol(const Symbol &symbol, std::size_t offset,
                        const Use &use) {
  void *address = nullptr;
  const cudaError_t code = ::cudaGetSymbolAddress(
      &address, static_cast<const void *>(__builtin_addressof(symbol)));
  const auto first = detail::elements_of(__builtin_addressof(symbol), address);
  return code != cudaSuccess
             ? code
             : use(first + count_in<pointee_t<decltype(first)>>(offset));
}

} // namespace detail

// NOLINTBEGIN(readability-identifier-naming)

template <class T, std::size_t Lanes>
cudaError_t cudaMalloc(view<T, Lanes> *first, std::size_t bytes) {
  return detail::allocate_with(first, bytes, [](void **to, std::size_t size) {
    return ::cudaMalloc(to, size);
  });
}

template <class T, std::size_t Lanes>
cudaError_t cudaMallocManaged(view<T, Lanes> *first, std::size_t bytes,
                              unsigned flags = cudaMemAttachGlobal) {
  return detail::allocate_with(first, bytes, [&](void **to, std::size_t size) {
    return ::cudaMallocManaged(to, size, flags);
  });
}

template <class T, std::size_t Lanes>
cudaError_t cudaHostAlloc(view<T, Lanes> *first, std::size_t bytes,
                          unsigned flags) {
  return detail::allocate_with(first, bytes, [&](void **to, std::size_t size) {
    return ::cudaHostAlloc(to, size, flags);
  });
}

template <class T, std::size_t Lanes>
cudaError_t cudaMallocHost(view<T, Lanes> *first, std::size_t bytes,
                           unsigned flags = 0) {
  return kerf::cudaHostAlloc(first, bytes, flags);
}

template <class T, std::size_t Lanes>
cudaError_t cudaMallocAsync(view<T, Lanes> *first, std::size_t bytes,
                            cudaStream_t stream) {
  return detail::allocate_with(first, bytes, [&](void **to, std::size_t size) {
    return ::cudaMallocAsync(to, size, stream);
  });
}

template <class T, std::size_t Lanes>
cudaError_t cudaFree(view<T, Lanes> first) {
  return ::cudaFree(detail::buffer_of(first));
}

template <class T, std::size_t Lanes>
cudaError_t cudaFreeHost(view<T, Lanes> first) {
  return ::cudaFreeHost(detail::buffer_of(first));
}

template <class T, std::size_t Lanes>
cudaError_t cudaFreeAsync(view<T, Lanes> first, cudaStream_t stream) {
  return ::cudaFreeAsync(detail::buffer_of(first), stream);
}

/// Between two layouts, as to a plain struct, the elements pass through the
/// host, and the call waits for them.
template <class To, class From, detail::if_either_is_view<To, From> = 0>
cudaError_t cudaMemcpy(To to, From from, std::size_t bytes,
                       cudaMemcpyKind kind) {
  return detail::mover(kind).move(
      to, from, detail::count_in<detail::pointee_t<To>>(bytes));
}

template <class To, class From, detail::if_either_is_view<To, From> = 0>
cudaError_t cudaMemcpyAsync(To to, From from, std::size_t bytes,
                            cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr) {
  return detail::mover(kind, stream)
      .move(to, from, detail::count_in<detail::pointee_t<To>>(bytes));
}

template <class Symbol, class From>
cudaError_t copy_to_symbol(const Symbol &symbol, From from, std::size_t bytes,
                           std::size_t offset = 0,
                           cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return detail::with_symbol(symbol, offset, [&](auto to) {
    return kerf::cudaMemcpy(detail::as_view(to), from, bytes, kind);
  });
}

template <class To, class Symbol>
cudaError_t copy_from_symbol(To to, const Symbol &symbol, std::size_t bytes,
                             std::size_t offset = 0,
                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return detail::with_symbol(symbol, offset, [&](auto from) {
    return kerf::cudaMemcpy(to, detail::as_view(from), bytes, kind);
  });
}

template <class T, std::size_t Lanes>
cudaError_t cudaMemsetAsync(view<T, Lanes> first, int value, std::size_t bytes,
                            cudaStream_t stream = nullptr) {
  cudaError_t code = cudaSuccess;
  detail::for_each_segment(
      detail::as_const_view(first), detail::count_in<T>(bytes), first,
      [&](detail::segment part) {
        if (code == cudaSuccess)
          code = part.rows == 1
                     ? ::cudaMemsetAsync(part.to, value, part.bytes, stream)
                     : ::cudaMemset2DAsync(part.to, part.pitch, value,
                                           part.bytes, part.rows, stream);
      });
  return code;
}

/// It waits, as CUDA's does for memory that the host can read.
template <class T, std::size_t Lanes>
cudaError_t cudaMemset(view<T, Lanes> first, int value, std::size_t bytes) {
  const cudaError_t code = kerf::cudaMemsetAsync(first, value, bytes);
  return code != cudaSuccess ? code : ::cudaStreamSynchronize(nullptr);
}

template <class T, std::size_t Lanes, class Place>
cudaError_t cudaMemAdvise(view<T, Lanes> first, std::size_t bytes,
                          cudaMemoryAdvise advice, Place place) {
  return ::cudaMemAdvise(detail::buffer_of(first),
                         detail::span_of(first, bytes), advice, place);
}

#if CUDART_VERSION >= 13000
template <class T, std::size_t Lanes>
cudaError_t cudaMemPrefetchAsync(view<T, Lanes> first, std::size_t bytes,
                                 cudaMemLocation place, unsigned flags,
                                 cudaStream_t stream = nullptr) {
  return ::cudaMemPrefetchAsync(detail::buffer_of(first),
                                detail::span_of(first, bytes), place, flags,
                                stream);
}
#else
template <class T, std::size_t Lanes>
cudaError_t cudaMemPrefetchAsync(view<T, Lanes> first, std::size_t bytes,
                                 int device, cudaStream_t stream = nullptr) {
  return ::cudaMemPrefetchAsync(detail::buffer_of(first),
                                detail::span_of(first, bytes), device, stream);
}
#endif

// NOLINTEND(readability-identifier-naming)

} // namespace kerf
