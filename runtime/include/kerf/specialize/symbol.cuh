// Writes to `__constant__` variables that the host keeps track of.
#pragma once

#include "../detail/gpu_names.hpp"
#include "choice.hpp"
#include "table.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#ifdef KERF_DETAIL_HIP
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

namespace kerf {
namespace detail {

inline bool is_capturing(stream_t stream) {
  auto status = KERF_DETAIL_API(StreamCaptureStatusNone);
  return KERF_DETAIL_API(StreamIsCapturing)(stream, &status) != success ||
         status != KERF_DETAIL_API(StreamCaptureStatusNone);
}

/// Whether a copy from there has the bytes that the host sees now. An
/// asynchronous one reads pinned memory later.
inline bool is_read_now(const void *from, [[maybe_unused]] bool is_async) {
#ifdef KERF_DETAIL_HIP
  // Before ROCm 6 it fails for the host's plain memory, which it does not know.
  hipPointerAttribute_t where{};
  const gpu_status code = hipPointerGetAttributes(&where, from);
  if (code != success)
    static_cast<void>(hipGetLastError());
  return code == hipErrorInvalidValue ||
         (code == success && !where.devicePointer && !where.isManaged);
#else
  cudaPointerAttributes where{};
  return cudaPointerGetAttributes(&where, from) == cudaSuccess &&
         (where.type == cudaMemoryTypeUnregistered ||
          (where.type == cudaMemoryTypeHost && !is_async));
#endif
}

/// What was last written to each variable on each device. A variable goes by
/// the address of its shadow on the host, which holds nothing.
///
/// A reset of the device goes unnoticed. The id of the default stream would
/// show one, but asking for that id ends any capture of a graph.
class symbol_log {
public:
  static symbol_log &instance() {
    // Never destroyed, since a static object's destructor may launch a kernel.
    static auto *const log = new symbol_log;
    return *log;
  }

  /// A null `from` makes the bytes unknown.
  void write(const void *symbol, std::size_t offset, const void *from,
             std::size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    auto &known = variables_[key_of(symbol)].bytes;
    if (known.size() < offset + bytes)
      known.resize(offset + bytes);
    for (std::size_t i = 0; i < bytes; ++i)
      known[offset + i] =
          from ? std::optional(static_cast<const unsigned char *>(from)[i])
               : std::nullopt;
  }

  /// A graph may write the variable at any time from now on.
  void give_up(const void *symbol) {
    const std::lock_guard<std::mutex> lock(mutex_);
    variables_[key_of(symbol)].is_lost = true;
  }

  bool read(const void *part, void *to, std::size_t bytes) {
    const key wanted = key_of(part);
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto later = variables_.upper_bound(wanted);
    if (later == variables_.begin())
      return false;
    const auto &[start, found] = *std::prev(later);
    const std::size_t offset = wanted.second - start.second;
    if (start.first != wanted.first || found.is_lost ||
        offset + bytes > found.bytes.size())
      return false;
    for (std::size_t i = 0; i < bytes; ++i) {
      if (!found.bytes[offset + i])
        return false;
      static_cast<unsigned char *>(to)[i] = *found.bytes[offset + i];
    }
    return true;
  }

private:
  using key = std::pair<int, std::uintptr_t>;
  struct variable {
    std::vector<std::optional<unsigned char>> bytes;
    bool is_lost = false;
  };

  static key key_of(const void *address) {
    int device = 0;
    static_cast<void>(KERF_DETAIL_API(GetDevice)(&device));
    return {device, reinterpret_cast<std::uintptr_t>(address)};
  }

  std::mutex mutex_;
  std::map<key, variable> variables_;
};

/// The variable itself, or its address as CUDA's C interface takes it.
template <class T> const void *symbol_address(const T &symbol) {
  if constexpr (std::is_same_v<T, const void *>)
    return symbol;
  else
    return &symbol;
}

template <class T>
gpu_status require_symbol(const T &symbol, const void *from, std::size_t bytes,
                          std::size_t offset) {
  if (offset > sizeof(T) || bytes > sizeof(T) - offset)
    return KERF_DETAIL_API(ErrorInvalidValue);
  using element = std::remove_all_extents_t<T>;
  std::vector<char> fixed(sizeof(T));
  gpu_status status =
      KERF_DETAIL_API(MemcpyFromSymbol)(fixed.data(), symbol, sizeof(T));
  std::vector<char> given = fixed;
  if (status == success)
    status = KERF_DETAIL_API(Memcpy)(given.data() + offset, from, bytes,
                                     KERF_DETAIL_API(MemcpyDefault));
  if (status == success)
    require_bytes(reinterpret_cast<const element *>(fixed.data()), given.data(),
                  sizeof(T));
  return status;
}

} // namespace detail

/// `cudaMemcpyToSymbol`, after which `written` knows the value.
template <class T>
detail::gpu_status
write_symbol(const T &symbol, const void *from, std::size_t bytes,
             std::size_t offset = 0,
             detail::copy_kind kind = KERF_DETAIL_API(MemcpyHostToDevice)) {
  const void *address = detail::symbol_address(symbol);
  const detail::gpu_status status =
      KERF_DETAIL_API(MemcpyToSymbol)(address, from, bytes, offset, kind);
  if (status == detail::success)
    detail::symbol_log::instance().write(
        address, offset, detail::is_read_now(from, false) ? from : nullptr,
        bytes);
  return status;
}

/// The same for `cudaMemcpyToSymbolAsync`.
template <class T>
detail::gpu_status
write_symbol_async(const T &symbol, const void *from, std::size_t bytes,
                   std::size_t offset = 0,
                   detail::copy_kind kind = KERF_DETAIL_API(MemcpyHostToDevice),
                   stream_t stream = nullptr) {
  const void *address = detail::symbol_address(symbol);
  const detail::gpu_status status = KERF_DETAIL_API(MemcpyToSymbolAsync)(
      address, from, bytes, offset, kind, stream);
  auto &log = detail::symbol_log::instance();
  if (status == detail::success && detail::is_capturing(stream))
    log.give_up(address);
  else if (status == detail::success)
    log.write(address, offset, detail::is_read_now(from, true) ? from : nullptr,
              bytes);
  return status;
}

/// The value that a launch on `stream` will find in a `__constant__` variable,
/// or in a part of one, if the host knows it. A graph's launch may find any.
template <class T>
std::optional<T> written(const T &variable, stream_t stream) {
  T value{};
  if (detail::symbol_log::instance().read(&variable, &value, sizeof(T)) &&
      !detail::is_capturing(stream))
    return value;
  return std::nullopt;
}

/// `cudaMemcpyToSymbol` for a table that some builds hard-code: see table.hpp.
template <class T>
detail::gpu_status set_symbol(T &symbol, const void *from, std::size_t bytes,
                              std::size_t offset = 0,
                              [[maybe_unused]] detail::copy_kind kind =
                                  KERF_DETAIL_API(MemcpyHostToDevice)) {
  if constexpr (std::is_const_v<T>)
    return detail::require_symbol<std::remove_const_t<T>>(symbol, from, bytes,
                                                          offset);
  else
    return KERF_DETAIL_API(MemcpyToSymbol)(symbol, from, bytes, offset, kind);
}

/// The same for `cudaMemcpyToSymbolAsync`. The check waits for the stream.
template <class T>
detail::gpu_status
set_symbol_async(T &symbol, const void *from, std::size_t bytes,
                 std::size_t offset = 0,
                 detail::copy_kind kind = KERF_DETAIL_API(MemcpyHostToDevice),
                 stream_t stream = nullptr) {
  if constexpr (std::is_const_v<T>) {
    const detail::gpu_status status =
        KERF_DETAIL_API(StreamSynchronize)(stream);
    return status == detail::success
               ? set_symbol(symbol, from, bytes, offset, kind)
               : status;
  } else {
    return KERF_DETAIL_API(MemcpyToSymbolAsync)(symbol, from, bytes, offset,
                                                kind, stream);
  }
}

} // namespace kerf
