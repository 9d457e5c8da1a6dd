// Writes to `__constant__` variables that the host keeps track of.
#pragma once

#include "choice.hpp"
#include "table.hpp"

#include <cstdint>
#include <cuda_runtime.h>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace kerf {
namespace detail {

inline bool is_capturing(cudaStream_t stream) {
  auto status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &status) != cudaSuccess ||
         status != cudaStreamCaptureStatusNone;
}

/// Whether a copy from there has the bytes that the host sees now. An
/// asynchronous one reads pinned memory later.
inline bool is_read_now(const void *from, bool is_async) {
  cudaPointerAttributes where{};
  return cudaPointerGetAttributes(&where, from) == cudaSuccess &&
         (where.type == cudaMemoryTypeUnregistered ||
          (where.type == cudaMemoryTypeHost && !is_async));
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
    cudaGetDevice(&device);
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
cudaError_t require_symbol(const T &symbol, const void *from, std::size_t bytes,
                           std::size_t offset) {
  if (offset > sizeof(T) || bytes > sizeof(T) - offset)
    return cudaErrorInvalidValue;
  using element = std::remove_all_extents_t<T>;
  std::vector<char> fixed(sizeof(T));
  cudaError_t status = cudaMemcpyFromSymbol(fixed.data(), symbol, sizeof(T));
  std::vector<char> given = fixed;
  if (status == cudaSuccess)
    status = cudaMemcpy(given.data() + offset, from, bytes, cudaMemcpyDefault);
  if (status == cudaSuccess)
    require_bytes(reinterpret_cast<const element *>(fixed.data()), given.data(),
                  sizeof(T));
  return status;
}

} // namespace detail

/// `cudaMemcpyToSymbol`, after which `written` knows the value.
template <class T>
cudaError_t write_symbol(const T &symbol, const void *from, std::size_t bytes,
                         std::size_t offset = 0,
                         cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  const void *address = detail::symbol_address(symbol);
  const cudaError_t status =
      cudaMemcpyToSymbol(address, from, bytes, offset, kind);
  if (status == cudaSuccess)
    detail::symbol_log::instance().write(
        address, offset, detail::is_read_now(from, false) ? from : nullptr,
        bytes);
  return status;
}

/// The same for `cudaMemcpyToSymbolAsync`.
template <class T>
cudaError_t write_symbol_async(const T &symbol, const void *from,
                               std::size_t bytes, std::size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                               cudaStream_t stream = nullptr) {
  const void *address = detail::symbol_address(symbol);
  const cudaError_t status =
      cudaMemcpyToSymbolAsync(address, from, bytes, offset, kind, stream);
  auto &log = detail::symbol_log::instance();
  if (status == cudaSuccess && detail::is_capturing(stream))
    log.give_up(address);
  else if (status == cudaSuccess)
    log.write(address, offset, detail::is_read_now(from, true) ? from : nullptr,
              bytes);
  return status;
}

/// The value that a launch on `stream` will find in a `__constant__` variable,
/// or in a part of one, if the host knows it. A graph's launch may find any.
template <class T>
std::optional<T> written(const T &variable, cudaStream_t stream) {
  T value{};
  if (detail::symbol_log::instance().read(&variable, &value, sizeof(T)) &&
      !detail::is_capturing(stream))
    return value;
  return std::nullopt;
}

/// `cudaMemcpyToSymbol` for a table that some builds hard-code: see table.hpp.
template <class T>
cudaError_t
set_symbol(T &symbol, const void *from, std::size_t bytes,
           std::size_t offset = 0,
           [[maybe_unused]] cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  if constexpr (std::is_const_v<T>)
    return detail::require_symbol<std::remove_const_t<T>>(symbol, from, bytes,
                                                          offset);
  else
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}

/// The same for `cudaMemcpyToSymbolAsync`. The check waits for the stream.
template <class T>
cudaError_t set_symbol_async(T &symbol, const void *from, std::size_t bytes,
                             std::size_t offset = 0,
                             cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                             cudaStream_t stream = nullptr) {
  if constexpr (std::is_const_v<T>) {
    const cudaError_t status = cudaStreamSynchronize(stream);
    return status == cudaSuccess ? set_symbol(symbol, from, bytes, offset, kind)
                                 : status;
  } else {
    return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream);
  }
}

} // namespace kerf
