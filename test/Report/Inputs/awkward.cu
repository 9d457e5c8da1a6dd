/* é 😀 */ __device__ __noinline__ float twice(float x) { return 2 * x; } // </pre><script>document.title = "run"</script>

__global__ void scale(float *values, int count, int period) { // {{project}} &amp;
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    values[i] = twice(values[i % period]);
}

int main(int count, char **) { scale<<<1, 64>>>(nullptr, count, 7); }
