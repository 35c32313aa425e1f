# SPDX-License-Identifier: GPL-3.0-or-later
#
# Sets GPUDSP_HAS_CUDA. With GPUDSP_CUDA=AUTO a missing or unfit toolkit gives a CPU build.

set(GPUDSP_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO, ON or OFF")
set(GPUDSP_HAS_CUDA OFF)

if(NOT GPUDSP_CUDA)
    set(reason "GPUDSP_CUDA is OFF")
else()
    if(NOT DEFINED ENV{CUDACXX})
        find_program(GPUDSP_NVCC nvcc PATHS /usr/local/cuda/bin)
        if(GPUDSP_NVCC)
            set(ENV{CUDACXX} ${GPUDSP_NVCC})
        endif()
    endif()
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        find_package(CUDAToolkit)
    endif()

    if(NOT CMAKE_CUDA_COMPILER OR NOT CUDAToolkit_FOUND)
        set(reason "no working nvcc was found")
        unset(CMAKE_CUDA_COMPILER CACHE) # look again next time
    elseif(CUDAToolkit_VERSION VERSION_LESS 12)
        set(reason "the toolkit is ${CUDAToolkit_VERSION}, and 12 or later is needed")
    elseif(NOT TARGET CUDA::cufft)
        set(reason "cuFFT was not found")
    else()
        set(GPUDSP_HAS_CUDA ON)
    endif()
endif()

if(GPUDSP_HAS_CUDA)
    # Code for 8.0 also runs on 8.6 and 8.9; later GPUs compile the PTX of 9.0.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures")
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    message(STATUS "gpudsp: building for the CPU and CUDA ${CUDAToolkit_VERSION}")
elseif(GPUDSP_CUDA STREQUAL "AUTO" OR NOT GPUDSP_CUDA)
    message(STATUS "gpudsp: building for the CPU only, because ${reason}")
else()
    message(FATAL_ERROR "GPUDSP_CUDA is ON, but ${reason}")
endif()
