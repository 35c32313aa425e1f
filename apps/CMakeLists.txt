# SPDX-License-Identifier: GPL-3.0-or-later

configure_file(gpudsp.in ${PROJECT_BINARY_DIR}/bin/gpudsp @ONLY)
configure_file(python3.in ${PROJECT_BINARY_DIR}/bin/python3 @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/gpudsp TYPE BIN)
