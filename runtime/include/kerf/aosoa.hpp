// Arrays of structs, stored as AoS, SoA or AoSoA, and used as if they were
// plain.
#pragma once

#include "detail/hide_macros.hpp"

#include "aosoa/allocate.hpp"
#include "aosoa/array.hpp"
#include "aosoa/convert.hpp"
#include "aosoa/copy.hpp"
#include "aosoa/for_each.hpp"
#include "aosoa/indices.hpp"
#include "aosoa/rows.hpp"
#include "aosoa/span.hpp"
#include "aosoa/vector.hpp"
#include "aosoa/view.hpp"

#ifdef __CUDACC__
#include "aosoa/copy.cuh"
#endif
#ifdef KERF_DETAIL_GPU_COMPILER
#include "cuda.hpp"
#endif

#include "detail/restore_macros.hpp"
