; RUN: %opt %s -passes=kerf-specialize -kerf-specialize-on=kernel:n=0,-1 -kerf-specialize-on=kernel:2=1 \
; RUN:   -kerf-specialize-on=waits:n=4 -kerf-specialize-on=computes:n=4 -kerf-specialize-on=absent:n=4 \
; RUN:   2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN < %t
; RUN: not %opt %s -passes=kerf-specialize -kerf-specialize-on=kernel:n=4294967296 2>&1 | grep "does not fit argument 1, of 32 bits"
; RUN: not %opt %s -passes=kerf-specialize -kerf-specialize-on=kernel:m=1 2>&1 | grep "there is no argument 'm'"
; RUN: not %opt %s -passes=kerf-specialize -kerf-specialize-on=kernel:p=1 2>&1 | grep "is not an integer"
; RUN: not %opt %s -passes=kerf-specialize -kerf-specialize-on=kernel:n=x 2>&1 | grep "is not FUNCTION:ARGUMENT"
; RUN: %opt %s -passes=kerf-specialize -kerf-specialize-on=kernel:n=$(seq -s, 64) 2>&1 | grep "65 versions"

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @kernel(
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    [[FLAG:%.*]] = freeze i1 %flag
; CHECK-NEXT:    switch i1 [[FLAG]]
; CHECK:         switch i32 %n, label %[[GENERAL:.*]] [
; CHECK-NEXT:      i32 0, label
; CHECK-NEXT:      i32 -1, label
; CHECK:       [[GENERAL]]:
; CHECK:         select i1 %flag, i32 %n, i32 7
; CHECK-DAG:     select i1 %flag, i32 -1, i32 7
; CHECK-DAG:     select i1 true, i32 0, i32 7
; CHECK-DAG:     select i1 true, i32 %n, i32 7
; CHECK-NOT:     alloca
define ptx_kernel void @kernel(ptr %p, i32 noundef %n, i1 %flag) {
  %slot = alloca i32
  %x = select i1 %flag, i32 %n, i32 7
  store i32 %x, ptr %slot
  call void @barrier()
  store i32 %x, ptr %p
  ret void
}

; WARN:     warning: {{.*}}'waits' is not specialised: threads with different values would wait at different barriers
; WARN-NOT: warning
; CHECK-LABEL: @waits(
; CHECK-NOT:     switch
define void @waits(i32 %n) convergent {
  call void @barrier()
  ret void
}

; CHECK-LABEL: @computes(
; CHECK:         call i32 @harmless(i32 4)
define i32 @computes(i32 %n) convergent {
  %r = call i32 @harmless(i32 %n)
  ret i32 %r
}

define i32 @harmless(i32 %n) convergent {
  ret i32 %n
}

define void @barrier() convergent {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
