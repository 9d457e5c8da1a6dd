// RUN: %check_kerf %s %t --checks=kerf-oversized-launch
#include <Kokkos_Core.hpp>

using Policy = Kokkos::TeamPolicy<>;
using Team = Policy::member_type;

template <typename P> auto light(P policy) {
  return Kokkos::Experimental::require(
      policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

void run(Kokkos::View<float *> x, Kokkos::View<int> live, int rows) {
  auto strided = KOKKOS_LAMBDA(const Team &team) {
    for (int i = team.league_rank(); i < live(); i += team.league_size())
      x(i) = 0;
  };
  auto many = light(Policy(20000, 1)); // expected-note {{gets its size here}}
  // expected-remark@+1 {{runs on a CPU, but is launched as for a GPU, with 20000 blocks}}
  Kokkos::parallel_for(many, strided);
  Kokkos::parallel_for(Policy(8, 1), strided);

  // expected-remark@+1 {{is launched with 2000 blocks, but does nothing from 'live()' on}}
  Kokkos::parallel_for(
      Policy(2000, Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(64)),
      KOKKOS_LAMBDA(const Team &team) {
        if (team.league_rank() < live())
          x(team.league_rank()) = 1;
      });
  Kokkos::parallel_for(
      Policy(20000, 1),
      KOKKOS_LAMBDA(const Team &team) { x(team.league_rank()) = rows; });
}
