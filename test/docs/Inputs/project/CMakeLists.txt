cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(sim CXX CUDA)
add_executable(app sim.cu)
