// Buffers of the device, with known contents and a printed hash.
#pragma once

#include <cstdio>
#include <cstdlib>

template <class T> void upload(T *Data, int Count) {
  T *Copy = static_cast<T *>(std::malloc(Count * sizeof(T)));
  for (int I = 0; I != Count; ++I)
    Copy[I] = static_cast<T>(1 + I * 7 % 11);
  cudaMemcpy(Data, Copy, Count * sizeof(T), cudaMemcpyHostToDevice);
  std::free(Copy);
}

template <class T> void show(const T *Data, int Count) {
  T *Copy = static_cast<T *>(std::malloc(Count * sizeof(T)));
  cudaMemcpy(Copy, Data, Count * sizeof(T), cudaMemcpyDeviceToHost);
  unsigned long long Hash = 0;
  for (int I = 0; I != Count; ++I)
    Hash = Hash * 31 + static_cast<long long>(Copy[I]);
  std::printf("%llx\n", Hash);
  std::free(Copy);
}

#define BUFFER(Type, Name, Count) \
  Type *Name; \
  cudaMalloc(&Name, (Count) * sizeof(Type)); \
  upload(Name, Count)
