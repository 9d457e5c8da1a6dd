#include <kerf/aosoa.hpp>
#include <kerf/scan.hpp>

#include <string>

struct Forgotten { int a, b, c; };
KERF_FIELDS(Forgotten, a, b); // expected-error 1+ {{3 elements, but only 2 names}}

struct Misordered { int a, b; };
KERF_FIELDS(Misordered, b, a); // expected-error@*:* {{list each field once, in the order of the struct}}

struct Owning { std::string name; };
KERF_FIELDS(Owning, name); // expected-error@*:* {{must be trivially copyable}}

struct Inner { int a; };
struct Outer { Inner inner; };
KERF_FIELDS(Outer, inner);
KERF_FIELDS(Inner, a); // expected-error@*:* {{must come before those of the structs that contain this one}}

struct Point { float x, y; };
KERF_FIELDS(Point, x, y);

kerf::view<Point, 3> odd; // expected-error@*:* {{the lane count must be a power of two}}

void write(kerf::view<const Point, 4> points) {
  points[0].x = 1; // expected-error {{cannot assign}}
}

void scan_to_an_end(int *first, int *last) {
  // expected-error@*:* {{a scan takes a count, not an end}}
  kerf::inclusive_scan_n(kerf::seq, first, last, first);
}

void exchange(kerf::view<Point, 4> v) {
  auto t = v[0];
  v[0] = v[1];
  v[1] = t; // expected-error@*:* {{refers to the element, and is no copy}}
}

void exchange_by_moves(kerf::view<Point, 8> v) {
  auto t = v[0];
  v[0] = std::move(v[1]);
  v[1] = std::move(t); // expected-error@*:* {{refers to the element, and is no copy}}
}

struct Segment { Point from, to; };
KERF_FIELDS(Segment, from, to);

void other_copies(kerf::view<Segment, 4> v, kerf::element_reference<Point, 4> a, kerf::element_reference<Point, 4> b) {
  auto field = v[0].from; // expected-error {{deleted constructor}}
  std::swap(a, b); // expected-error {{no matching function}}
}
