cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "The GPUs to compile for")
project(histogram LANGUAGES CXX CUDA)

add_executable(histogram histogram.cu main.cpp)
target_compile_features(histogram PRIVATE cxx_std_17 cuda_std_17)
