// What a stride costs when each thread uses all of its row, or one number of
// it. kerf-strided-access takes its limit for advice from this.

#include "Device.h"
#include "Measure.h"

constexpr std::size_t floats = std::size_t{3} << 26;

template <int Row, int Used, bool Strided, bool Writes>
__global__ void touch(float *table, float *sums) {
  const std::size_t i = thread_index();
  float sum = 0;
  for (int k = 0; k < Used; ++k) {
    float &element = table[Strided ? i * Row + k : k * (floats / Row) + i];
    if (Writes)
      element = static_cast<float>(i + k);
    else
      sum += element;
  }
  if (!Writes)
    sums[i] = sum;
}

template <int Row, int Used, bool Writes>
std::string slowdown(float *table, float *sums) {
  const unsigned blocks = blocks_for(floats / Row);
  const std::vector<double> times = race(
      {[=] { touch<Row, Used, false, Writes><<<blocks, 128>>>(table, sums); },
       [=] { touch<Row, Used, true, Writes><<<blocks, 128>>>(table, sums); }},
      await_device);
  return speedup(times[0], times[1]);
}

template <int... Rows> void measure(float *table, float *sums) {
  (row({std::to_string(Rows * sizeof(float)),
        slowdown<Rows, Rows, false>(table, sums),
        slowdown<Rows, Rows, true>(table, sums),
        slowdown<Rows, 1, false>(table, sums),
        slowdown<Rows, 1, true>(table, sums)}),
   ...);
}

int main() {
  const Buffer<float> numbers(floats);
  const Buffer<float> sums(floats / 2);
  touch<1, 1, false, true>
      <<<blocks_for(floats), 128>>>(numbers.data(), nullptr);
  table("Time with a stride, as a multiple of that without",
        {"stride, bytes", "read all", "write all", "read one", "write one"});
  measure<2, 3, 4, 6, 8, 12, 16, 32, 64>(numbers.data(), sums.data());
}
