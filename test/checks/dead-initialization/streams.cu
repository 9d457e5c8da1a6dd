// A memset on the default stream also orders the other streams.
// RUN: %check_kerf %s %t --checks=kerf-dead-initialization

__global__ void ramp(int *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = i;
}

void onDefault(int *out, int n, cudaStream_t stream) {
  cudaMemset(out, 0, n * sizeof(int)); // expected-warning {{'out'}}
  ramp<<<1, 256, 0, stream>>>(out, n);
}
// FIXED-LABEL: void onDefault
// FIXED-NEXT: cudaStreamSynchronize(0);

void onItsOwn(int *out, int n, cudaStream_t stream) {
  cudaMemsetAsync(out, 0, n * sizeof(int), stream); // expected-warning {{'out'}}
  ramp<<<1, 256, 0, stream>>>(out, n);
}
// FIXED-LABEL: void onItsOwn
// FIXED-NEXT: ramp<<<
