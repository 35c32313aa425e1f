# SPDX-License-Identifier: GPL-3.0-or-later
#
# A project of its own. With gpudsp installed under PREFIX:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(limiter LANGUAGES CXX C)

find_package(gnuradio-gpudsp REQUIRED)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    add_compile_definitions(WITH_CUDA)
    set(gpu_sources limit.cu)
endif()

add_executable(limit_file limit_file.cc limiter.cc ${gpu_sources})
target_link_libraries(limit_file PRIVATE gnuradio::gnuradio-gpudsp)
