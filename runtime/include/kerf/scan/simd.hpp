// Sums of numbers in the host's vector registers.
#pragma once

#include "job.hpp"

#include <cstring>
#include <functional>
#include <utility>

namespace kerf::detail {

template <class Op, class T>
inline constexpr bool is_plus =
    std::is_same_v<Op, plus> || std::is_same_v<Op, std::plus<>> ||
    std::is_same_v<Op, std::plus<T>>;

// nvcc garbles a pack in the arguments of Clang's shuffle.
#if defined(__NVCC__) && defined(__clang__)
inline constexpr bool has_shuffle = false;
#else
inline constexpr bool has_shuffle = true;
#endif

template <class Job, class T = typename Job::value_type>
inline constexpr bool is_simd_sum =
    has_shuffle && std::is_arithmetic_v<T> &&
    (sizeof(T) == 4 || sizeof(T) == 8) && is_plus<decltype(Job::op), T> &&
    points_to<decltype(Job::in), T> && points_to<decltype(Job::out), T>;

template <class T, std::size_t Bytes,
          class = std::make_index_sequence<Bytes / sizeof(T)>>
class simd;

/// Vectors are never passed by value: how that is done depends on the
/// instruction set, which only the outermost caller fixes.
template <class T, std::size_t Bytes, std::size_t... Lane>
class simd<T, Bytes, std::index_sequence<Lane...>> {
public:
  /// Scans whole vectors onward from `sum`, and returns how far it got.
  template <bool Exclusive>
  [[gnu::always_inline]] static std::size_t scan(const T *in, std::size_t n,
                                                 T *out, T &sum) {
    const std::size_t whole = n - n % (2 * lanes);
    vector carry{(static_cast<void>(Lane), static_cast<scalar>(sum))...};
    [[maybe_unused]] vector earlier[4] = {};
    for (std::size_t i = 0; i < whole; i += 2 * lanes)
      if constexpr (slides) {
        slide_vector<Exclusive>(in + i, out + i, carry, earlier);
        slide_vector<Exclusive>(in + i + lanes, out + i + lanes, carry,
                                earlier);
      } else {
        scan_vector<Exclusive>(in + i, out + i, carry);
        scan_vector<Exclusive>(in + i + lanes, out + i + lanes, carry);
      }
    sum = static_cast<T>(carry[lanes - 1]);
    return whole;
  }

  /// Sets `sum` to that of whole vectors, and returns how far it got.
  [[gnu::always_inline]] static std::size_t reduce(const T *in, std::size_t n,
                                                   T &sum) {
    const std::size_t whole = n - n % (2 * lanes);
    vector sums[2] = {};
    for (std::size_t i = 0; i < whole; i += 2 * lanes) {
      add(in + i, sums[0]);
      add(in + i + lanes, sums[1]);
    }
    sums[0] += sums[1];
    scan_lanes(sums[0]);
    sum = static_cast<T>(sums[0][lanes - 1]);
    return whole;
  }

private:
  static constexpr std::size_t lanes = sizeof...(Lane);
  // A sum of some of the lanes may overflow where no prefix does.
  using scalar =
      typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                  std::common_type<T>>::type;
  typedef scalar vector __attribute__((vector_size(Bytes)));

  /// Sums of sliding windows need no broadcast, but a shift across two vectors,
  /// which is one instruction in AVX-512. They would round neighbours apart.
  static constexpr bool slides = Bytes == 64 && std::is_integral_v<T>;

  /// Lane i of the result is lane From[i] of `low` and `high` together.
  template <std::size_t... From>
  [[gnu::always_inline]] static void
  select(const vector &low, const vector &high, vector &result) {
#if defined(__clang__) && !defined(__NVCC__)
    result = __builtin_shufflevector(low, high, From...);
#else
    typedef std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>
        indices __attribute__((vector_size(Bytes)));
    const indices from{From...};
    result = __builtin_shuffle(low, high, from);
#endif
  }

  /// Lane i of the result is lane From[i] of `v`, or zero if that is `lanes`.
  template <std::size_t... From>
  [[gnu::always_inline]] static void shuffle(const vector &v, vector &result) {
    const vector zero{};
    select<(From < lanes ? From : lanes + Lane)...>(v, zero, result);
  }

  /// The lane that `lane` adds in the step of distance `by`. AVX2 shifts only
  /// within 16 bytes, so later steps spread the last lane of a scanned group.
  static constexpr std::size_t partner(std::size_t lane, std::size_t by) {
    constexpr std::size_t group = Bytes == 32 ? lanes / 2 : lanes;
    if (by < group)
      return lane % group >= by ? lane - by : lanes;
    return lane >= group ? group - 1 : lanes;
  }

  template <std::size_t By = 1>
  [[gnu::always_inline]] static void scan_lanes(vector &v) {
    if constexpr (By < lanes) {
      vector partners;
      shuffle<partner(Lane, By)...>(v, partners);
      v += partners;
      scan_lanes<2 * By>(v);
    }
  }

  [[gnu::always_inline]] static void add(const T *in, vector &sums) {
    vector next;
    std::memcpy(&next, in, Bytes);
    sums += next;
  }

  template <bool Exclusive>
  [[gnu::always_inline]] static void scan_vector(const T *in, T *out,
                                                 vector &carry) {
    vector local;
    std::memcpy(&local, in, Bytes);
    scan_lanes(local);
    vector result = local;
    if constexpr (Exclusive)
      shuffle<(Lane == 0 ? lanes : Lane - 1)...>(local, result);
    result += carry;
    std::memcpy(out, &result, Bytes);
    vector last;
    shuffle<(Lane | (lanes - 1))...>(local, last);
    // This addition is all that the next vector waits for.
    carry += last;
  }

  /// Doubles the windows that each lane sums, until they are a vector wide.
  /// `earlier` holds the last vector's windows of each width.
  template <std::size_t Width = 1>
  [[gnu::always_inline]] static void widen([[maybe_unused]] vector &windows,
                                           [[maybe_unused]] vector *earlier) {
    if constexpr (Width < lanes) {
      vector before;
      select<(lanes - Width + Lane)...>(*earlier, windows, before);
      *earlier = windows;
      windows += before;
      widen<2 * Width>(windows, earlier + 1);
    }
  }

  template <bool Exclusive>
  [[gnu::always_inline]] static void
  slide_vector(const T *in, T *out, vector &sums, vector *earlier) {
    vector elements;
    std::memcpy(&elements, in, Bytes);
    vector windows = elements;
    widen(windows, earlier);
    sums += windows;
    const vector result = Exclusive ? sums - elements : sums;
    std::memcpy(out, &result, Bytes);
  }
};

/// Calls a function of `simd`, compiled for the widest vectors that this CPU
/// has: few programs are built for more than the oldest x86-64.
template <class T> struct widest_simd {
  template <class Call> static std::size_t run(const Call &call) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
      return avx512(call);
    if (__builtin_cpu_supports("avx2"))
      return avx2(call);
#endif
    return call(simd<T, 16>());
  }

#ifdef __x86_64__
  template <class Call>
  [[gnu::target("avx512f"),
    gnu::flatten]] static std::size_t avx512(const Call &call) {
    return call(simd<T, 64>());
  }

  template <class Call>
  [[gnu::target("avx2"), gnu::flatten]] static std::size_t
  avx2(const Call &call) {
    return call(simd<T, 32>());
  }
#endif
};

} // namespace kerf::detail
