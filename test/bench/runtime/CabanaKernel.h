// The study's kernel, written for Cabana.
#pragma once

#include "Measure.h"
#include "Particle.h"

#include <Cabana_AoSoA.hpp>
#include <Cabana_Parallel.hpp>

template <class Array> struct CabanaSlices {
  template <std::size_t Member>
  using Slice = typename Array::template member_slice_type<Member>;

  Slice<0> m1;
  Slice<1> m2;
  Slice<2> v1;
  Slice<3> v2;
  Slice<4> result;
  Slice<5> s1;
  Slice<6> s2;

  /// Calls visit(double in the slices, double in p) for each input.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void inputs(int s, int a, Particle &p,
                                          const Visit &visit) const {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        visit(m1.access(s, a, i, j), p.m1[i][j]);
        visit(m2.access(s, a, i, j), p.m2[i][j]);
      }
      visit(v1.access(s, a, i), p.v1[i]);
      visit(v2.access(s, a, i), p.v2[i]);
    }
    visit(s1.access(s, a), p.s1);
    visit(s2.access(s, a), p.s2);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int s, int a) const {
    Particle p;
    inputs(s, a, p, [](double stored, double &local) { local = stored; });
    update(p);
    for (int i = 0; i < 3; ++i)
      result.access(s, a, i) = p.result[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i) const {
    (*this)(Slice<0>::index_type::s(i), Slice<0>::index_type::a(i));
  }
};

/// The two loops that Cabana offers, each verified, over n new particles.
template <class Space, int Lanes>
std::vector<Work> cabana_loops(std::size_t n) {
  using Members = Cabana::MemberTypes<double[3][3], double[3][3], double[3],
                                      double[3], double[3], double, double>;
  using Array = Cabana::AoSoA<Members, typename Space::memory_space, Lanes>;
  const Array array("cabana", n);
  const CabanaSlices<Array> slices{
      Cabana::slice<0>(array), Cabana::slice<1>(array), Cabana::slice<2>(array),
      Cabana::slice<3>(array), Cabana::slice<4>(array), Cabana::slice<5>(array),
      Cabana::slice<6>(array)};
  const Kokkos::RangePolicy<Space> range(0, n);
  const Cabana::SimdPolicy<Lanes, Space> simd(0, n);
  // Slices do not own their memory, so the loops keep the array.
  std::vector<Work> both = {
      [array, simd, slices] { Cabana::simd_parallel_for(simd, slices); },
      [array, range, slices] { Kokkos::parallel_for(range, slices); }};
  for (const Work &loop : both) {
    Kokkos::parallel_for(
        range, KOKKOS_LAMBDA(int i) {
          Particle p = sample(i);
          slices.inputs(i / Lanes, i % Lanes, p,
                        [](double &stored, double local) { stored = local; });
          slices.result(i, 0) = 0;
        });
    loop();
    int wrong = 0;
    Kokkos::parallel_reduce(
        range,
        KOKKOS_LAMBDA(int i, int &sum) {
          for (int k = 0; k < 3; ++k)
            sum += !is_result(i, k, slices.result(i, k));
        },
        wrong);
    require(wrong == 0, "Cabana's kernel");
  }
  return both;
}
