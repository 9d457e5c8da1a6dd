// Conversion to and from an array of structs on the GPU.
//
// A warp reads or writes neighbouring lanes well, and neighbouring structs
// badly. So the structs pass through shared memory, a contiguous tile at a
// time.
#pragma once

#include "../detail/bulk_load.cuh"
#include "../detail/launch.cuh"
#include "copy.hpp"

namespace kerf::detail {

inline constexpr std::size_t max_tile_bytes = 47 * 1024;

template <class T>
inline constexpr bool fits_tile = warp_size * sizeof(T) <= max_tile_bytes;

/// One block's structs, in shared memory.
template <class T> struct struct_tile {
  static constexpr unsigned threads =
      lesser<std::size_t>(max_tile_bytes / sizeof(T) / warp_size, 4) *
      warp_size;
  /// Small structs come several to a thread, to keep enough bytes in flight.
  static constexpr unsigned size =
      threads *
      greater<std::size_t>(128 / greater(sizeof(T), sizeof(chunk)), 1);

  /// The alignment that all its structs have, which allows wide accesses.
  struct alignas(greater(alignof(T),
                         common_alignment(sizeof(T), sizeof(chunk)))) slot {
    uninitialized<T> element;
  };

  alignas(slot) alignas(chunk) unsigned char bytes[size * sizeof(T)];

  __device__ slot &operator[](unsigned i) {
    return reinterpret_cast<slot *>(bytes)[i];
  }

  /// The bytes of `count` structs at `array` that can move in chunks.
  __device__ static unsigned bulk_bytes(const void *array, unsigned count) {
    const unsigned all = count * sizeof(T);
    return is_aligned(array, sizeof(chunk)) ? all - all % sizeof(chunk) : 0;
  }

  /// The widest word that every array of T is aligned to.
  struct alignas(lesser(alignof(T), sizeof(chunk))) word {
    unsigned char byte[lesser(alignof(T), sizeof(chunk))];
  };

  /// Copies the bytes from `first` to `last`, as a block.
  template <class Word>
  __device__ static void copy(void *__restrict__ to,
                              const void *__restrict__ from, unsigned first,
                              unsigned last) {
#pragma unroll 4
    for (unsigned i = first / sizeof(Word) + threadIdx.x;
         i < last / sizeof(Word); i += threads)
      static_cast<Word *>(to)[i] = static_cast<const Word *>(from)[i];
  }
};

template <class T, std::size_t Lanes>
__global__ void __launch_bounds__(struct_tile<T>::threads)
    split_kernel(const T *in, std::size_t n, view<T, Lanes> out) {
  using tile_type = struct_tile<T>;
  __shared__ tile_type tile;
  __shared__ bulk_load load;
  const std::size_t start = std::size_t{blockIdx.x} * tile_type::size;
  const unsigned count = lesser<std::size_t>(n - start, tile_type::size);
  in += start;

  const unsigned bulk = tile_type::bulk_bytes(in, count);
  if (bulk != 0 && threadIdx.x == 0)
    load.start(tile.bytes, in, bulk);
  __syncthreads();
  tile_type::template copy<typename tile_type::word>(tile.bytes, in, bulk,
                                                     count * sizeof(T));
  if (bulk != 0)
    load.finish(tile.bytes, in, bulk);
  __syncthreads();

  for (unsigned i = threadIdx.x; i < count; i += tile_type::threads) {
    const auto value = tile[i];
    copy_element<T>(location_of(value), access::location(out + start + i));
  }
}

template <class T, std::size_t Lanes>
__global__ void __launch_bounds__(struct_tile<T>::threads)
    join_kernel(view<const T, Lanes> in, std::size_t n, T *out) {
  using tile_type = struct_tile<T>;
  constexpr unsigned rounds = tile_type::size / tile_type::threads;
  __shared__ tile_type tile;
  const std::size_t start = std::size_t{blockIdx.x} * tile_type::size;
  const unsigned count = lesser<std::size_t>(n - start, tile_type::size);
  out += start;

  // With no branch between them, all of a thread's loads are in flight at once.
  typename tile_type::slot values[rounds];
#pragma unroll
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned i = round * tile_type::threads + threadIdx.x;
    copy_element<T>(access::location(in + start + lesser(i, count - 1)),
                    location_of(values[round]));
  }
#pragma unroll
  for (unsigned round = 0; round < rounds; ++round)
    tile[round * tile_type::threads + threadIdx.x] = values[round];
  __syncthreads();

  const unsigned bulk = tile_type::bulk_bytes(out, count);
  tile_type::template copy<chunk>(out, tile.bytes, 0, bulk);
  tile_type::template copy<typename tile_type::word>(out, tile.bytes, bulk,
                                                     count * sizeof(T));
}

template <> struct converter<gpu> {
  template <class T, std::size_t From, std::size_t To>
  static void copy(gpu where, view<const T, From> in, std::size_t n,
                   view<T, To> out) {
    static_assert(require_fields<T>());
    check_count(n, out.max_size(), "too many elements to copy");
    if (n == 0)
      return;
    if constexpr (!has_blocks<decltype(in)> || !has_blocks<decltype(out)>)
      elementwise_converter::copy(where, in, n, out);
    else if constexpr (From == aos && To == aos)
      check(::cudaMemcpyAsync(out.buffer(), in.buffer(), n * sizeof(T),
                              cudaMemcpyDefault, where.stream),
            "copy elements");
    else if constexpr (From == aos && fits_tile<T>)
      launch(split_kernel<T, To>, shape<T>(n), where,
             static_cast<const T *>(in.buffer()), n, out);
    else if constexpr (To == aos && fits_tile<T>)
      launch(join_kernel<T, From>, shape<T>(n), where, in, n,
             static_cast<T *>(out.buffer()));
    else
      elementwise_converter::copy(where, in, n, out);
  }

private:
  template <class T> static launch_shape shape(std::size_t n) {
    return {divide_up(n, struct_tile<T>::size), struct_tile<T>::threads};
  }
};

} // namespace kerf::detail
