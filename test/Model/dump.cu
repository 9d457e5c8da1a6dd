// RUN: kerf check %s --root=%S --no-cache --dump=files,model 2>&1 | FileCheck %s
// RUN: exits 2 kerf check %s --dump=modle 2>&1 | grep "takes files, .*model, .* not 'modle'"

// CHECK: --- files
// CHECK-NEXT: dump.cu open: {{.+}}

struct Pair {
  int first, second;
};

__device__ int sum(const Pair &pair) { return pair.first + pair.second; }
// CHECK: --- model
// CHECK: sum device
// CHECK: (Return (Binary + (Load (Field first (Element (Load pair))))

__global__ void scale(int *p, Pair pair) {
  for (int i = threadIdx.x; i < pair.first; ++i)
    p[i] *= sum(pair);
  __syncthreads();
}
// CHECK-NEXT: scale device
// CHECK-NEXT: {{^}}  Block
// CHECK-NEXT: {{^}}    Loop
// CHECK-NEXT: {{^}}      (Declare i (Convert (ThreadIndex)))
// CHECK-NEXT: {{^}}      (Binary < (Load i) (Load (Field first pair)))
// CHECK-NEXT: {{^}}      (Update + i 1)
// CHECK-NEXT: {{^}}      (Update * (Element (Load p) (Load i)) (Call sum (AddressOf pair)))
// CHECK-NEXT: {{^}}    (Barrier)
