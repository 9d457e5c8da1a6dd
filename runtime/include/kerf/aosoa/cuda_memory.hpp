// CUDA's or HIP's memory functions for views, under their own names and with
// their own arguments, as allocate.hpp has the C library's. They return its
// error codes.
#pragma once

#include "../detail/cuda_api.hpp"
#include "../detail/memory.hpp"
#include "allocate.hpp"
#include "array.hpp"
#include "segments.hpp"

namespace kerf {
namespace detail {

template <class T, std::size_t Lanes, class Allocate>
gpu_status allocate_with(view<T, Lanes> *first, std::size_t bytes,
                         const Allocate &allocate) {
  const std::size_t n = bytes / sizeof(T);
  void *memory = nullptr;
  using made = view<T, definite_lanes<Lanes>>;
  const gpu_status code = allocate(&memory, made::bytes_for(n));
  if (code == success)
    *first = made(memory, n);
  return code;
}

/// Copies in order with a stream, or as cudaMemcpy does if there is none.
class mover {
public:
  explicit mover(copy_kind kind) : kind_(kind) {}
  mover(copy_kind kind, stream_t stream)
      : kind_(kind), stream_(stream), queued_(true) {}

  template <class To, class From>
  gpu_status move(To to, From from, std::size_t n) {
    const auto in = as_const_view(as_view(from));
    const auto out = as_view(to);
    if (n == 0)
      return success;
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
      if (code_ == success)
        code_ = move(part);
    });
  }

  gpu_status move(segment part) const {
    if (part.rows == 1)
      return queued_ ? ::KERF_DETAIL_API(MemcpyAsync)(
                           part.to, part.from, part.bytes, kind_, stream_)
                     : ::KERF_DETAIL_API(Memcpy)(part.to, part.from, part.bytes,
                                                 kind_);
    const gpu_status code = ::KERF_DETAIL_API(Memcpy2DAsync)(
        part.to, part.pitch, part.from, part.pitch, part.bytes, part.rows,
        kind_, stream_);
    return queued_ || code != success
               ? code
               : ::KERF_DETAIL_API(StreamSynchronize)(stream_);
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
    kind_ = KERF_DETAIL_API(MemcpyDefault);
    move_in_step(in, n, received.first);
    wait();
    kerf::memcpy(converted.first, received.first, n * sizeof(T));
    move_in_step(as_const_view(converted.first), n, out);
    wait();
  }

  void wait() {
    if (queued_ && code_ == success)
      code_ = ::KERF_DETAIL_API(StreamSynchronize)(stream_);
  }

  copy_kind kind_;
  stream_t stream_ = nullptr;
  bool queued_ = false;
  gpu_status code_ = success;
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
gpu_status with_symbol(const Symbol &symbol, std::size_t offset,
                       const Use &use) {
  void *address = nullptr;
  const gpu_status code = ::KERF_DETAIL_API(GetSymbolAddress)(
      &address, static_cast<const void *>(__builtin_addressof(symbol)));
  const auto first = detail::elements_of(__builtin_addressof(symbol), address);
  return code != success
             ? code
             : use(first + count_in<pointee_t<decltype(first)>>(offset));
}

} // namespace detail

// NOLINTBEGIN(readability-identifier-naming)

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(Malloc)(view<T, Lanes> *first,
                                           std::size_t bytes) {
  return detail::allocate_with(first, bytes, [](void **to, std::size_t size) {
    return ::KERF_DETAIL_API(Malloc)(to, size);
  });
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(MallocManaged)(
    view<T, Lanes> *first, std::size_t bytes,
    unsigned flags = KERF_DETAIL_API(MemAttachGlobal)) {
  return detail::allocate_with(first, bytes, [&](void **to, std::size_t size) {
    return ::KERF_DETAIL_API(MallocManaged)(to, size, flags);
  });
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_HOST_ALLOC(view<T, Lanes> *first,
                                          std::size_t bytes,
                                          unsigned flags = 0) {
  return detail::allocate_with(first, bytes, [&](void **to, std::size_t size) {
    return ::KERF_DETAIL_HOST_ALLOC(to, size, flags);
  });
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(MallocHost)(view<T, Lanes> *first,
                                               std::size_t bytes,
                                               unsigned flags = 0) {
  return kerf::KERF_DETAIL_HOST_ALLOC(first, bytes, flags);
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(MallocAsync)(view<T, Lanes> *first,
                                                std::size_t bytes,
                                                stream_t stream) {
  return detail::allocate_with(first, bytes, [&](void **to, std::size_t size) {
    return ::KERF_DETAIL_API(MallocAsync)(to, size, stream);
  });
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(Free)(view<T, Lanes> first) {
  return ::KERF_DETAIL_API(Free)(detail::buffer_of(first));
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_HOST_FREE(view<T, Lanes> first) {
  return ::KERF_DETAIL_HOST_FREE(detail::buffer_of(first));
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(FreeAsync)(view<T, Lanes> first,
                                              stream_t stream) {
  return ::KERF_DETAIL_API(FreeAsync)(detail::buffer_of(first), stream);
}

/// Between two layouts, as to a plain struct, the elements pass through the
/// host, and the call waits for them.
template <class To, class From, detail::if_either_is_view<To, From> = 0>
detail::gpu_status KERF_DETAIL_API(Memcpy)(To to, From from, std::size_t bytes,
                                           detail::copy_kind kind) {
  return detail::mover(kind).move(
      to, from, detail::count_in<detail::pointee_t<To>>(bytes));
}

template <class To, class From, detail::if_either_is_view<To, From> = 0>
detail::gpu_status KERF_DETAIL_API(MemcpyAsync)(To to, From from,
                                                std::size_t bytes,
                                                detail::copy_kind kind,
                                                stream_t stream = nullptr) {
  return detail::mover(kind, stream)
      .move(to, from, detail::count_in<detail::pointee_t<To>>(bytes));
}

template <class Symbol, class From>
detail::gpu_status
copy_to_symbol(const Symbol &symbol, From from, std::size_t bytes,
               std::size_t offset = 0,
               detail::copy_kind kind = KERF_DETAIL_API(MemcpyHostToDevice)) {
  return detail::with_symbol(symbol, offset, [&](auto to) {
    return kerf::KERF_DETAIL_API(Memcpy)(detail::as_view(to), from, bytes,
                                         kind);
  });
}

template <class To, class Symbol>
detail::gpu_status
copy_from_symbol(To to, const Symbol &symbol, std::size_t bytes,
                 std::size_t offset = 0,
                 detail::copy_kind kind = KERF_DETAIL_API(MemcpyDeviceToHost)) {
  return detail::with_symbol(symbol, offset, [&](auto from) {
    return kerf::KERF_DETAIL_API(Memcpy)(to, detail::as_view(from), bytes,
                                         kind);
  });
}

template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(MemsetAsync)(view<T, Lanes> first, int value,
                                                std::size_t bytes,
                                                stream_t stream = nullptr) {
  detail::gpu_status code = detail::success;
  detail::for_each_segment(
      detail::as_const_view(first), detail::count_in<T>(bytes), first,
      [&](detail::segment part) {
        if (code == detail::success)
          code = part.rows == 1
                     ? ::KERF_DETAIL_API(MemsetAsync)(part.to, value,
                                                      part.bytes, stream)
                     : ::KERF_DETAIL_API(Memset2DAsync)(part.to, part.pitch,
                                                        value, part.bytes,
                                                        part.rows, stream);
      });
  return code;
}

/// It waits, as CUDA's does for memory that the host can read.
template <class T, std::size_t Lanes>
detail::gpu_status KERF_DETAIL_API(Memset)(view<T, Lanes> first, int value,
                                           std::size_t bytes) {
  const detail::gpu_status code =
      kerf::KERF_DETAIL_API(MemsetAsync)(first, value, bytes);
  return code != detail::success
             ? code
             : ::KERF_DETAIL_API(StreamSynchronize)(nullptr);
}

template <class T, std::size_t Lanes, class Place>
detail::gpu_status
KERF_DETAIL_API(MemAdvise)(view<T, Lanes> first, std::size_t bytes,
                           KERF_DETAIL_API(MemoryAdvise) advice, Place place) {
  return ::KERF_DETAIL_API(MemAdvise)(
      detail::buffer_of(first), detail::span_of(first, bytes), advice, place);
}

#if !defined(KERF_DETAIL_HIP) && CUDART_VERSION >= 13000
template <class T, std::size_t Lanes>
detail::gpu_status
KERF_DETAIL_API(MemPrefetchAsync)(view<T, Lanes> first, std::size_t bytes,
                                  KERF_DETAIL_API(MemLocation) place,
                                  unsigned flags, stream_t stream = nullptr) {
  return ::KERF_DETAIL_API(MemPrefetchAsync)(detail::buffer_of(first),
                                             detail::span_of(first, bytes),
                                             place, flags, stream);
}
#else
template <class T, std::size_t Lanes>
detail::gpu_status
KERF_DETAIL_API(MemPrefetchAsync)(view<T, Lanes> first, std::size_t bytes,
                                  int device, stream_t stream = nullptr) {
  return ::KERF_DETAIL_API(MemPrefetchAsync)(
      detail::buffer_of(first), detail::span_of(first, bytes), device, stream);
}
#endif

// NOLINTEND(readability-identifier-naming)

} // namespace kerf
