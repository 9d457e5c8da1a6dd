// RUN: %check_kerf %s %t --checks=-*,kerf-double-promotion

__global__ void literals(float *p, int n) {
  float v = p[threadIdx.x];
  for (int k = 0; k < n; ++k) { // expected-note 2 {{runs it in this loop}}
    // expected-note@+2 {{this constant is a double}}
    // expected-note@+1 {{this assumes that this expression may round differently}}
    v = 0.5 * v + 0.25; // expected-warning {{these floats are lifted to double}}
    v *= M_PI / 4;      // expected-warning {{lifted to double}}
  }
  p[threadIdx.x] = v;
}
// UNSAFE: v = 0.5f * v + 0.25f;
// UNSAFE: v *= float(M_PI / 4);

// One text serves both types, so the constant takes the parameter's.
template <class Real> __global__ void generic(Real *p) {
  const Real x = p[threadIdx.x];
  p[threadIdx.x] = exp(-0.1 * x); // expected-warning {{lifted to double}}
}
// UNSAFE: exp(Real(-0.1) * x);
template __global__ void generic(float *);
template __global__ void generic(double *);

// A sum of two floats rounds alike in both types.
__global__ void sameBits(const float *p, float *out, int n) {
  float total = 0;
  for (int k = 0; k < n; ++k)
    total += k % 3 ? p[k] : 0.0; // expected-warning {{lifted to double}}
  out[threadIdx.x] = total;
}
// FIXED: total += k % 3 ? p[k] : 0.0f;
// UNSAFE: total += k % 3 ? p[k] : 0.0f;

__global__ void quiet(float *p, double scale, int n) {
  float v = p[threadIdx.x];
  for (int k = 0; k < n; ++k) {
    // The compiler does one exact operation in float.
    v = v * 0.5;
    v = 1.0 / (v + 1);
    // The precision is asked for.
    v = v * scale + 0.1;
    v = double(v) * 0.1 + 0.2;
    v = v * 1e-60 * 1e60;
  }
  p[threadIdx.x] = v;
}

__global__ void folded(float *p, int n) {
  float radius, volume;
  for (int k = 0; k < n; ++k) {
    radius = 10;
    volume = 4.19 * radius * radius * radius;
    p[k] *= volume;
  }
}
