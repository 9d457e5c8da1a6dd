// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

#include <cstdio>

__global__ void greet(int times) {
  for (int i = 0; i < times; ++i)
    printf("!");
}

int main() { greet<<<1, 32>>>(10); }
