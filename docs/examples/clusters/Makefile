# These are for Debian's Kokkos.
KOKKOS_CXXFLAGS ?= -isystem /usr/include/trilinos
KOKKOS_LDFLAGS ?= -ltrilinos_kokkoscore

clusters: clusters.cpp
	$(CXX) -O3 -DNDEBUG -std=c++17 $(KOKKOS_CXXFLAGS) $< -o $@ $(KOKKOS_LDFLAGS)
