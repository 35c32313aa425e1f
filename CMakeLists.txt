# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.22)
project(gr-gpudsp VERSION 0.1.0 LANGUAGES CXX C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(GNUInstallDirs)
option(BUILD_TESTING "Build the C++ tests" ON)
include(Dependencies)
include(Cuda)

add_subdirectory(lib)
add_subdirectory(python/gpudsp)
add_subdirectory(apps)

# Only so that clang-tidy knows how to read them; a test builds that project by itself.
add_library(own-block-example OBJECT EXCLUDE_FROM_ALL
            examples/own_block/limit_file.cc examples/own_block/limiter.cc)
target_link_libraries(own-block-example PRIVATE gnuradio-gpudsp)

include(Package)
install(DIRECTORY include/gnuradio DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY grc/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/grc/blocks
        FILES_MATCHING PATTERN "*.yml" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/examples/gpudsp
        PATTERN "qa_*" EXCLUDE PATTERN __pycache__ EXCLUDE)

configure_file(cmake/env.sh.in env.sh @ONLY)
