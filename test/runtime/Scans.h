// What the tests scan, and the standard library's answer.
#pragma once

#include <kerf/scan.hpp>

#include <cstdint>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

/// The map x -> a * x + b. Composing them is associative and not commutative,
/// and there is no default constructor. Spare words make it any size.
template <class Word, int Spare = 0> struct Affine {
  KERF_DETAIL_HD explicit Affine(std::uint64_t seed) {
    for (int i = 0; i < 2 + Spare; ++i)
      word[i] = static_cast<Word>(seed >> i % 32);
    // An odd factor keeps every earlier element in the result.
    word[0] |= 1;
  }

  bool operator==(const Affine &other) const {
    return std::equal(word, word + 2 + Spare, other.word);
  }

  Word word[2 + Spare];
};

struct Compose {
  template <class Word, int Spare>
  KERF_DETAIL_HD Affine<Word, Spare>
  operator()(Affine<Word, Spare> first, const Affine<Word, Spare> &then) const {
    for (int i = 0; i < 2 + Spare; ++i)
      first.word[i] =
          static_cast<Word>(std::uint64_t{then.word[0]} * first.word[i] +
                            (i == 0 ? 0 : then.word[i]));
    return first;
  }
};

/// Signed and floating-point values are small, so that their sums are exact.
template <class T> std::vector<T> random_values(std::size_t n) {
  std::mt19937_64 random(n);
  std::vector<T> values;
  values.reserve(n);
  for (std::size_t i = 0; i < n; ++i)
    if constexpr (std::is_signed_v<T>)
      values.push_back(static_cast<T>(static_cast<int>(random() % 17) - 8));
    else
      values.push_back(static_cast<T>(random()));
  return values;
}

template <class T> struct Answer {
  std::vector<T> inclusive;
  std::vector<T> exclusive;
  std::vector<T> totals;

  bool operator==(const Answer &other) const {
    return inclusive == other.inclusive && exclusive == other.exclusive &&
           totals == other.totals;
  }
};

/// The inclusive scan of each row with no initial value, and the exclusive scan
/// and the total from `init`.
template <class T, class Op>
Answer<T> standard_answer(const std::vector<T> &in, kerf::rows size, T init,
                          Op op) {
  Answer<T> answer{in, in, {}};
  for (std::size_t row = 0; row < size.count; ++row) {
    const std::size_t start = row * size.length;
    const T *first = in.data() + start;
    const T *last = first + size.length;
    std::inclusive_scan(first, last, answer.inclusive.data() + start, op);
    std::exclusive_scan(first, last, answer.exclusive.data() + start, init, op);
    answer.totals.push_back(std::accumulate(first, last, init, op));
  }
  return answer;
}
