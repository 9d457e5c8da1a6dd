; RUN: %opt %s -passes=kerf-inline -kerf-inline-limit=4 -pass-remarks=kerf-inline -pass-remarks-missed=kerf-inline 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; It is opt-in, and for device code.
; RUN: %opt %s -passes='default<O2>' | grep 'call .*@small(i32 %%n'
; RUN: %opt %s -passes='default<O2>' -kerf-inline | not grep 'call .*@small(i32 %%n'
; RUN: %opt %s -passes=kerf-inline -mtriple=x86_64-linux-gnu | grep 'call .*@small(i32 %%n'

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @kernel(
; CHECK-NEXT:    mul i32 %n, 3
; CHECK-NEXT:    call i32 @large
; CHECK-NEXT:    call i32 @recursive
; CHECK-NEXT:    call i32 @replaceable
; CHECK:         call i32 @small(i32 %d)
; REMARK-DAG: 'small' is inlined in spite of noinline
; REMARK-DAG: 'large' stays a call: it has 5 instructions, and the limit is 4
; REMARK-DAG: 'recursive' stays a call: it is recursive
; REMARK-DAG: 'replaceable' stays a call: it is compiled or linked in another way
; REMARK-DAG: 'small' stays a call: the call is rare
define ptx_kernel void @kernel(ptr %p, i32 %n, i1 %failed) {
  %a = call i32 @small(i32 %n)
  %b = call i32 @large(i32 %a)
  %c = call i32 @recursive(i32 %b)
  %d = call i32 @replaceable(i32 %c)
  br i1 %failed, label %rare, label %done, !prof !{!"branch_weights", i32 1, i32 2000}
rare:
  %e = call i32 @small(i32 %d)
  store i32 %e, ptr %p
  br label %done
done:
  store volatile i32 %d, ptr %p
  ret void
}

define i32 @small(i32 %x) noinline {
  %y = mul i32 %x, 3
  ret i32 %y
}

define i32 @large(i32 %x) noinline {
  %a = mul i32 %x, %x
  %b = mul i32 %a, %a
  %c = mul i32 %b, %b
  %d = mul i32 %c, %c
  ret i32 %d
}

define i32 @recursive(i32 %x) noinline {
  %y = call i32 @recursive(i32 %x)
  store volatile i32 %y, ptr null
  ret i32 %x
}

define weak i32 @replaceable(i32 %x) noinline {
  ret i32 %x
}
