// The view against indexing by hand, and conversions, both against a copy.
#include "Device.h"
#include "Measure.h"
#include "Particle.h"

namespace {

struct Body {
  float position[3], velocity[3];
  float mass, charge;
};
KERF_FIELDS(Body, position, velocity, mass, charge);

struct Hit {
  double time;
  float position[3];
  std::uint16_t layer;
  std::uint8_t kind, flags;
};
KERF_FIELDS(Hit, time, position, layer, kind, flags);

template <std::size_t Lanes>
__global__ void through_view(kerf::view<Particle, Lanes> p, std::size_t n) {
  if (const std::size_t i = thread_index(); i < n)
    update(p[i]);
}

template <std::size_t Lanes>
__global__ void by_hand(double *all, std::size_t n) {
  if (const std::size_t i = thread_index(); i >= n)
    return;
  else if constexpr (Lanes == kerf::soa)
    update_by_hand(all, n, 0, i);
  else
    update_by_hand(all, Lanes, i / Lanes, i % Lanes);
}

template <std::size_t Lanes> void time_kernel() {
  // A multiple of every block, so that an SoA's stride is n.
  constexpr std::size_t n = 10'000'000;
  // The kernel moves each byte once, and a copy moves it twice.
  constexpr std::size_t half = n * sizeof(Particle) / 2;
  kerf::device_vector<Particle, Lanes> all(n);
  const auto p = all.data();
  const Buffer<char> spare(half);
  const Work view = [&] { through_view<<<blocks_for(n), 128>>>(p, n); };
  const Work hand = [&] {
    by_hand<Lanes>
        <<<blocks_for(n), 128>>>(static_cast<double *>(p.buffer()), n);
  };
  for (const Work &work : {view, hand})
    require(passes([&](int *wrong) {
              kerf::for_each_n(kerf::gpu(), p, n, Reset());
              work();
              kerf::for_each_n(kerf::gpu(), p, n, Verify{wrong});
            }),
            "kernel");
  const auto t =
      race({view, hand, [&] { device_copy(spare.data(), p.buffer(), half); }},
           await_device);
  row({layout_name(Lanes), number(t[0]), speedup(t[0], t[1]),
       share(t[0], t[2])});
}

__global__ void scramble(unsigned *words, std::size_t n) {
  if (const std::size_t i = thread_index(); i < n)
    words[i] = i * 0x9E3779B97F4A7C15 >> 32;
}

__global__ void compare(const unsigned *a, const unsigned *b, std::size_t n,
                        int *wrong) {
  if (const std::size_t i = thread_index(); i < n && a[i] != b[i])
    *wrong = 1;
}

/// T must have no padding, which a conversion does not keep.
template <class T, std::size_t Lanes> void time_conversion(const char *name) {
  constexpr std::size_t n = 1'000'000'000 / sizeof(T);
  constexpr std::size_t words = n * sizeof(T) / sizeof(unsigned);
  const Buffer<unsigned> in(words);
  const Buffer<unsigned> out(words);
  kerf::device_vector<T, Lanes> lanes(n);
  const Work split = [&] {
    kerf::copy_n(kerf::gpu(), reinterpret_cast<T *>(in.data()), n,
                 lanes.data());
  };
  const Work join = [&] {
    kerf::copy_n(kerf::gpu(), lanes.data(), n,
                 reinterpret_cast<T *>(out.data()));
  };
  require(passes([&](int *wrong) {
            scramble<<<blocks_for(words), 128>>>(in.data(), words);
            check(cudaMemset(out.data(), 0, n * sizeof(T)));
            split();
            join();
            compare<<<blocks_for(words), 128>>>(in.data(), out.data(), words,
                                                wrong);
          }),
          name);
  const auto t = race(
      {split, join, [&] { device_copy(out.data(), in.data(), n * sizeof(T)); }},
      await_device);
  row({name, layout_name(Lanes), share(t[0], t[2]), share(t[1], t[2])});
}

} // namespace

int main() {
  table("The kernel on the GPU",
        {"lanes", "µs", "against by hand", "of a copy's bandwidth"});
  for_layouts<kerf::aos, 4, 8, 16, 32, 128, kerf::soa>(
      [](auto lanes) { time_kernel<decltype(lanes)::value>(); });

  table("Conversion on the GPU",
        {"struct", "lanes", "from AoS, of a copy", "to AoS, of a copy"});
  for_layouts<32, kerf::soa>([](auto lanes) {
    time_conversion<Particle, decltype(lanes)::value>("29 doubles");
    time_conversion<Body, decltype(lanes)::value>("8 floats");
    time_conversion<Hit, decltype(lanes)::value>("24 bytes of four widths");
  });
}
