#include "Structs.h"

#include <kerf/aosoa/segments.hpp>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstring>

namespace {

template <class> struct Vector : testing::Test {};
using Layouts = testing::Types<Lanes<kerf::aos>, Lanes<8>, Lanes<kerf::soa>>;
TYPED_TEST_SUITE(Vector, Layouts);

/// One of the operations that both kinds of vector have.
template <class Container>
void apply(unsigned operation, std::size_t size, std::size_t id,
           Container &all) {
  const auto middle = all.begin() + size % (all.size() + 1);
  switch (operation % 11) {
  case 0:
    return all.push_back(particle(id));
  case 1:
    return all.resize(size);
  case 2:
    return all.resize(size, particle(id));
  case 3:
    return all.reserve(size);
  case 4:
    for (std::size_t i = 0; i < size; ++i)
      all.push_back(particle((id + i) * 7919 % 1000));
    return;
  case 5:
    return std::sort(
        all.begin(), all.end(),
        [](const Particle &a, const Particle &b) { return a.id < b.id; });
  case 6:
    return std::reverse(middle, all.end());
  case 7:
    all.erase(std::remove_if(all.begin(), middle,
                             [](const Particle &p) { return p.alive; }),
              middle);
    return;
  case 8:
    all = Container(all.begin(), middle);
    return;
  case 9:
    if (!all.empty()) {
      all.front() = all.back();
      all.pop_back();
    }
    return;
  default:
    Container copy(size);
    copy = all;
    all.clear();
    swap(all, copy);
  }
}

TYPED_TEST(Vector, BehavesAsTheStandardOne) {
  const auto sizes = edge_sizes(TypeParam::value);
  EXPECT_TRUE(rc::check([&](const std::vector<std::uint8_t> &steps) {
    kerf::vector<Particle, TypeParam::value> ours;
    std::vector<Particle> model;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::size_t size = sizes[steps[i] % sizes.size()];
      apply(steps[i], size, i, ours);
      apply(steps[i], size, i, model);
      RC_ASSERT_FALSE(!(plain(ours) == model) || ours.capacity() < ours.size());
    }
  }));
}

TYPED_TEST(Vector, ConvertsRangesAndLeavesTheRest) {
  for (const std::size_t n : edge_sizes(TypeParam::value))
    for (const std::size_t skip : {0, 3}) {
      const auto source = particles(n, 500);
      auto expected = particles(n + 5);
      kerf::vector<Particle, TypeParam::value> ours(expected.begin(),
                                                    expected.end());
      kerf::copy_n(kerf::par, source.data(), n, ours.data() + skip);
      std::copy_n(source.begin(), n, expected.begin() + skip);
      const kerf::vector<Particle, 4> other(ours);
      ASSERT_TRUE(plain(other) == expected) << n << " after " << skip;

      std::vector<Particle> back(n);
      kerf::copy_n(kerf::seq, ours.data() + skip, n, back.data());
      ASSERT_TRUE(back == source) << n << " after " << skip;
    }
}

TYPED_TEST(Vector, IsCoveredExactlyByAFewSegments) {
  using Ours = kerf::vector<Particle, TypeParam::value>;
  for (const std::size_t n : edge_sizes(TypeParam::value))
    for (std::size_t from = 0; from < 9; ++from)
      for (std::size_t to = 0; to < 9; ++to) {
        const auto source = particles(from + n, 500);
        auto expected = particles(to + n + 2);
        const Ours in(source.begin(), source.end());
        Ours out(expected.begin(), expected.end());
        int count = 0;
        kerf::detail::for_each_segment(
            in.data() + from, n, out.data() + to,
            [&](kerf::detail::segment part) {
              ++count;
              for (std::size_t row = 0; row < part.rows; ++row)
                std::memcpy(static_cast<char *>(part.to) + row * part.pitch,
                            static_cast<const char *>(part.from) +
                                row * part.pitch,
                            part.bytes);
            });
        std::copy_n(source.begin() + from, n, expected.begin() + to);
        ASSERT_TRUE(plain(out) == expected)
            << n << ": " << from << " to " << to;
        constexpr int leaves = 19;
        ASSERT_LE(count, 6 * leaves);
      }
}

template <std::size_t Count, class Where, class Shape>
void expect_one_visit_each(Where where, Shape shape) {
  for (const std::size_t n : edge_sizes(Count))
    for (const std::size_t skip : {0, 3}) {
      kerf::vector<Seeded, Count> all(n + 5);
      kerf::for_each_n(where, shape, all.data() + skip, n,
                       [](auto seed, std::size_t i) {
                         seed.weight += static_cast<int>(i) + 1;
                       });
      for (std::size_t i = 0; i < all.size(); ++i)
        ASSERT_EQ(all[i].weight, i >= skip && i < skip + n ? 8 + i - skip : 7)
            << i << " of " << n;
    }
}

TYPED_TEST(Vector, IsVisitedOnceByEveryShapeOfLoop) {
  expect_one_visit_each<TypeParam::value>(kerf::seq, kerf::over_blocks);
  expect_one_visit_each<TypeParam::value>(kerf::par, kerf::over_lanes);
  expect_one_visit_each<TypeParam::value>(kerf::par, kerf::lanes_fastest);
  expect_one_visit_each<TypeParam::value>(kerf::par, kerf::blocks_fastest);
}

struct ScarceMemory : kerf::host_memory {
  static void *allocate(std::size_t bytes) {
    if (bytes > 8 * sizeof(Particle))
      throw std::bad_alloc();
    return host_memory::allocate(bytes);
  }
};

TEST(VectorMisuse, LeavesTheElementsAsTheyWere) {
  const auto source = particles(8);
  kerf::vector<Particle, 8, ScarceMemory> ours(source.begin(), source.end());
  const auto first = ours.data();
  EXPECT_THROW(ours.push_back(particle(8)), std::bad_alloc);
  EXPECT_THROW(ours = kerf::host_vector<Particle>(9), std::bad_alloc);
  EXPECT_THROW(ours.resize(ours.max_size() + 1), std::length_error);
  EXPECT_THROW(ours.reserve(SIZE_MAX / sizeof(Particle) + 2),
               std::length_error);
  EXPECT_THROW(kerf::copy_n(kerf::seq, source.data() + 1, -1, first),
               std::length_error);
  EXPECT_TRUE(ours.data() == first && plain(ours) == source);
}

} // namespace
