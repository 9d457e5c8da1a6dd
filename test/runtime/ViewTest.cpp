#include "Structs.h"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

namespace {

/// Like a pointer, a view can be declared before its struct is complete.
struct Node {
  kerf::view<Node, 4> next;
  int value;
};
KERF_FIELDS(Node, next, value);

/// No default constructor, and fields named like a container's members.
struct Awkward {
  explicit Awkward(int seed)
      : reference(seed), size(seed + 1), data(seed + 2) {}
  int reference, size, data;
};
KERF_FIELDS(Awkward, reference, size, data);

using Mutable = kerf::view<Particle, 8>;
using Constant = kerf::view<const Particle, 8>;
static_assert(std::is_trivial_v<Mutable>);
static_assert(std::is_trivial_v<kerf::array<Particle, 3, 8>>);
static_assert(std::is_convertible_v<Mutable, Constant>);
static_assert(!std::is_constructible_v<Mutable, Constant>);
static_assert(!std::is_constructible_v<Mutable, Particle *>);
static_assert(!std::is_constructible_v<Mutable, kerf::view<Particle, 4>>);
static_assert(std::is_convertible_v<Mutable::reference, Constant::reference>);
static_assert(!std::is_assignable_v<Constant::reference, Particle>);
static_assert(!std::is_assignable_v<Constant::reference, Constant::reference>);
static_assert(std::is_same_v<decltype(Constant()->pos.x), const float &>);
static_assert(
    std::is_same_v<decltype(Constant()->stress[1][2]), const double &>);
static_assert(std::is_same_v<decltype(Mutable()->span), geometry::Interval &>);
static_assert(std::is_same_v<decltype(Constant().slice(&Particle::id)[0]),
                             const std::int64_t &>);
static_assert(Mutable::bytes_for(0) == 0);
static_assert(Mutable::bytes_for(9) == 16 * sizeof(Particle));
static_assert(Mutable::bytes_for(Mutable::max_size() + 1) == SIZE_MAX);
static_assert(Mutable::bytes_for(SIZE_MAX) == SIZE_MAX);

template <class Layout> struct View : testing::Test {
  static constexpr std::size_t n = 21;
  using Pointer = kerf::view<Particle, Layout::value>;

  View() { std::copy_n(particles(n).begin(), n, p); }

  std::vector<std::uint64_t> buffer =
      std::vector<std::uint64_t>(Pointer::bytes_for(n) / 8);
  Pointer p{buffer.data(), n};
};
using Layouts = testing::Types<Lanes<kerf::aos>, Lanes<8>, Lanes<kerf::soa>>;
TYPED_TEST_SUITE(View, Layouts);

TYPED_TEST(View, ReadsAndWritesFieldsByName) {
  const auto p = this->p;
  Particle expected = particle(9);
  p[9].tag = expected.tag = 'k';
  p[9].stress[1][2] = expected.stress[1][2] = -1;
  p[9].pos.y = expected.pos.y = -2;
  (p + 9)->trail[1].z = expected.trail[1].z = -3;
  (*(p + 9)).span.high = expected.span.high = -4;
  p[9].trail[0] = p[3].pos;
  expected.trail[0] = particle(3).pos;
  for (double &value : p[9].stress[0])
    value = 0;
  std::fill_n(expected.stress[0], 3, 0);

  auto all = particles(this->n);
  all[9] = expected;
  EXPECT_TRUE(std::equal(all.begin(), all.end(), p));
}

TYPED_TEST(View, HasTheArithmeticOfAPointer) {
  const auto p = this->p;
  const int n = this->n;
  for (int i = 0; i <= n; ++i)
    for (int j = 0; j < n; ++j) {
      const auto a = p + i;
      const kerf::view<const Particle, TypeParam::value> b = j + p;
      const bool agrees = a - b == i - j && (a == b) == (i == j) &&
                          (a != b) == (i != j) && (a < b) == (i < j) &&
                          (a <= b) == (i <= j) && (a > b) == (i > j) &&
                          (a >= b) == (i >= j) && a[j - i].id == j &&
                          a - (i - j) == b && &p[j] == b && &p[j] - p == j;
      ASSERT_TRUE(agrees) << i << ", " << j;
    }
  auto q = p + 7U;
  EXPECT_EQ(q++->id, 7);
  EXPECT_EQ(q--->id, 8);
  EXPECT_EQ((--q)->id, 6);
  EXPECT_EQ((++q)->id, 7);
}

TYPED_TEST(View, CanBeNull) {
  typename TestFixture::Pointer q{};
  EXPECT_TRUE(!q && q == nullptr && q != this->p);
  q = this->p;
  EXPECT_TRUE(q && nullptr != q && q.buffer() == this->buffer.data());
  q = nullptr;
  EXPECT_FALSE(q);
}

TYPED_TEST(View, CopiesValuesAndAliasesReferences) {
  const auto p = this->p;
  const Particle copy = p[2];
  const typename TestFixture::Pointer::reference alias = p[2];
  p[2] = p[17];
  EXPECT_TRUE(copy == particle(2) && alias == particle(17));
  alias = copy;
  EXPECT_TRUE(p[2] == copy && p[17] == particle(17));
  p[2] = {};
  EXPECT_TRUE(alias == Particle{});
}

TYPED_TEST(View, Swaps) {
  const auto p = this->p;
  swap(p[0], p[10]);
  EXPECT_TRUE(p[0] == particle(10) && p[10] == particle(0));
  const typename TestFixture::Pointer::reference a = p[1], b = p[11];
  using std::swap;
  swap(a, b);
  EXPECT_TRUE(p[1] == particle(11) && p[11] == particle(1));
  auto &&named = p[4];
  std::swap(named, p[3]);
  std::swap(p[4], p[5]);
  EXPECT_TRUE(p[3] == particle(4) && p[4] == particle(5) &&
              p[5] == particle(3));
  Particle lone = particle(99);
  kerf::swap(lone, p[2]);
  EXPECT_TRUE(p[2] == particle(99) && lone == particle(2));
}

TYPED_TEST(View, SlicesOneField) {
  const auto p = this->p + 3;
  const auto ids = p.slice(&Particle::id);
  EXPECT_EQ(std::accumulate(ids - 3, ids + 18, std::int64_t{0}), 20 * 21 / 2);
  EXPECT_TRUE(&p.slice(&Particle::stress)[9][1][2] == &p[9].stress[1][2]);
  EXPECT_TRUE(&p.slice(&Particle::pos).slice(&geometry::Point::z)[9] ==
              &p[9].pos.z);
}

template <std::size_t Count> bool finds_rows() {
  const auto all =
      kerf::malloc<int, kerf::rows_of(3, Count)>(999 * sizeof(int));
  bool same = true;
  for (const auto from : {all + 300, all + 301, all + 302})
    for (int i = -40; i < 40; ++i)
      for (const int stride : {3, 4, 6})
        for (int j = -4; j < 8; ++j)
          same &= &from[kerf::row(i) * stride + j] == &from[i * stride + j];
  free(all);
  return same;
}

TEST(Rows, AreFoundFromAnyStart) {
  EXPECT_TRUE(finds_rows<kerf::aos>());
  EXPECT_TRUE(finds_rows<32>());
  EXPECT_TRUE(finds_rows<kerf::soa>());
}

template <std::size_t Count> bool survives_restrict() {
  kerf::host_vector<Particle, Count> all(3 * 64);
  for (auto at = all.begin(); at != all.end(); ++at) {
    const kerf::restrict_view<const Particle, Count> parameter = at;
    if (kerf::unpack(parameter) != at)
      return false;
  }
  const kerf::restrict_view<Particle, Count> null = nullptr;
  const kerf::restrict_view<Particle, Count> none = decltype(all.data()){};
  return !kerf::unpack(null) && !kerf::unpack(none);
}
static_assert(
    !std::is_convertible_v<Constant, kerf::restrict_view<Particle, 8>>);
static_assert(!std::is_convertible_v<Mutable, const void *>);

TEST(RestrictView, GivesItsViewBack) {
  EXPECT_TRUE(survives_restrict<kerf::aos>());
  EXPECT_TRUE(survives_restrict<64>());
  EXPECT_TRUE(survives_restrict<128>());
  EXPECT_TRUE(survives_restrict<kerf::soa>());
}

TEST(RestrictViewDeathTest, RefusesTheBytesOfAView) {
  kerf::host_vector<Particle, 8> all(9);
  auto *const parameter =
      static_cast<kerf::detail::packed<Particle, 8> *>(all.data().buffer());
  EXPECT_DEATH(std::exit(kerf::unpack(parameter)->tag), "");
}

TEST(Layout, PutsLanesSideBySide) {
  kerf::array<geometry::Point, 6, 4> points{};
  for (int i = 0; i < 6; ++i)
    points[i] = {10.F + i, 20.F + i, 30.F + i};
  const float expected[] = {10, 11, 12, 13, 20, 21, 22, 23, 30, 31, 32, 33,
                            14, 15, 0,  0,  24, 25, 0,  0,  34, 35, 0,  0};
  static_assert(sizeof points == sizeof expected);
  EXPECT_TRUE(std::equal(expected, expected + 24,
                         static_cast<float *>(points.data().buffer())));
}

TEST(Layout, OfOneLaneIsAPlainArray) {
  auto all = particles(5);
  const kerf::view<Particle, kerf::aos> p = all.data();
  EXPECT_EQ(&p[3].trail[1].y, &all[3].trail[1].y);
}

TEST(Layout, TakesRowsWithNoStruct) {
  kerf::array<float[3], 10, 4> rows{};
  EXPECT_EQ(&rows[5][2] - &rows[0][0], 12 + 2 * 4 + 1);
}

TEST(Array, RunsDefaultMemberInitializersAndDecays) {
  kerf::array<Seeded, 5, 4> seeds;
  int sum = 0;
  for (const Seeded seed : seeds)
    sum += seed.weight;
  EXPECT_EQ(sum, 35);
  const kerf::view<const Seeded, 4> first = seeds;
  EXPECT_EQ(seeds + 5 - first, 5);
}

TEST(Fields, MayPointIntoTheirOwnArray) {
  kerf::array<Node, 6, 4> nodes{};
  nodes[0].next = nodes + 5;
  nodes[5].value = 42;
  EXPECT_EQ(nodes[0].next->value, 42);
}

TEST(Fields, MayHaveAnyName) {
  const kerf::vector<Awkward, 4> values(3, Awkward(5));
  const Awkward last = values[2];
  EXPECT_TRUE(values[1].reference == 5 && values[1].size == 6 &&
              last.data == 7);
}

} // namespace
