# SPDX-License-Identifier: GPL-3.0-or-later
#
# Defines the target gnuradio::gnuradio-gpudsp.

if(NOT TARGET gnuradio::gnuradio-runtime)
    include(CMakeFindDependencyMacro)
    find_dependency(Gnuradio 3.10)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/gnuradio-gpudspTargets.cmake)

# In a conda environment GNU Radio needs the C++ library beside it, not the compiler's.
set_property(TARGET gnuradio::gnuradio-gpudsp
             APPEND PROPERTY INTERFACE_LINK_DIRECTORIES ${Gnuradio_DIR}/../..)
