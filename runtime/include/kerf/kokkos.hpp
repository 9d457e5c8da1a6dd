// The runtime for Kokkos programs, from Kokkos 3.4 on.
#pragma once

#include "detail/hide_macros.hpp"

#include "kokkos/execution.hpp"
#include "kokkos/parallel_for.hpp"
#include "kokkos/scan.hpp"
#include "kokkos/team_scan.hpp"
#include "kokkos/view.hpp"

#include "detail/restore_macros.hpp"
