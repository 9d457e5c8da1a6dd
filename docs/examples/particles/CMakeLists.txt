cmake_minimum_required(VERSION 3.16)
project(particles CXX)

find_package(kerf REQUIRED)
add_executable(particles particles.cpp)
target_link_libraries(particles PRIVATE kerf::runtime)
