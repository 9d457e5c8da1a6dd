// Compile-time speed for values that stay variable: versions of a kernel,
// divisors, and hard-coded tables.
#pragma once

#include "detail/hide_macros.hpp"

#include "specialize/choice.hpp"
#include "specialize/divisor.hpp"
#include "specialize/functor.hpp"
#include "specialize/table.hpp"

#ifdef KERF_DETAIL_GPU_COMPILER
#include "specialize/attributes.cuh"
#include "specialize/symbol.cuh"
#endif

#include "detail/restore_macros.hpp"
