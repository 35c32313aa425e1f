# SPDX-License-Identifier: GPL-3.0-or-later
#
# Lets other projects use find_package(gnuradio-gpudsp).

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-gpudsp)
write_basic_package_version_file(gnuradio-gpudspConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(EXPORT gnuradio-gpudsp NAMESPACE gnuradio:: FILE gnuradio-gpudspTargets.cmake
        DESTINATION ${package_folder})
install(FILES cmake/gnuradio-gpudspConfig.cmake
              ${PROJECT_BINARY_DIR}/gnuradio-gpudspConfigVersion.cmake
        DESTINATION ${package_folder})
