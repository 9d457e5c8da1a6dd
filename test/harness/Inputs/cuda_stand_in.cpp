// CUDA's memory calls on the host's heap, so that ASan checks them with no GPU.

#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>

cudaError_t cudaMalloc(void **Pointer, size_t Bytes) {
  // CUDA's alignment, but the exact size, so that one byte too many is caught.
  if (posix_memalign(Pointer, 256, Bytes))
    return cudaErrorMemoryAllocation;
  // Device memory does not start zeroed.
  std::memset(*Pointer, 0xA5, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMallocManaged(void **Pointer, size_t Bytes, unsigned) {
  return cudaMalloc(Pointer, Bytes);
}

cudaError_t cudaMallocHost(void **Pointer, size_t Bytes) {
  return cudaMalloc(Pointer, Bytes);
}

cudaError_t cudaHostAlloc(void **Pointer, size_t Bytes, unsigned) {
  return cudaMalloc(Pointer, Bytes);
}

cudaError_t cudaMallocAsync(void **Pointer, size_t Bytes, cudaStream_t) {
  return cudaMalloc(Pointer, Bytes);
}

cudaError_t cudaFree(void *Pointer) {
  std::free(Pointer);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void *Pointer) { return cudaFree(Pointer); }

cudaError_t cudaFreeAsync(void *Pointer, cudaStream_t) {
  return cudaFree(Pointer);
}

cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes,
                       cudaMemcpyKind) {
  if (Bytes)
    std::memcpy(To, From, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Bytes,
                            cudaMemcpyKind Kind, cudaStream_t) {
  return cudaMemcpy(To, From, Bytes, Kind);
}

cudaError_t cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                         size_t FromPitch, size_t Width, size_t Height,
                         cudaMemcpyKind Kind) {
  if (Width > ToPitch || Width > FromPitch)
    return cudaErrorInvalidPitchValue;
  for (size_t Row = 0; Row < Height; ++Row)
    cudaMemcpy(static_cast<char *>(To) + Row * ToPitch,
               static_cast<const char *>(From) + Row * FromPitch, Width, Kind);
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                              size_t FromPitch, size_t Width, size_t Height,
                              cudaMemcpyKind Kind, cudaStream_t) {
  return cudaMemcpy2D(To, ToPitch, From, FromPitch, Width, Height, Kind);
}

cudaError_t cudaMemset(void *To, int Value, size_t Bytes) {
  if (Bytes)
    std::memset(To, Value, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *To, int Value, size_t Bytes, cudaStream_t) {
  return cudaMemset(To, Value, Bytes);
}

cudaError_t cudaMemset2D(void *To, size_t Pitch, int Value, size_t Width,
                         size_t Height) {
  if (Height > 1 && Width > Pitch)
    return cudaErrorInvalidValue;
  for (size_t Row = 0; Row < Height; ++Row)
    cudaMemset(static_cast<char *>(To) + Row * Pitch, Value, Width);
  return cudaSuccess;
}

cudaError_t cudaMemset2DAsync(void *To, size_t Pitch, int Value, size_t Width,
                              size_t Height, cudaStream_t) {
  return cudaMemset2D(To, Pitch, Value, Width, Height);
}

cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }

cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaGetDevice(int *Device) {
  *Device = 0;
  return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t Error) {
  return Error == cudaSuccess ? "no error" : "error in the CUDA stand-in";
}
