# SPDX-License-Identifier: GPL-3.0-or-later

set(package ${PROJECT_BINARY_DIR}/site/gnuradio/gpudsp)
set(installed_package ${GR_PYTHON_DIR}/gnuradio/gpudsp)

pybind11_add_module(_native NO_EXTRAS
    bindings/arrays.cc
    bindings/blocks.cc
    bindings/emitters.cc
    bindings/errors.cc
    bindings/files.cc
    bindings/kernels.cc
    bindings/module.cc
    bindings/profile.cc
    bindings/pulse_blocks.cc
    bindings/python_block.cc
    bindings/scenes.cc
    bindings/slices.cc
    bindings/spectral_blocks.cc
    bindings/types.cc)
target_link_libraries(_native PRIVATE gnuradio-gpudsp dlpack::dlpack)
file(RELATIVE_PATH to_library /${installed_package} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(_native PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY ${package}
    INSTALL_RPATH "$ORIGIN/${to_library}")

# Modules share classes only if their pybind11 ABI tags match, and conda-forge's GNU Radio
# blanks its tags.
file(STRINGS ${Gnuradio_DIR}/GrPybind.cmake blanks_tags REGEX "PYBIND11_BUILD_ABI=\"\"")
if(blanks_tags)
    target_compile_definitions(_native PRIVATE PYBIND11_COMPILER_TYPE="" PYBIND11_BUILD_ABI="")
endif()
install(TARGETS _native DESTINATION ${installed_package})

function(add_python_sources from to)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${from} ${from}/*.py)
    list(FILTER sources EXCLUDE REGEX "(^|/)qa_")
    foreach(source IN LISTS sources)
        cmake_path(SET installed NORMALIZE ${installed_package}/${to}/${source})
        cmake_path(GET installed PARENT_PATH folder)
        configure_file(${from}/${source} ${package}/${to}/${source} COPYONLY)
        install(FILES ${from}/${source} DESTINATION ${folder})
    endforeach()
endfunction()

add_python_sources(${CMAKE_CURRENT_SOURCE_DIR} .)
add_python_sources(${PROJECT_SOURCE_DIR}/bench bench)
