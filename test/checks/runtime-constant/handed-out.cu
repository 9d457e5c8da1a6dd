// Without a `main`, other code may use each pointer that it can get.
// RUN: exits 1 kerf check %s --root=%S --checks=kerf-runtime-constant --diff -- nvcc -c %s > %t.patch 2> %t.txt
// RUN: grep '^-.*__global__' %t.patch | FileCheck %s --check-prefix=PATCH --implicit-check-not=__global__
// RUN: FileCheck %s --implicit-check-not=warning: < %t.txt

// With no caller in sight, a getter is there for others, and the value is not known.
static __global__ void byGetter(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static int gotten = 3;
int &rowsToChange() { return gotten; }

static __global__ void byFactory(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static void made(int *p, int rows) { byFactory<<<1, 32>>>(p, rows); }
using Launcher = void (*)(int *, int);
Launcher factory() { return made; }

// CHECK: warning: {{.*}} 'byResult'
// CHECK: no code beyond the analysed files calls 'returned'
static __global__ void byResult(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static int first = 3;
int &returned() { return first; }

// CHECK: warning: {{.*}} 'byParameter'
// CHECK: no code beyond the analysed files calls 'stored'
static __global__ void byParameter(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static int second = 3;
void stored(int **into) { *into = &second; }

// CHECK: warning: {{.*}} 'byTable'
// CHECK: no code beyond the analysed files writes or calls through 'table'
static __global__ void byTable(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static void listed(int *p, int rows) { byTable<<<1, 32>>>(p, rows); }
Launcher table = listed;

// CHECK: warning: {{.*}} 'byBranch'
// CHECK: the use of 'pointer' at {{.*}}, in a branch that this build does not compile
static __global__ void byBranch(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static void pointed(int *p, int rows) { byBranch<<<1, 32>>>(p, rows); }

// CHECK: warning: {{.*}} 'byOverride'
// CHECK: no code beyond the analysed files calls 'Own::run'
static __global__ void byOverride(int *p, int rows) { p[threadIdx.x % rows] = 1; }
struct Step {
  virtual void run(int *p, int rows) = 0;
};
struct Own : Step {
  void run(int *p, int rows) override { byOverride<<<1, 32>>>(p, rows); }
};

// PATCH: __global__ void byOwnPointer
static __global__ void byOwnPointer(int *p, int rows) { p[threadIdx.x % rows] = 1; }
static void kept(int *p, int rows) { byOwnPointer<<<1, 32>>>(p, rows); }

Step *use(int *p) {
  byGetter<<<1, 32>>>(p, gotten);
  made(p, 3);
  byResult<<<1, 32>>>(p, returned());
  int *rows;
  stored(&rows);
  byParameter<<<1, 32>>>(p, *rows);
  table(p, 3);
  const Launcher pointer = pointed, own = kept;
  pointer(p, 3);
  own(p, 3);
#ifdef OTHER
  pointer(p, 4);
#endif
  Step *step = new Own;
  step->run(p, 3);
  return step;
}
